"""Which faces could have drawn exactly the pixels inside a top's outline."""

import itertools
import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from rig.camera.pictures import Picture
from rig.games.chyacht.vision.networks import Place
from rig.games.chyacht.vision.top_outline import WINDOW_PX, Mask, Outline, find_outlines

Cell = tuple[int, int]
Pixels = int  # A set of the window's pixels, one bit each.

SLACK_PX = 1.1  # Both the corners and the pips are rounded to pixels.
SPREADS = (0.67, 0.58, 0.5, 0.43, 0.76, 0.84, 0.92, 1.0)  # From the middle to a pip, in half edges.

_GRID: list[Cell] = [(u, v) for u in (-1, 0, 1) for v in (-1, 0, 1)]
_FOUR = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_LAYOUTS: dict[int, list[list[Cell]]] = {
    1: [[(0, 0)]],
    2: [_FOUR[:2], _FOUR[2:]],
    3: [[(0, 0), *_FOUR[:2]], [(0, 0), *_FOUR[2:]]],
    4: [_FOUR],
    5: [[(0, 0), *_FOUR]],
    6: [[(-1, 0), (1, 0), *_FOUR], [(0, -1), (0, 1), *_FOUR]],
}
# The shapes that a pip may have, as offsets from its centre in the window's flat indices.
_SHAPES = [
    [row * WINDOW_PX + column for row in span for column in span]
    for span in (range(2), range(1), range(-1, 1), range(-1, 2), range(-1, 3))
]
_SHAPES.insert(2, [-WINDOW_PX, -1, 0, 1, WINDOW_PX])
LARGEST_PIP_PX = max(map(len, _SHAPES))
_STAMPS = [sum(1 << offset - shape[0] for offset in shape) for shape in _SHAPES]


class Top:
    """One die's top in one screenshot. In a photo, or under confetti, nothing fits it."""

    def __init__(self, picture: Picture, place: Place) -> None:
        self._fits = [_Fit(outline) for outline in find_outlines(picture, place)]

    def could_be(self, face: int) -> bool:
        return any(fit.could_be(layout) for fit in self._fits for layout in _LAYOUTS[face])

    @cached_property
    def faces(self) -> set[int]:
        return {face for face in _LAYOUTS if self.could_be(face)}

    @property
    def is_malformed(self) -> bool:
        """It has pips of a shape that is known, so they were seen aright, but they make no face."""
        return not self.faces and any(fit.has_plain_pips() for fit in self._fits)


class _Fit:
    def __init__(self, outline: Outline) -> None:
        self._corners = outline.corners
        self._inside = _bits(outline.pips)
        coloured = _bits(outline.pip_coloured)
        hidden = coloured | _bits(~outline.inside)  # A side may be drawn over part of a pip.
        # For each shape that could make up all that is inside, where its first pixel may lie.
        self._room: dict[int, Pixels] = {}
        for number, shape in enumerate(_SHAPES):
            room, reach = coloured, 0
            for offset in shape:
                room &= hidden >> offset - shape[0]
            for offset in shape:
                reach |= room << offset - shape[0]
            if not self._inside & ~reach:
                self._room[number] = room
        self._pips: dict[tuple[int, float, Cell], set[Pixels]] = {}

    def could_be(self, layout: list[Cell]) -> bool:
        return any(
            all(self._pips_at(shape, spread, cell) for cell in layout)
            and self._covers([self._pips_at(shape, spread, cell) for cell in layout])
            for shape, spread in self._styles(len(layout))
        )

    def has_plain_pips(self) -> bool:
        return self._has_lone_pips() or any(
            self._covers([pips for cell in _GRID if (pips := self._pips_at(shape, spread, cell))])
            for shape, spread in self._styles(len(_GRID))
        )

    def _has_lone_pips(self) -> bool:
        """Whether what is inside is a few whole pips that do not touch, on the grid or off it."""
        for shape in self._room:
            left, stamp = self._inside, _STAMPS[shape]
            for _ in _GRID:
                pip = stamp * (left & -left)
                left ^= pip
                near = pip << 1 | pip | pip >> 1
                if left & (near << WINDOW_PX | near | near >> WINDOW_PX):
                    break
                if not left:
                    return True
        return False

    def _styles(self, pips: int) -> Iterator[tuple[int, float]]:
        shapes = [n for n in self._room if pips * len(_SHAPES[n]) >= self._inside.bit_count()]
        return itertools.product(shapes, SPREADS)

    def _covers(self, choices: list[set[Pixels]]) -> bool:
        uncovered = {self._inside}
        for pips in choices:
            uncovered = {left & ~pip for left in uncovered for pip in pips}
        return 0 in uncovered

    def _pips_at(self, shape: int, spread: float, cell: Cell) -> set[Pixels]:
        """The ways in which a pip could lie at this cell, each as what it covers inside."""
        if (pips := self._pips.get((shape, spread, cell))) is None:
            a, b, c, d = self._corners
            u, v = (1 + cell[0] * spread) / 2, (1 + cell[1] * spread) / 2
            centre = (a + (b - a) * u) * (1 - v) + (d + (c - d) * u) * v
            starts = (
                row * WINDOW_PX + column + _SHAPES[shape][0]
                for row in _near(centre.imag)
                for column in _near(centre.real)
            )
            pips = self._pips[shape, spread, cell] = {
                _STAMPS[shape] << start & self._inside
                for start in starts
                if start >= 0 and self._room[shape] >> start & 1
            }
        return pips


def _near(at: float) -> range:
    return range(math.ceil(at - SLACK_PX), math.floor(at + SLACK_PX) + 1)


def _bits(mask: Mask) -> Pixels:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")
