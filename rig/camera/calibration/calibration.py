"""A finished calibration, which turns a camera frame back into a picture of the screen.

Being learned, it also undoes the LCD's colour stripes, JPEG's coarse colour and a webcam's own
sharpening, and holds back as far as this camera's noise requires.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rig.camera.calibration.geometry import (
    CORNERS,
    MARGIN,
    MIDDLE,
    PANEL,
    SIDE,
    SPAN,
    Array,
    Geometry,
    blur,
    shrink,
)
from rig.camera.calibration.light import Light, Response, exposure_unaided, to_levels
from rig.camera.controls import CameraSettings, Control
from rig.camera.pictures import Picture
from rig.verdict import BadInput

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


SCENE_PX = (320, 180)
MIN_TEXTURE = 0.8  # Levels. Less is a dark box or a bare wall.
MIN_CORRELATION = 0.6
TRUE_COLOURS = 15  # Levels.


class Surroundings(Enum):
    SAME = auto()
    CHANGED = auto()
    UNKNOWN = auto()


def scene_of(photo: Array) -> Array:
    grey = cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, SCENE_PX, interpolation=cv2.INTER_AREA)


def compare_surroundings(scene: Array, photo: Array, geometry: Geometry) -> Surroundings:
    outside = np.ones(SCENE_PX[::-1], np.uint8)
    outline = geometry.project((CORNERS - MIDDLE) * 1.15 + MIDDLE) * SCENE_PX / geometry.frame_px
    cv2.fillConvexPoly(outside, outline.astype(np.int32), [0])
    then, now = (_texture(each)[outside > 0] for each in (scene, scene_of(photo)))
    if then.size < 500 or min(then.std(), now.std()) < MIN_TEXTURE:
        return Surroundings.UNKNOWN
    same = np.corrcoef(then, now)[0, 1] > MIN_CORRELATION
    return Surroundings.SAME if same else Surroundings.CHANGED


def _texture(scene: Array) -> Array:
    grey = scene.astype(np.float32)
    return np.asarray(blur(grey, 0.6) - blur(grey, 2))


@dataclass(frozen=True, eq=False)
class Calibration:
    geometry: Geometry
    light: Light
    sharpener: Sharpener
    tone: Array  # For each level and channel, the level that is meant.
    scene: Array  # One of the photos, small and grey, by which the surroundings are recognised.
    edge_error: float = 0.0  # How wrong a pixel comes out, as a share of the contrast round it.
    # Pixels that were wrong on most screens, from dust or a glint, and are not compared.
    specks: Array = field(default_factory=lambda: np.zeros((SIDE, SIDE), bool))
    colour_error: float = 0.0  # How wrong the worst flat colour came out, in levels.
    locks: Mapping[Control, float] = field(default_factory=dict)
    latency_s: float = 0.0  # How long a new screen took to arrive and settle, if that was long.

    @property
    def shutter(self) -> float:
        """The camera's exposure setting, in its driver's units. 0 is automatic."""
        return self.locks.get(Control.EXPOSURE, 0.0)

    @property
    def is_colour_true(self) -> bool:
        """Whether a shade that looks wrong through this camera is wrong."""
        return not self.light.automatic and self.colour_error < TRUE_COLOURS

    @property
    def settings(self) -> CameraSettings:
        return CameraSettings(self.geometry.frame_px, self.locks)

    @cached_property
    def visible(self) -> Array:
        """Which of the panel's 128x128 pixels are inside the camera's frame."""
        return self.geometry.in_frame()[PANEL]

    @cached_property
    def judged(self) -> Array:
        """The pixels that are seen well enough to be compared with a screenshot."""
        clear_of_the_frame = cv2.erode(self.visible.astype(np.uint8), np.ones((5, 5))) > 0
        return np.asarray(clear_of_the_frame & ~self.specks)

    def rectify(self, photo: Picture) -> Picture:
        """The panel as a 128x128 BGR picture, coloured like a screenshot. Black if out of frame."""
        received = self.receive(photo)
        return self.develop(received, exposure_unaided(self.light, shrink(received), self.visible))

    def receive(self, photo: Picture) -> Array:
        """The light from the panel and its margin, at two samples a panel pixel each way."""
        photo = as_colour(photo, "the photo")
        if photo.shape[1::-1] != self.geometry.frame_px:
            sizes = (*photo.shape[1::-1], *self.geometry.frame_px)
            raise BadInput(
                "the photo is {}x{}, but the calibration is for {}x{}; "
                "use the same camera mode, or calibrate again".format(*sizes)
            )
        return receive(self.geometry, photo, self.light.response)

    def develop(self, received: Array, exposure: Array) -> Picture:
        emitted = self.sharpener.apply(self.light.undo(received, exposure))
        levels = cv2.convertScaleAbs(to_levels(emitted, self.light.panel_gamma))
        picture = np.asarray(cv2.LUT(levels, self.tone[None]), np.uint8)
        picture[~self.visible] = 0
        return picture


def receive(geometry: Geometry, photo: Picture, response: Response) -> Array:
    return shrink(response.to_light(geometry.sample(geometry.soften(photo, 4), 4)), 2 * SPAN)


def as_colour(image: object, what: str) -> Picture:
    """Check that a caller's array is an 8-bit colour picture, and drop any alpha channel."""
    if not isinstance(image, np.ndarray):
        raise BadInput(f"{what} should be a BGR array, not {type(image).__name__}")
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] not in (3, 4):
        raise BadInput(f"{what} should be 8-bit BGR, not {image.dtype} of shape {image.shape}")
    return np.ascontiguousarray(image[..., :3])
