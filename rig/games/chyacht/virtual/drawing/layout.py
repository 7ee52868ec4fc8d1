"""Where the virtual board draws things, and in which colours and digits, as CHYacht 0.1 does."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

INK = 0
WHITE = 1
DARK_FELT = 2
FELT = 3
LIGHT_FELT = 4
SILVER = 5
RED = 6
WINE = 7
GOLD = 8
WOOD = 9
BLUE = 10
NAVY = 11
CYAN = 13
RAINBOW = 14  # Animated: a rainbow, or the cursor's grey pulse.
SHIMMER = 15  # Animated: gold to white.

# Entries 2 to 4 as RGB444, for green, blue, red and purple felt.
FELT_RGB444 = (
    (0x042, 0x173, 0x4B5),
    (0x024, 0x149, 0x48D),
    (0x401, 0x812, 0xC44),
    (0x203, 0x517, 0x95B),
)
RED_FELT = 2  # The felt option's value.


class DieColours(NamedTuple):
    body: int
    shade: int
    pip: int
    shaded_pip: int


DIE_COLOURS = (
    DieColours(RED, WINE, WHITE, SILVER),
    DieColours(BLUE, NAVY, WHITE, SILVER),
    DieColours(GOLD, WOOD, INK, INK),
    DieColours(WHITE, SILVER, INK, INK),
)


def die_colours(seat: int, felt: int) -> DieColours:
    """Red dice would be lost on red felt, so there the first and last seats swap."""
    if felt == RED_FELT and seat in (0, 3):
        seat = 3 - seat
    return DIE_COLOURS[seat]


Indices = NDArray[np.uint8]  # Rows and columns of palette indices.
Mask = NDArray[np.bool_]


SEAT_TAB_Y, SEAT_TAB_HEIGHT_PX = 1, 9
# By the number of seats: each tab's left edge and width.
SEAT_TABS = {
    1: ((2, 48),),
    2: ((2, 48), (76, 48)),
    3: ((2, 39), (43, 39), (84, 39)),
    4: ((2, 29), (33, 29), (64, 29), (95, 29)),
}

CELL_WIDTH_PX, CELL_HEIGHT_PX = 61, 9
CELL_TEXT_END_PX = 59  # From the cell's left edge to just past its last digit.
CELL_TEXT_TOP_PX = 2
BOX_CORNERS = (
    *((2, 13 + 10 * row) for row in range(6)),
    *((65, 13 + 10 * row) for row in range(7)),
)
BONUS_CORNER = (2, 73)

TRAY_RAIL_YS = (84, 111)  # Gold lines across the screen.
TRAY_DIE_PX = 17
TRAY_XS = tuple(9 + 23 * die for die in range(5))
TRAY_Y, TRAY_HELD_Y = 92, 88
TRAY_PIP_PX = 3
TRAY_PIP_OFFSETS = (3, 7, 11)
TRAY_DROP_TICKS = 22

PLATE_X, PLATE_Y, PLATE_WIDTH_PX = 2, 2, 42
PLATE_HEIGHT_PX, PLATE_HELD_HEIGHT_PX = 11, 22
PLATE_TEXT_X, PLATE_TEXT_Y = 6, 5
PLATE_DIE_PX = 7
PLATE_DIE_XS = tuple(5 + 9 * place for place in range(4))
PLATE_DIE_Y = 13
PLATE_PIP_OFFSETS = (1, 3, 5)

MENU_TEXT_END_X = 118

# Each face's pips, as (column, row) on a grid of three by three.
PIPS = {
    1: ((1, 1),),
    2: ((0, 0), (2, 2)),
    3: ((0, 0), (1, 1), (2, 2)),
    4: ((0, 0), (2, 0), (0, 2), (2, 2)),
    5: ((0, 0), (2, 0), (1, 1), (0, 2), (2, 2)),
    6: ((0, 0), (2, 0), (0, 1), (2, 1), (0, 2), (2, 2)),
}


def pip_mask(face: int, die_px: int, offsets: tuple[int, ...], pip_px: int) -> Mask:
    """The pips of a flat die."""
    mask = np.zeros((die_px, die_px), np.bool_)
    for column, row in PIPS[face]:
        x, y = offsets[column], offsets[row]
        mask[y : y + pip_px, x : x + pip_px] = True
    return mask


GLYPH_HEIGHT_PX = 5
ADVANCE_PX = 4

# Rows from the top. No recording shows a minus sign, so that one shape is assumed.
NUMERALS = {
    "0": "111 101 101 101 111",
    "1": "010 110 010 010 111",
    "2": "111 001 111 100 111",
    "3": "111 001 011 001 111",
    "4": "101 101 111 001 001",
    "5": "111 100 111 001 111",
    "6": "111 100 111 101 111",
    "7": "111 001 001 001 001",
    "8": "111 101 111 101 111",
    "9": "111 101 111 001 111",
    "$": "011 110 010 011 110",
    "/": "001 010 010 100 100",
    "-": "000 000 111 000 000",
    " ": "000 000 000 000 000",
}


def glyph_mask(rows: str) -> Mask:
    return np.array([[bit == "1" for bit in row] for row in rows.split()])
