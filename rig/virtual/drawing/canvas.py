"""A screen of palette indices, and the shapes that are painted on it. Everything is clipped."""

from functools import cache
from typing import NamedTuple

import numpy as np

from rig.camera.screens.layout import SIDE_PX, Indices, Mask

Canvas = Indices

# True where x + y is even.
CHECKER: Mask = np.indices((SIDE_PX, SIDE_PX)).sum(axis=0) % 2 == 0

_CORNER_INSETS = {0: (), 1: (1,), 2: (2, 1), 3: (3, 1, 1)}


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def grown(self, by_px: int) -> "Rect":
        return Rect(self.x - by_px, self.y - by_px, self.width + 2 * by_px, self.height + 2 * by_px)


def new_canvas(colour: int) -> Canvas:
    return np.full((SIDE_PX, SIDE_PX), colour, np.uint8)


def stamp(canvas: Canvas, mask: Mask, x: int, y: int, colour: int) -> None:
    """Paint where the mask is set, with its top left corner at (x, y)."""
    height, width = mask.shape
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, canvas.shape[1]), min(y + height, canvas.shape[0])
    if left < right and top < bottom:
        canvas[top:bottom, left:right][mask[top - y : bottom - y, left - x : right - x]] = colour


def fill(canvas: Canvas, rect: Rect, colour: int, radius: int = 0) -> None:
    """A solid rectangle, its corners rounded by 0 to 3 px."""
    stamp(canvas, _rounded(rect.width, rect.height, radius), rect.x, rect.y, colour)


def outline(canvas: Canvas, rect: Rect, colour: int, radius: int = 0) -> None:
    """The outermost pixels of what `fill` would paint."""
    stamp(canvas, _rim(rect.width, rect.height, radius), rect.x, rect.y, colour)


def spread(mask: Mask) -> Mask:
    """The mask grown by a pixel in all eight directions, in an array 1 px larger all round."""
    height, width = mask.shape
    grown = np.zeros((height + 2, width + 2), np.bool_)
    for dy in range(3):
        for dx in range(3):
            grown[dy : dy + height, dx : dx + width] |= mask
    return grown


@cache
def _rounded(width: int, height: int, radius: int) -> Mask:
    mask = np.ones((max(height, 0), max(width, 0)), np.bool_)
    for row, inset in enumerate(_CORNER_INSETS[radius]):
        mask[[row, -1 - row], :inset] = False
        mask[[row, -1 - row], -inset:] = False
    return mask


@cache
def _rim(width: int, height: int, radius: int) -> Mask:
    solid = _rounded(width, height, radius)
    padded = np.pad(solid, 1)
    inner = padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
    return solid & ~inner
