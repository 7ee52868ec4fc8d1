"""The title, options, statistics and result screens, and the pause menu."""

from collections.abc import Sequence
from functools import lru_cache

from rig.games.chyacht.virtual.drawing.canvas import (
    CHECKER,
    Canvas,
    Rect,
    fill,
    new_canvas,
    outline,
    write,
    write_centred,
    write_right,
)
from rig.games.chyacht.virtual.drawing.layout import (
    ADVANCE_PX,
    CYAN,
    FELT,
    GOLD,
    INK,
    LIGHT_FELT,
    MENU_TEXT_END_X,
    NAVY,
    SHIMMER,
    SILVER,
    WHITE,
)
from rig.games.chyacht.virtual.views import OptionsView, ResultView, StatsView, TitleView
from rig.protocol.screenshot import SIDE_PX

_LABEL_X = 10
_VALUE_ROWS = ("ante", "speed", "felt", "sound")
_OPTION_Y, _OPTION_PITCH_PX = 28, 11
_STATISTIC_Y, _STATISTIC_PITCH_PX = 26, 9
_STATISTIC_ROWS = {
    "best": ("BEST SCORE", "", WHITE),
    "dealer_wins": ("DEALER BEATEN", "", WHITE),
    "dealer_losses": ("DEALER WON", "", WHITE),
    "best_purse": ("BEST PURSE", "$", GOLD),
    "biggest_win": ("BIGGEST WIN", "$", GOLD),
    "times_broke": ("TIMES BROKE", "", GOLD),
}


def _words(row: str) -> str:
    return row.replace("_and_", " & ").replace("_", " ")


def draw_title(view: TitleView) -> Canvas:
    canvas = _framed("CHYACHT", GOLD)
    write_centred(canvas, "VIRTUAL BOARD", 28, LIGHT_FELT)
    _paint_items(canvas, view.items, view.cursor, top=52)
    write(canvas, f"PURSE ${view.purse}", _LABEL_X, 115, LIGHT_FELT)
    return canvas


@lru_cache
def draw_options(view: OptionsView) -> Canvas:
    """Do not change the result."""
    canvas = _framed("OPTIONS", GOLD)
    fill(canvas, Rect(6, _OPTION_Y + _OPTION_PITCH_PX * view.row - 2, 116, 10), NAVY, radius=3)
    values = dict(zip(_VALUE_ROWS, view.values, strict=True))
    for row, name in enumerate(view.rows):
        y, selected = _OPTION_Y + _OPTION_PITCH_PX * row, row == view.row
        if name == "back":
            write_centred(canvas, name, y, WHITE if selected else LIGHT_FELT)
            continue
        value = values.get(name, "ON")
        write(canvas, _words(name), _LABEL_X, y, WHITE if selected else LIGHT_FELT)
        write_right(canvas, value, MENU_TEXT_END_X, y, SHIMMER if selected else GOLD)
        if selected:
            write_right(canvas, "<", MENU_TEXT_END_X - ADVANCE_PX * len(value) - 2, y, SILVER)
            write(canvas, ">", MENU_TEXT_END_X + 2, y, SILVER)
    return canvas


@lru_cache(maxsize=4)
def draw_statistics(view: StatsView) -> Canvas:
    """Do not change the result."""
    canvas = _framed("STATS", CYAN)
    for row, (name, value) in enumerate(zip(view.rows, view.values, strict=True)):
        y = _STATISTIC_Y + _STATISTIC_PITCH_PX * row
        label, unit, colour = _STATISTIC_ROWS.get(name, (_words(name), "", WHITE))
        write(canvas, label, _LABEL_X, y, LIGHT_FELT)
        write_right(canvas, f"{unit}{value}", MENU_TEXT_END_X, y, colour)
    write_centred(canvas, "HOLD SELECT TO CLEAR", 112, LIGHT_FELT)
    return canvas


def draw_result(view: ResultView) -> Canvas:
    canvas = new_canvas(NAVY)
    write_centred(canvas, view.heading, 12, WHITE, scale=2)
    for seat, total in enumerate(view.totals):
        write(canvas, f"SEAT {seat + 1}", 30, 40 + 11 * seat, SILVER)
        write_right(canvas, str(total), 98, 40 + 11 * seat, WHITE)
    write_centred(canvas, f"PURSE ${view.purse}", 100, GOLD)
    return canvas


def paint_pause_menu(canvas: Canvas, rows: Sequence[str], cursor: int, sound: bool) -> None:
    canvas[CHECKER] = INK
    panel = Rect(20, 30, 88, 18 + 11 * len(rows))
    fill(canvas, panel, NAVY, radius=3)
    outline(canvas, panel, GOLD, radius=3)
    write_centred(canvas, "PAUSED", 36, GOLD)
    items = [f"SOUND {'ON' if sound else 'OFF'}" if it == "sound" else _words(it) for it in rows]
    _paint_items(canvas, items, cursor, top=48)


def _framed(heading: str, colour: int) -> Canvas:
    canvas = new_canvas(FELT)
    outline(canvas, Rect(0, 0, SIDE_PX, SIDE_PX).grown(-2), GOLD)
    write_centred(canvas, heading, 7, colour, scale=3)
    return canvas


def _paint_items(canvas: Canvas, items: Sequence[str], cursor: int, top: int) -> None:
    for row, item in enumerate(items):
        y = top + 11 * row
        if row == cursor:
            fill(canvas, Rect(26, y - 2, 76, 9), INK, radius=3)
        write_centred(canvas, item, y, SHIMMER if row == cursor else WHITE)
