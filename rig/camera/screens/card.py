"""Reads the score card. A cell with one pixel out of place makes the whole card unreadable."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from rig.camera.screens import layout
from rig.camera.screens.colours import DARK_FELT, FELT, GOLD, INK, SHIMMER, SILVER, WHITE
from rig.camera.screens.digits import ADVANCE_PX, GLYPH_HEIGHT_PX, read_numerals
from rig.camera.screens.layout import Indices, Mask

_UPPER_BOXES = 6
_YACHT_BOX = 11
_TEXT_ROWS = slice(layout.CELL_TEXT_TOP_PX, layout.CELL_TEXT_TOP_PX + GLYPH_HEIGHT_PX)
_ICON_END_PX = 8
_TAB_CORNER_PX = 3
_SEAT_OF_TAB = {tab: seat for tabs in layout.SEAT_TABS.values() for seat, tab in enumerate(tabs)}


@dataclass(frozen=True)
class CardReading:
    boxes: tuple[int | None, ...]  # As lettered, so the yacht box has its 100s. None is open.
    offers: tuple[int | None, ...]  # What an open box would score; None where it shows nothing.
    seat: int | None  # Whose card it is, if the tabs above it say.
    upper_sum: int | None  # Only while the bonus cell counts toward its target.


def read_card(indices: Indices) -> CardReading | None:
    """The card on show, or None if anything lies across it or this is another screen.

    A fade changes only the palette, so the card reads the same during one.
    """
    if not layout.is_screen(indices):
        return None
    cells = []
    for box, corner in enumerate(layout.BOX_CORNERS):
        if (cell := _read_cell(box, _cell(indices, corner).tobytes())) is None:
            return None
        cells.append(cell)
    boxes, offers = zip(*cells, strict=True)
    return CardReading(boxes, offers, _seat_shown(indices), _upper_sum(indices))


@lru_cache(maxsize=2048)  # Few cells change between one look and the next.
def _read_cell(box: int, pixels: bytes) -> tuple[int | None, int | None] | None:
    """Its points and its offer."""
    cell = np.frombuffer(pixels, np.uint8).reshape(layout.CELL_HEIGHT_PX, layout.CELL_WIDTH_PX)
    background = int(cell[0, layout.CELL_WIDTH_PX // 2])
    if background not in (INK, DARK_FELT) or not _is_clear(cell, box, background):
        return None
    full = background == INK
    strip = cell[_TEXT_ROWS, _number_columns(box)]
    text = read_numerals(strip, background, (WHITE,) if full else (SHIMMER, FELT))
    if not text.isdigit():
        return None if text or full else (None, None)
    return (int(text), None) if full else (None, int(text))


def _cell(indices: Indices, corner: tuple[int, int]) -> Indices:
    x, y = corner
    return indices[y : y + layout.CELL_HEIGHT_PX, x : x + layout.CELL_WIDTH_PX]


def _number_columns(box: int) -> slice:
    """Long labels leave room for three digits. The yacht box can hold four."""
    characters = 5 if box == _YACHT_BOX else 3
    return slice(layout.CELL_TEXT_END_PX - characters * ADVANCE_PX, layout.CELL_TEXT_END_PX)


def _is_clear(cell: Indices, box: int, background: int) -> bool:
    """The margins are bare, and the label, whatever its lettering, is in one colour."""
    margins, label = _regions(box)
    label_colours = set(cell[label].tobytes()) - {background}
    return len(label_colours) == 1 and bool((cell[margins] == background).all())


@cache
def _regions(box: int) -> tuple[Mask, Mask]:
    start = _ICON_END_PX if box < _UPPER_BOXES else 2
    margins = np.zeros((layout.CELL_HEIGHT_PX, layout.CELL_WIDTH_PX), np.bool_)
    label = np.zeros_like(margins)
    margins[:, start:-2] = True
    margins[_TEXT_ROWS] = False
    margins[_TEXT_ROWS, layout.CELL_TEXT_END_PX :] = True
    label[_TEXT_ROWS, start : _number_columns(box).start] = True
    return margins, label


def _seat_shown(indices: Indices) -> int | None:
    """The turn's tab is gold. While another seat's card is up, that one's tab has a silver rim."""
    top_row = indices[layout.SEAT_TAB_Y]
    for colour in (SILVER, GOLD):
        xs = np.flatnonzero(top_row == colour)
        if len(xs):
            return _SEAT_OF_TAB.get((int(xs[0]) - _TAB_CORNER_PX, len(xs) + 2 * _TAB_CORNER_PX))
    return None


def _upper_sum(indices: Indices) -> int | None:
    end = layout.CELL_TEXT_END_PX
    strip = _cell(indices, layout.BONUS_CORNER)[_TEXT_ROWS, end - 7 * ADVANCE_PX : end]
    counted = re.fullmatch(r"(\d+)/\d+", read_numerals(strip, DARK_FELT, (SILVER,)))
    return int(counted[1]) if counted else None
