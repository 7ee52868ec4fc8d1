"""Finds the outline of a die's top in a screenshot, to the pixel. In a photo it finds none."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.camera.pictures import Picture
from rig.games.chyacht.vision.networks import Place, cut_square

WINDOW_PX = 44
LONGEST_SIDE_PX = 30
MOST_BORDER_COLOURS = 4  # The outline, the pips, and a side's pips where they cross the outline.
MOST_SIDES = 600  # With more, the lines lie in a patch of their own colour, and prove nothing.
MOST_OUTLINES = 40

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Outline:
    """Four lines that enclose the body's colour and at most one other, the pips'."""

    corners: list[complex]  # As x + yj in the window round the die.
    inside: Mask
    pips: Mask  # The pixels inside that are of the pips' colour.
    pip_coloured: Mask  # All of that colour, since a pip may lie on a line.


def find_outlines(picture: Picture, place: Place) -> list[Outline]:
    """Every outline that fits, the squarest first. Pips of the outline's colour allow several."""
    left, top = (round(at) - WINDOW_PX // 2 for at in place[:2])
    colours = cut_square(picture, left, top, WINDOW_PX) @ np.array([1, 1 << 8, 1 << 16])
    middle = complex(place.x - left - 0.5, place.y - top - 0.5)
    distances = np.sqrt((_COLUMNS - middle.real) ** 2 + (_ROWS - middle.imag) ** 2)
    kinds, counts = np.unique(colours[distances < 0.4 * place.edge_px], return_counts=True)
    for body in kinds[counts > 0.6 * counts.max()]:  # On a small six, the pips may cover more.
        _, regions = cv2.connectedComponents((colours == body).astype(np.uint8), connectivity=4)
        seeds = np.zeros(regions.max() + 1, bool)
        seeds[regions[(distances < max(1.6, 0.2 * place.edge_px)) & (regions > 0)]] = True
        face = seeds[regions]
        if not face.any() or distances[face].max() > place.edge_px or face.sum() < place.edge_px:
            continue
        above = set(colours[:-1][face[1:] & ~face[:-1]].tolist())
        if len(above) > MOST_BORDER_COLOURS:
            continue
        drawn = np.logical_or.reduce([colours == colour for colour in above])
        outlines = (
            _outline(corners, colours, int(body))
            for corners in _quadrilaterals(face, drawn, middle, place.edge_px)
        )
        if found := [outline for outline in outlines if outline]:
            return found
    return []


_ROWS, _COLUMNS = np.indices((WINDOW_PX, WINDOW_PX))
_POINTS = _COLUMNS + 1j * _ROWS
_REACH = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))


def _quadrilaterals(face: Mask, drawn: Mask, middle: complex, edge_px: float) -> list[Numbers]:
    """The corners, as flat indices, of closed lines round the face that a square could cast."""
    places = np.flatnonzero(drawn & (cv2.dilate(face.view(np.uint8), _REACH) > 0))
    places = places[np.abs(_POINTS.ravel()[places] - middle) > 0.3 * edge_px]
    points = _POINTS.ravel()[places]
    joined = _sides(places, face, drawn, middle, edge_px)
    a, b = np.nonzero(joined)
    if len(a) > MOST_SIDES:
        return []
    first, third = np.nonzero(joined[b][:, a] & joined[b][:, a].T)
    quads = np.stack([a[first], b[first], a[third], b[third]], axis=1)
    quads = quads[quads.argmin(axis=1) == 0]
    p, q, r, s = points[quads].T
    across, along, skew = (q - p + r - s) / 2, (s - p + r - q) / 2, p + r - q - s
    width = np.hypot(across.real, along.real)
    slant = (across.real * across.imag + along.real * along.imag) / edge_px**2
    misfit = np.abs(skew) / 2.9, np.abs(width / edge_px - 1) / 0.25, np.abs(slant) / 0.35
    off_centre = np.abs((p + q + r + s) / 4 - middle - (0.5 + 0.5j)) / (1.2 + edge_px / 12)
    misfits = np.array([*misfit, off_centre])
    order = np.argsort((misfits**2).sum(axis=0))
    return list(places[quads[order[misfits.max(axis=0, initial=0)[order] < 1][:MOST_OUTLINES]]])


def _sides(places: Numbers, face: Mask, drawn: Mask, middle: complex, edge_px: float) -> Mask:
    """For each pair of places, whether a line is drawn between them with the face on its right."""
    points = _POINTS.ravel()[places]
    ways = points[None] - points[:, None]
    lengths = np.sqrt(ways.real**2 + ways.imag**2)
    clearance = ((middle - points)[:, None] * ways.conj()).imag
    hull = cv2.convexHull(cv2.findNonZero(face.view(np.uint8)))
    start, end = np.nonzero(
        (lengths > 0.4 * edge_px)
        & (lengths < min(1.25 * edge_px + 1, LONGEST_SIDE_PX))
        & (clearance > 0.17 * edge_px * lengths)
        & (clearance > 0.33 * (cv2.contourArea(hull) + 2 * edge_px))  # It is half the top's area.
        & (clearance < 0.75 * edge_px * lengths)
    )
    extremes = (hull[:, 0] @ np.array([1, 1j]))[:, None]
    encloses = ((extremes - points[start]) * ways[start, end].conj()).imag.min(axis=0) > -0.1
    start, end = start[encloses], end[encloses]
    is_drawn = np.any(drawn.take(_lines(places[start], places[end])).all(axis=2), axis=1)
    joined = np.zeros(ways.shape, bool)
    joined[start[is_drawn], end[is_drawn]] = True
    return joined


def _lines(starts: Numbers, ends: Numbers) -> Numbers:
    """The flat indices of each line's pixels, drawn from either end."""
    down, across = ends // WINDOW_PX - starts // WINDOW_PX, ends % WINDOW_PX - starts % WINDOW_PX
    pixels: Numbers = starts[:, None, None] + _line_table()[down, across]
    return pixels


@cache
def _line_table() -> NDArray[np.int16]:
    """Bresenham's lines by their rise and run. Their ties fall by the direction."""
    ways = np.r_[0 : LONGEST_SIDE_PX + 1, -LONGEST_SIDE_PX:0]
    down, across = ways[:, None, None, None], ways[None, :, None, None]
    steps = np.maximum(np.maximum(abs(down), abs(across)), 1)
    shares = np.minimum(np.arange(LONGEST_SIDE_PX + 1), steps) / steps
    tie = np.array([[1e-6], [-1e-6]])
    rows, columns = (np.rint(way * (shares + tie)) for way in (down, across))
    return np.asarray(rows * WINDOW_PX + columns, np.int16)


def _outline(corners: Numbers, colours: Numbers, body: int) -> Outline | None:
    inside = np.zeros(colours.shape, np.uint8)
    rows, columns = np.divmod(corners, WINDOW_PX)
    cv2.fillConvexPoly(inside, np.stack([columns, rows], axis=1).astype(np.int32), 1)
    inside.flat[_lines(corners, corners[[1, 2, 3, 0]])] = 0
    # The lines lie half a pixel down and right of the fill, so a side may show just inside them.
    inside[:-1, :-1] &= inside[1:, :-1] & inside[:-1, 1:]
    pips = (inside > 0) & (colours != body)
    kinds = set(colours[pips].tolist())
    if len(kinds) > 1:
        return None
    # With nothing inside, there may still be pips that lie on the lines.
    pip_coloured = colours == kinds.pop() if kinds else colours != body
    return Outline(_POINTS.ravel()[corners].tolist(), inside > 0, pips, pip_coloured)
