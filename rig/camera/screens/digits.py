"""The firmware's small digits, and reading right-aligned numbers that are set in them."""

from collections.abc import Collection

import numpy as np

from rig.camera.screens.layout import Indices, Mask

GLYPH_WIDTH_PX, GLYPH_HEIGHT_PX = 3, 5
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
UNKNOWN = "?"


def glyph_mask(rows: str) -> Mask:
    return np.array([[bit == "1" for bit in row] for row in rows.split()])


# A character is looked up with the gap on its left, which must be empty.
_BY_SHAPE = {
    np.pad(glyph_mask(rows), ((0, 0), (1, 0))).T.tobytes(): character
    for character, rows in NUMERALS.items()
}
_SHAPE_BYTES = ADVANCE_PX * GLYPH_HEIGHT_PX


def read_numerals(strip: Indices, background: int, colours: Collection[int]) -> str:
    """Read a strip 5 px high that starts with a gap and ends with a character.

    The text must be all in one of those colours. Leading spaces are dropped, and whatever is not
    exactly a numeral reads as UNKNOWN.
    """
    used = set(strip.tobytes()) - {background}
    if len(used) > 1 or not used.issubset(colours):
        return UNKNOWN
    columns = (strip != background).T.tobytes()
    return "".join(
        _BY_SHAPE.get(columns[start : start + _SHAPE_BYTES], UNKNOWN)
        for start in range(0, len(columns), _SHAPE_BYTES)
    ).lstrip()
