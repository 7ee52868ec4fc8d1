"""Reads the card, the tray and the dice cam's plate from palette indices. None is "cannot tell"."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from rig.games.chyacht.vision import layout
from rig.games.chyacht.vision.layout import (
    ADVANCE_PX,
    DARK_FELT,
    DIE_COLOURS,
    FELT,
    GLYPH_HEIGHT_PX,
    GOLD,
    INK,
    RED,
    SHIMMER,
    SILVER,
    WHITE,
    Indices,
    Mask,
    read_numerals,
)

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


_MESSAGE_ROWS = slice(90, 110)
_PLATE_STRAIGHT_XS = slice(layout.PLATE_X + 3, layout.PLATE_X + layout.PLATE_WIDTH_PX - 3)


@dataclass(frozen=True)
class TrayReading:
    dice: tuple[int, ...]  # From the left. Empty when the tray shows a message instead.
    held: int  # Bit i is die i.


@dataclass(frozen=True)
class PlateReading:
    roll_number: int
    held: tuple[int, ...]  # Faces, from the left.


def read_tray(indices: Indices) -> TrayReading | None:
    """None while a die is falling or covered, and on any other screen."""
    if not layout.is_screen(indices) or (indices[layout.TRAY_RAIL_YS, :] != GOLD).any():
        return None
    dice, held = [], 0
    for die, x in enumerate(layout.TRAY_XS):
        face = _tray_face(indices, x, layout.TRAY_Y)
        if face is None and _has_gold_frame(indices, x):
            face = _tray_face(indices, x, layout.TRAY_HELD_Y)
            held |= 1 << die
        if face is None:
            return TrayReading((), 0) if _shows_only_text(indices) else None
        dice.append(face)
    return TrayReading(tuple(dice), held)


def read_plate(indices: Indices) -> PlateReading | None:
    """None if confetti lies on it, and on any screen but the dice cam."""
    if not layout.is_screen(indices) or not _is_plate_edge(indices, layout.PLATE_Y):
        return None
    roll_number = _roll_number(indices)
    if roll_number is None:
        return None
    if _is_plate_edge(indices, layout.PLATE_Y + layout.PLATE_HEIGHT_PX - 1):
        return PlateReading(roll_number, ())
    if not _is_plate_edge(indices, layout.PLATE_Y + layout.PLATE_HELD_HEIGHT_PX - 1):
        return None
    faces = []
    for x in layout.PLATE_DIE_XS:
        inside = _inside(indices, x, layout.PLATE_DIE_Y, layout.PLATE_DIE_PX)
        if (inside == INK).all():
            continue
        face = _faces(layout.PLATE_DIE_PX, layout.PLATE_PIP_OFFSETS, 1).get(inside.tobytes())
        if face is None:
            return None
        faces.append(face)
    return PlateReading(roll_number, tuple(faces))


def _inside(indices: Indices, x: int, y: int, die_px: int) -> Indices:
    """A die less its outermost pixels, which are rounded and shaded."""
    return indices[y + 1 : y + die_px - 1, x + 1 : x + die_px - 1]


@cache
def _faces(die_px: int, offsets: tuple[int, ...], pip_px: int) -> dict[bytes, int]:
    """Every face in every seat's colours, by its pixels."""
    faces = {}
    for face in layout.PIPS:
        pips = layout.pip_mask(face, die_px, offsets, pip_px)
        for colours in DIE_COLOURS:
            die = np.where(pips, colours.pip, colours.body).astype(np.uint8)
            faces[_inside(die, 0, 0, die_px).tobytes()] = face
    return faces


def _tray_face(indices: Indices, x: int, y: int) -> int | None:
    faces = _faces(layout.TRAY_DIE_PX, layout.TRAY_PIP_OFFSETS, layout.TRAY_PIP_PX)
    return faces.get(_inside(indices, x, y, layout.TRAY_DIE_PX).tobytes())


def _has_gold_frame(indices: Indices, x: int) -> bool:
    """This tells a held die from one that is falling past the same height."""
    sides = slice(layout.TRAY_HELD_Y + 2, layout.TRAY_HELD_Y + layout.TRAY_DIE_PX - 2)
    return bool((indices[sides, [x - 1, x + layout.TRAY_DIE_PX]] == GOLD).all())


def _shows_only_text(indices: Indices) -> bool:
    """Something is there, and none of it is wider than a character."""
    lit = indices[_MESSAGE_ROWS] != FELT
    runs = np.lib.stride_tricks.sliding_window_view(lit, ADVANCE_PX, axis=1)
    return bool(lit.any() and not runs.all(axis=2).any())


def _is_plate_edge(indices: Indices, y: int) -> bool:
    return bool((indices[y, _PLATE_STRAIGHT_XS] == GOLD).all())


def _roll_number(indices: Indices) -> int | None:
    left, top = layout.PLATE_TEXT_X + len("ROLL ") * ADVANCE_PX - 1, layout.PLATE_TEXT_Y
    strip = indices[top : top + GLYPH_HEIGHT_PX, left : left + len("1/3") * ADVANCE_PX]
    counted = re.fullmatch(r"(\d)/\d", read_numerals(strip, INK, (GOLD, RED)))
    return int(counted[1]) if counted else None
