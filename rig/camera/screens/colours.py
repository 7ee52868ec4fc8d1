"""The palette's indices, and the colours of each seat's dice."""

from typing import NamedTuple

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
SKIN = 12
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
