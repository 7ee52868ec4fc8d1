"""The play screen: the seats, the card, the tray, the purse and the ROLL button."""

from collections.abc import Sequence
from functools import cache, lru_cache

from rig.games.chyacht.virtual.drawing import layout
from rig.games.chyacht.virtual.drawing.canvas import (
    Canvas,
    Rect,
    fill,
    new_canvas,
    outline,
    paint_banner,
    stamp,
    write,
    write_centred,
    write_right,
)
from rig.games.chyacht.virtual.drawing.layout import (
    DARK_FELT,
    FELT,
    GOLD,
    INK,
    LIGHT_FELT,
    NAVY,
    RAINBOW,
    SHIMMER,
    SILVER,
    WHITE,
    WOOD,
    DieColours,
    die_colours,
)
from rig.games.chyacht.virtual.drawing.menus import paint_pause_menu
from rig.games.chyacht.virtual.views import TableView
from rig.games.chyacht.wire import Focus

_pips = cache(layout.pip_mask)


def paint_tray_die(canvas: Canvas, x: int, y: int, face: int, colours: DieColours) -> None:
    _paint_body(canvas, Rect(x, y, layout.TRAY_DIE_PX, layout.TRAY_DIE_PX), colours, radius=2)
    pips = _pips(face, layout.TRAY_DIE_PX, layout.TRAY_PIP_OFFSETS, layout.TRAY_PIP_PX)
    stamp(canvas, pips, x, y, colours.pip)


def paint_small_die(canvas: Canvas, x: int, y: int, face: int, colours: DieColours) -> None:
    _paint_body(canvas, Rect(x, y, layout.PLATE_DIE_PX, layout.PLATE_DIE_PX), colours, radius=1)
    stamp(canvas, _pips(face, layout.PLATE_DIE_PX, layout.PLATE_PIP_OFFSETS, 1), x, y, colours.pip)


def paint_plate(canvas: Canvas, roll_number: int, held: Sequence[int], colours: DieColours) -> None:
    """The dice cam's plate, with the held faces on it."""
    height = layout.PLATE_HELD_HEIGHT_PX if held else layout.PLATE_HEIGHT_PX
    plate = Rect(layout.PLATE_X, layout.PLATE_Y, layout.PLATE_WIDTH_PX, height)
    fill(canvas, plate, INK, radius=3)
    outline(canvas, plate, GOLD, radius=3)
    write(canvas, f"ROLL {roll_number}/3", layout.PLATE_TEXT_X, layout.PLATE_TEXT_Y, GOLD)
    for x, face in zip(layout.PLATE_DIE_XS, held, strict=False):
        paint_small_die(canvas, x, layout.PLATE_DIE_Y, face, colours)


def _paint_body(canvas: Canvas, die: Rect, colours: DieColours, radius: int) -> None:
    fill(canvas, die, colours.body, radius)
    fill(canvas, Rect(die.x + die.width - 1, die.y + 2, 1, die.height - 4), colours.shade)
    fill(canvas, Rect(die.x + 2, die.y + die.height - 1, die.width - 4, 1), colours.shade)


_UPPER_LABELS = ("ONES", "TWOS", "THREES", "FOURS", "FIVES", "SIXES")
_LOWER_LABELS = ("3 ALIKE", "4 ALIKE", "FULL HOUSE", "SHORT RUN", "LONG RUN", "YACHT", "CHANCE")
_CELLS = tuple(
    Rect(x, y, layout.CELL_WIDTH_PX, layout.CELL_HEIGHT_PX) for x, y in layout.BOX_CORNERS
)
_BONUS_CELL = Rect(*layout.BONUS_CORNER, layout.CELL_WIDTH_PX, layout.CELL_HEIGHT_PX)
_TRAY_ROWS = slice(87, 111)
_PURSE = Rect(1, 114, 60, 13)
_ROLL_BUTTON = Rect(64, 114, 62, 12)
_BANNER_Y = 42
_MESSAGE_Y = 97
_ROUNDS = 13
_DROP_STAGGER_TICKS = 3


def draw_table(view: TableView, felt: int) -> Canvas:
    canvas = _bare_table(die_colours(view.seat_shown, felt)).copy()
    _paint_seats(canvas, view, felt)
    _paint_card(canvas, view)
    cursor = view.selection if view.focus == Focus.DICE else None
    dropping_ticks = min(view.ticks_since_cam, layout.TRAY_DROP_TICKS)
    canvas[_TRAY_ROWS] = _tray(
        view.dice, view.held, cursor, dropping_ticks, die_colours(view.seat, felt)
    )
    _paint_purse_and_button(canvas, view)
    if view.banner:
        paint_banner(canvas, view.banner, _BANNER_Y, view.banner_age)
    if view.pause_cursor is not None:
        paint_pause_menu(canvas, view.pause_rows, view.pause_cursor, view.sound)
    return canvas


