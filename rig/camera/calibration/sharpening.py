"""Undoes the camera's blur, with a filter learned from photos whose true pictures are known.

Being learned, it also undoes the LCD's colour stripes, JPEG's coarse colour and a webcam's own
sharpening, and holds back as far as this camera's noise requires.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rig.camera.calibration.geometry import MARGIN, SIDE, SPAN, Array

REACH = 2  # Panel pixels each way.
WIDTH = 2 * REACH + 1
PLANES = 12  # Two by two samples a panel pixel, in three colours.
TRAINING_PIXELS = 30_000
RIDGE = 2e-5
DARK = 0.05


@dataclass(frozen=True, eq=False)
class Sharpener:
    weights: Array  # By row, column, colour out and plane in.
    bias: Array

    @classmethod
    def learn(cls, samples: Sequence[Array], truths: Sequence[Array], usable: Array) -> Self:
        """`samples` have two to a panel pixel each way. Both they and `truths` are in light."""
        rows, columns = np.nonzero(usable)
        stride = -(-len(rows) * len(samples) // TRAINING_PIXELS) | 1  # Odd, to miss no checker.
        picks = [(rows[n::stride], columns[n::stride]) for n in range(len(samples))]
        taps = np.vstack([_windows(each)[at] for each, at in zip(samples, picks, strict=True)])
        taps = np.column_stack([taps.reshape(len(taps), -1), np.ones(len(taps), np.float32)])
        wanted = np.vstack([truth[at] for truth, at in zip(truths, picks, strict=True)])
        solved = np.array([_solve(taps, wanted[:, colour], colour) for colour in range(3)])
        weights = solved[:, :-1].reshape(3, PLANES, WIDTH, WIDTH).transpose(2, 3, 0, 1)
        return cls(weights.astype(np.float32), solved[:, -1].astype(np.float32))

    def apply(self, sample: Array) -> Array:
        parts = self.weights.reshape(-1, PLANES) @ _planes(sample).reshape(PLANES, -1)
        parts = parts.reshape(WIDTH, WIDTH, 3, SPAN, SPAN)
        total = np.zeros((3, SIDE, SIDE), np.float32)
        for row, column in np.ndindex(WIDTH, WIDTH):
            top, left = MARGIN - REACH + row, MARGIN - REACH + column
            total += parts[row, column, :, top : top + SIDE, left : left + SIDE]
        return np.ascontiguousarray(total.transpose(1, 2, 0) + self.bias)


def _planes(sample: Array) -> Array:
    return sample.reshape(SPAN, 2, SPAN, 2, 3).transpose(4, 1, 3, 0, 2).reshape(PLANES, SPAN, SPAN)


def _windows(sample: Array) -> Array:
    inner = slice(MARGIN - REACH, SPAN - MARGIN + REACH)
    windows = sliding_window_view(_planes(sample)[:, inner, inner], (WIDTH, WIDTH), axis=(1, 2))
    return np.asarray(windows.transpose(1, 2, 0, 3, 4))


def _solve(taps: Array, wanted: Array, colour: int) -> Array:
    """Ridge regression that leans to a pixel's own samples. The eye minds errors in the dark."""
    plain = np.zeros((3, 4, WIDTH, WIDTH), np.float32)
    plain[colour, :, REACH, REACH] = 0.25
    prior = np.append(plain, np.float32(0))
    importance = (wanted + DARK) ** -0.25
    weighted = taps * importance[:, None]
    normal = (weighted.T @ weighted).astype(float)
    normal += np.eye(len(prior)) * RIDGE * float(importance @ importance)
    return np.asarray(
        prior + np.linalg.solve(normal, weighted.T @ ((wanted - taps @ prior) * importance))
    )
