"""Our own letters, set with the firmware's digits, 4 px to a character."""

from functools import lru_cache

import numpy as np

from rig.camera.screens.digits import ADVANCE_PX, GLYPH_HEIGHT_PX, NUMERALS, glyph_mask
from rig.camera.screens.layout import SIDE_PX, Mask
from rig.virtual.drawing.canvas import Canvas, stamp

_LETTERS = {
    "A": "010 101 111 101 101",
    "B": "110 101 110 101 110",
    "C": "011 100 100 100 011",
    "D": "110 101 101 101 110",
    "E": "111 100 111 100 111",
    "F": "111 100 111 100 100",
    "G": "011 100 101 101 011",
    "H": "101 101 111 101 101",
    "I": "111 010 010 010 111",
    "J": "001 001 001 101 010",
    "K": "101 110 100 110 101",
    "L": "100 100 100 100 111",
    "M": "101 111 111 101 101",
    "N": "110 101 101 101 101",
    "O": "010 101 101 101 010",
    "P": "110 101 110 100 100",
    "Q": "010 101 101 110 011",
    "R": "110 101 110 101 101",
    "S": "011 100 010 001 110",
    "T": "111 010 010 010 010",
    "U": "101 101 101 101 011",
    "V": "101 101 101 010 010",
    "W": "101 101 111 111 101",
    "X": "101 101 010 101 101",
    "Y": "101 101 010 010 010",
    "Z": "111 001 010 100 111",
    "!": "010 010 010 000 010",
    "&": "010 101 010 101 011",
    "+": "000 010 111 010 000",
    ".": "000 000 000 000 010",
    "<": "001 010 100 010 001",
    ">": "100 010 001 010 100",
    "?": "110 001 010 000 010",
}
_GLYPHS = {character: glyph_mask(rows) for character, rows in (NUMERALS | _LETTERS).items()}


@lru_cache(maxsize=2048)
def text_mask(text: str, scale: int = 1) -> Mask:
    """The text's pixels, with no gap after the last character. Do not change the result."""
    mask = np.zeros((GLYPH_HEIGHT_PX, ADVANCE_PX * len(text)), np.bool_)
    for place, character in enumerate(text.upper()):
        x = place * ADVANCE_PX
        mask[:, x : x + ADVANCE_PX - 1] = _GLYPHS.get(character, _GLYPHS["?"])
    return mask[:, :-1].repeat(scale, axis=0).repeat(scale, axis=1)


def write(canvas: Canvas, text: str, x: int, y: int, colour: int) -> None:
    stamp(canvas, text_mask(text), x, y, colour)


def write_right(canvas: Canvas, text: str, end_x: int, y: int, colour: int) -> None:
    """The last column is the one before end_x."""
    mask = text_mask(text)
    stamp(canvas, mask, end_x - mask.shape[1], y, colour)


def write_centred(canvas: Canvas, text: str, y: int, colour: int, scale: int = 1) -> None:
    mask = text_mask(text, scale)
    stamp(canvas, mask, (SIDE_PX - mask.shape[1]) // 2, y, colour)
