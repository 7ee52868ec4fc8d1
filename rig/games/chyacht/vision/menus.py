"""Reads the options and statistics screens from palette indices. None is "cannot tell"."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rig.games.chyacht.vision import layout
from rig.games.chyacht.vision.layout import (
    ADVANCE_PX,
    FELT,
    GLYPH_HEIGHT_PX,
    GOLD,
    MENU_TEXT_END_X,
    NAVY,
    OPTION_YS,
    SHIMMER,
    WHITE,
    Indices,
    is_screen,
    read_numerals,
)

_STOCK_ANTE_LENGTHS = (len("$5"), len("$25"), len("$100"))
_VALUE_LENGTHS = (
    range(len("$5"), len("$100000") + 1),  # Antes can be retuned.
    (len("NORMAL"), len("FAST")),
    (len("GREEN"), len("BLUE"), len("RED"), len("PURPLE")),
    (len("ON"), len("OFF")),
)
_ROOM_CHARACTERS = 8
_BAR_XS = slice(12, 116)


@dataclass(frozen=True)
class OptionsReading:
    ante_characters: int  # With the dollar sign.
    speed: int
    felt: int
    sound_off: int
    row: int  # The selected row; 4 is BACK.

    @property
    def ante_index(self) -> int | None:
        """Which of the stock antes has that length."""
        stock = _STOCK_ANTE_LENGTHS
        return stock.index(self.ante_characters) if self.ante_characters in stock else None


def read_options(indices: Indices) -> OptionsReading | None:
    """The options on show, or None if this is not plainly the options screen."""
    if not is_screen(indices):
        return None
    row = _selected_row(indices)
    if row is None:
        return None
    lengths = [
        _value_length(indices, y, SHIMMER if number == row else GOLD)
        for number, y in enumerate(OPTION_YS[:-1])
    ]
    rows = list(zip(lengths, _VALUE_LENGTHS, strict=True))
    if any(length not in known for length, known in rows):
        return None
    _, speed, felt, sound_off = (known.index(length) for length, known in rows)
    return OptionsReading(lengths[0], speed, felt, sound_off, row)


def _selected_row(indices: Indices) -> int | None:
    """The one row that lies on a navy bar while the others lie on felt."""
    above_rows = indices[[y - 1 for y in OPTION_YS], _BAR_XS]
    on_bar = (above_rows == NAVY).all(axis=1)
    on_felt = (above_rows == FELT).all(axis=1)
    if on_bar.sum() != 1 or not (on_bar | on_felt).all():
        return None
    return int(on_bar.argmax())


def _value_length(indices: Indices, y: int, colour: int) -> int:
    """How many characters end at the right margin; 0 if they have a gap in them."""
    left = MENU_TEXT_END_X - _ROOM_CHARACTERS * ADVANCE_PX
    lit = indices[y : y + GLYPH_HEIGHT_PX, left:MENU_TEXT_END_X] == colour
    used = lit.reshape(GLYPH_HEIGHT_PX, _ROOM_CHARACTERS, ADVANCE_PX).any(axis=(0, 2))
    length = int(np.count_nonzero(used))
    return length if used[_ROOM_CHARACTERS - length :].all() else 0


_ROOM_PX = len("-$2147483648") * ADVANCE_PX
_COUNT = re.compile(r"\d+")
_MONEY = re.compile(r"(\$|-\$|\$-)\d+")


class StatsReading(NamedTuple):
    """In the screen's order, from the top."""

    games: int
    best: int
    yachts: int
    upper_bonuses: int
    dealer_wins: int
    dealer_losses: int
    best_purse: int
    biggest_win: int
    times_broke: int


def read_stats(indices: Indices) -> StatsReading | None:
    """The statistics on show, or None if this is not plainly their screen."""
    if not layout.is_screen(indices):
        return None
    columns = indices[:, layout.MENU_TEXT_END_X - _ROOM_PX : layout.MENU_TEXT_END_X]
    values = []
    for name, y in zip(StatsReading._fields, layout.STATISTIC_YS, strict=True):
        text = read_numerals(columns[y : y + GLYPH_HEIGHT_PX], FELT, (WHITE, GOLD))
        form = _MONEY if name in ("best_purse", "biggest_win") else _COUNT
        if not form.fullmatch(text):
            return None
        values.append(int(text.replace("$", "")))
    return StatsReading(*values)
