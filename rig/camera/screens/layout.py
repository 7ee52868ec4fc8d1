"""Where the firmware puts things on its 128 by 128 screen. The recordings test all of it."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.uint8]  # Rows and columns of palette indices.
Mask = NDArray[np.bool_]

SIDE_PX = 128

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
OPTION_YS = tuple(28 + 11 * row for row in range(5))
STATISTIC_YS = tuple(26 + 9 * row for row in range(9))

# Each face's pips, as (column, row) on a grid of three by three.
PIPS = {
    1: ((1, 1),),
    2: ((0, 0), (2, 2)),
    3: ((0, 0), (1, 1), (2, 2)),
    4: ((0, 0), (2, 0), (0, 2), (2, 2)),
    5: ((0, 0), (2, 0), (1, 1), (0, 2), (2, 2)),
    6: ((0, 0), (2, 0), (0, 1), (2, 1), (0, 2), (2, 2)),
}


def is_screen(indices: Indices) -> bool:
    return indices.shape == (SIDE_PX, SIDE_PX) and indices.dtype == np.uint8


def pip_mask(face: int, die_px: int, offsets: tuple[int, ...], pip_px: int) -> Mask:
    """The pips of a flat die."""
    mask = np.zeros((die_px, die_px), np.bool_)
    for column, row in PIPS[face]:
        x, y = offsets[column], offsets[row]
        mask[y : y + pip_px, x : x + pip_px] = True
    return mask