@lru_cache
def _bare_table(colours: DieColours) -> Canvas:
    """All that never changes on one seat's card."""
    canvas = new_canvas(FELT)
    canvas[:11], canvas[113:] = NAVY, NAVY
    canvas[85:87], canvas[[87, 112]] = WOOD, INK
    canvas[layout.TRAY_RAIL_YS, :] = GOLD
    for cell in (*_CELLS, _BONUS_CELL):
        fill(canvas, cell, DARK_FELT, radius=2)
    for cell, face in zip(_CELLS, layout.PIPS, strict=False):
        paint_small_die(canvas, cell.x + 1, cell.y + 1, face, colours)
    for box, (cell, label) in enumerate(zip(_CELLS, _UPPER_LABELS + _LOWER_LABELS, strict=True)):
        indent = 10 if box < len(_UPPER_LABELS) else 3
        write(canvas, label, cell.x + indent, cell.y + layout.CELL_TEXT_TOP_PX, WHITE)
    write(canvas, "BONUS", _BONUS_CELL.x + 3, _BONUS_CELL.y + layout.CELL_TEXT_TOP_PX, LIGHT_FELT)
    fill(canvas, _PURSE, INK, radius=3)
    outline(canvas, _PURSE, GOLD, radius=3)
    return canvas


def _paint_seats(canvas: Canvas, view: TableView, felt: int) -> None:
    tabs = layout.SEAT_TABS.get(len(view.totals), ())
    for seat, ((x, width), total) in enumerate(zip(tabs, view.totals, strict=True)):
        tab = Rect(x, layout.SEAT_TAB_Y, width, layout.SEAT_TAB_HEIGHT_PX)
        if seat == view.seat:
            fill(canvas, tab, GOLD, radius=3)
        elif seat == view.seat_shown:
            outline(canvas, tab, SILVER, radius=3)
        fill(canvas, Rect(x + 3, tab.y + 2, 3, 5), die_colours(seat, felt).body)
        write(canvas, str(total), x + 9, tab.y + 2, INK if seat == view.seat else WHITE)
    if len(tabs) <= 2:
        write_centred(canvas, f"{min(view.round + 1, _ROUNDS)}/{_ROUNDS}", 3, WHITE)


def _paint_card(canvas: Canvas, view: TableView) -> None:
    for cell, points, offer in zip(_CELLS, view.boxes, view.offers, strict=True):
        if points is not None:
            _blacken(canvas, cell)
            _write_in_cell(canvas, cell, str(points), WHITE)
        elif offer is not None:
            _write_in_cell(canvas, cell, str(offer), SHIMMER if offer else FELT)
    if view.upper_sum < view.upper_target:
        _write_in_cell(canvas, _BONUS_CELL, f"{view.upper_sum}/{view.upper_target}", SILVER)
    else:
        _blacken(canvas, _BONUS_CELL)
        _write_in_cell(canvas, _BONUS_CELL, f"+{view.upper_bonus}", GOLD)
    if view.focus == Focus.CARD and view.seat_shown == view.seat:
        outline(canvas, _CELLS[view.selection].grown(1), RAINBOW, radius=3)


def _blacken(canvas: Canvas, cell: Rect) -> None:
    patch = canvas[cell.y : cell.y + cell.height, cell.x : cell.x + cell.width]
    patch[patch == DARK_FELT] = INK


def _write_in_cell(canvas: Canvas, cell: Rect, text: str, colour: int) -> None:
    end_x = cell.x + layout.CELL_TEXT_END_PX
    write_right(canvas, text, end_x, cell.y + layout.CELL_TEXT_TOP_PX, colour)


@lru_cache(maxsize=8)  # It stays as it is while the cards are leafed through.
def _tray(
    dice: tuple[int, ...], held: int, cursor: int | None, ticks_since_cam: int, colours: DieColours
) -> Canvas:
    """Its rows alone, so that falling dice come out from under the rail."""
    tray, top = _bare_table(colours)[_TRAY_ROWS].copy(), _TRAY_ROWS.start
    if not dice:
        write_centred(tray, "HOLD A TO SHAKE", _MESSAGE_Y - top, GOLD)
        return tray
    for die, (x, face) in enumerate(zip(layout.TRAY_XS, dice, strict=True)):
        is_held = held >> die & 1
        y = layout.TRAY_HELD_Y if is_held else layout.TRAY_Y - _height_px(die, ticks_since_cam)
        place = Rect(x, y - top, layout.TRAY_DIE_PX, layout.TRAY_DIE_PX)
        if face in layout.PIPS:
            paint_tray_die(tray, place.x, place.y, face, colours)
        if is_held:
            outline(tray, place.grown(1), GOLD, radius=3)
        if die == cursor:
            outline(tray, place.grown(2), RAINBOW, radius=3)
    return tray


def _height_px(die: int, ticks_since_cam: int) -> int:
    """The dice land from left to right."""
    lands_at = layout.TRAY_DROP_TICKS - _DROP_STAGGER_TICKS * (len(layout.TRAY_XS) - 1 - die)
    return 3 * max(lands_at - ticks_since_cam, 0)


def _paint_purse_and_button(canvas: Canvas, view: TableView) -> None:
    write_right(canvas, f"${view.purse}", _PURSE.x + _PURSE.width - 4, _PURSE.y + 4, GOLD)
    fill(canvas, _ROLL_BUTTON, GOLD if view.rolls_left else INK, radius=3)
    label = f"ROLL  {view.rolls_left} LEFT"
    write(canvas, label, _ROLL_BUTTON.x + 8, _ROLL_BUTTON.y + 4, INK if view.rolls_left else SILVER)
    if view.focus == Focus.ROLL:
        outline(canvas, _ROLL_BUTTON.grown(1), RAINBOW, radius=3)
