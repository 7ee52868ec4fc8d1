"""Reads the nine values of the statistics screen."""

import re
from typing import NamedTuple

from rig.camera.screens import layout
from rig.camera.screens.colours import FELT, GOLD, WHITE
from rig.camera.screens.digits import ADVANCE_PX, GLYPH_HEIGHT_PX, read_numerals
from rig.camera.screens.layout import Indices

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
