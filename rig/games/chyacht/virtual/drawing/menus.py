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
from rig.games.chyacht.virtual.views import OptionsView, ResultView, StatsView, TitleView
from rig.games.chyacht.vision.layout import (
    ADVANCE_PX,
    CYAN,
    FELT,
    GOLD,
    INK,
    LIGHT_FELT,
    MENU_TEXT_END_X,
    NAVY,
    OPTION_YS,
    SHIMMER,
    SILVER,
    STATISTIC_YS,
    WHITE,
)
from rig.protocol.screenshot import SIDE_PX

_LABEL_X = 10
_OPTION_LABELS = ("ANTE", "SPEED", "FELT", "SOUND")
_STATISTIC_ROWS = (
    ("GAMES", "", WHITE),
    ("BEST SCORE", "", WHITE),
    ("YACHTS", "", WHITE),
    ("UPPER BONUSES", "", WHITE),
    ("DEALER BEATEN", "", WHITE),
    ("DEALER WON", "", WHITE),
    ("BEST PURSE", "$", GOLD),
    ("BIGGEST WIN", "$", GOLD),
    ("TIMES BROKE", "", GOLD),
)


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
    fill(canvas, Rect(6, OPTION_YS[view.row] - 2, 116, 10), NAVY, radius=3)
    for row, (label, value) in enumerate(zip(_OPTION_LABELS, view.values, strict=True)):
        y, selected = OPTION_YS[row], row == view.row
        write(canvas, label, _LABEL_X, y, WHITE if selected else LIGHT_FELT)
        write_right(canvas, value, MENU_TEXT_END_X, y, SHIMMER if selected else GOLD)
        if selected:
            write_right(canvas, "<", MENU_TEXT_END_X - ADVANCE_PX * len(value) - 2, y, SILVER)
            write(canvas, ">", MENU_TEXT_END_X + 2, y, SILVER)
    on_back = view.row == len(_OPTION_LABELS)
    write_centred(canvas, "BACK", OPTION_YS[-1], WHITE if on_back else LIGHT_FELT)
    return canvas


@lru_cache(maxsize=4)
def draw_statistics(view: StatsView) -> Canvas:
    """Do not change the result."""
    canvas = _framed("STATS", CYAN)
    for y, (label, unit, colour), value in zip(
        STATISTIC_YS, _STATISTIC_ROWS, view.values, strict=True
    ):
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


def paint_pause_menu(canvas: Canvas, cursor: int, sound: bool) -> None:
    canvas[CHECKER] = INK
    panel = Rect(20, 30, 88, 62)
    fill(canvas, panel, NAVY, radius=3)
    outline(canvas, panel, GOLD, radius=3)
    write_centred(canvas, "PAUSED", 36, GOLD)
    items = ("RESUME", "OPTIONS", "SOUND ON" if sound else "SOUND OFF", "SAVE & QUIT")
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
