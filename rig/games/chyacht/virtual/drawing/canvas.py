"""A screen of palette indices, its colours, and the shapes and letters that are painted on it."""

import colorsys
import math
import struct
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from rig.games.chyacht.virtual.drawing.layout import (
    ADVANCE_PX,
    BLUE,
    CYAN,
    FELT_RGB444,
    GLYPH_HEIGHT_PX,
    GOLD,
    INK,
    LIGHT_FELT,
    NUMERALS,
    RAINBOW,
    RED,
    WHITE,
    WOOD,
    Indices,
    Mask,
    glyph_mask,
)
from rig.protocol.screenshot import SIDE_PX

Canvas = Indices

# True where x + y is even.
CHECKER: Mask = np.indices((SIDE_PX, SIDE_PX)).sum(axis=0) % 2 == 0

_CORNER_INSETS = {0: (), 1: (1,), 2: (2, 1), 3: (3, 1, 1)}


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def grown(self, by_px: int) -> "Rect":
        return Rect(self.x - by_px, self.y - by_px, self.width + 2 * by_px, self.height + 2 * by_px)


def new_canvas(colour: int) -> Canvas:
    return np.full((SIDE_PX, SIDE_PX), colour, np.uint8)


def stamp(canvas: Canvas, mask: Mask, x: int, y: int, colour: int) -> None:
    """Paint where the mask is set, with its top left corner at (x, y)."""
    height, width = mask.shape
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, canvas.shape[1]), min(y + height, canvas.shape[0])
    if left < right and top < bottom:
        canvas[top:bottom, left:right][mask[top - y : bottom - y, left - x : right - x]] = colour


def fill(canvas: Canvas, rect: Rect, colour: int, radius: int = 0) -> None:
    """A solid rectangle, its corners rounded by 0 to 3 px."""
    stamp(canvas, _rounded(rect.width, rect.height, radius), rect.x, rect.y, colour)


def outline(canvas: Canvas, rect: Rect, colour: int, radius: int = 0) -> None:
    """The outermost pixels of what `fill` would paint."""
    stamp(canvas, _rim(rect.width, rect.height, radius), rect.x, rect.y, colour)


def spread(mask: Mask) -> Mask:
    """The mask grown by a pixel in all eight directions, in an array 1 px larger all round."""
    height, width = mask.shape
    grown = np.zeros((height + 2, width + 2), np.bool_)
    for dy in range(3):
        for dx in range(3):
            grown[dy : dy + height, dx : dx + width] |= mask
    return grown


@cache
def _rounded(width: int, height: int, radius: int) -> Mask:
    mask = np.ones((max(height, 0), max(width, 0)), np.bool_)
    for row, inset in enumerate(_CORNER_INSETS[radius]):
        mask[[row, -1 - row], :inset] = False
        mask[[row, -1 - row], -inset:] = False
    return mask


@cache
def _rim(width: int, height: int, radius: int) -> Mask:
    solid = _rounded(width, height, radius)
    padded = np.pad(solid, 1)
    inner = padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
    return solid & ~inner


_INK_AND_WHITE = (0x000, 0xFFF)
_FIXED = (0xBBC, 0xE12, 0x702, 0xFC2, 0x741, 0x26E, 0x125, 0xFB8, 0x6EF)
_PULSE_TICKS = 32
_RAINBOW_TICKS = 48
_CYCLE_TICKS = 96  # Both animations repeat within this.


def palette_rgb444(felt: int, clock: int, *, rainbow: bool = False) -> tuple[int, ...]:
    """Colour 14 is a rainbow under a banner, and otherwise the cursor's grey pulse."""
    level = _pulse(clock)
    fourteen = _rainbow(clock) if rainbow else 0x111 * level
    shimmer = _rgb444(15, 12 + level // 5, 2 + level * 13 // 15)
    return (*_INK_AND_WHITE, *FELT_RGB444[felt], *_FIXED, fourteen, shimmer)


def pack(
    canvas: Canvas, felt: int, clock: int, *, brightness: float = 1.0, rainbow: bool = False
) -> bytes:
    """The 8,224 bytes of a screenshot."""
    pixels = canvas[:, 0::2] | canvas[:, 1::2] << 4
    return pixels.tobytes() + _palette_bytes(felt, clock % _CYCLE_TICKS, brightness, rainbow)


@lru_cache(maxsize=1024)
def _palette_bytes(felt: int, clock: int, brightness: float, rainbow: bool) -> bytes:
    colours = palette_rgb444(felt, clock, rainbow=rainbow)
    return struct.pack("<16H", *(_rgb565(colour, brightness) for colour in colours))


def _pulse(clock: int) -> int:
    """0 up to 15 and down again."""
    phase = clock % _PULSE_TICKS
    return min(phase, _PULSE_TICKS - 1 - phase)


def _rainbow(clock: int) -> int:
    channels = colorsys.hsv_to_rgb(clock % _RAINBOW_TICKS / _RAINBOW_TICKS, 0.85, 1.0)
    return _rgb444(*(round(15 * channel) for channel in channels))


def _rgb444(red: int, green: int, blue: int) -> int:
    return red << 8 | green << 4 | blue


def _rgb565(colour: int, brightness: float) -> int:
    red, green, blue = (int((colour >> shift & 15) * brightness) for shift in (8, 4, 0))
    return (red << 1 | red >> 3) << 11 | (green << 2 | green >> 2) << 5 | blue << 1 | blue >> 3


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


# Colours from the top of a letter to its foot.
GOLDEN = (WHITE, GOLD, GOLD, GOLD, WOOD)
ICY = (WHITE, CYAN, CYAN, BLUE, BLUE)
STRIPED = (RED, GOLD, LIGHT_FELT, CYAN, RAINBOW)

_WAVE_PX = 2


def paint_banner(canvas: Canvas, text: str, centre_y: int, age: int) -> None:
    """Letters are 15 px high, or 10 if the text would not fit."""
    scale = 3 if len(text) * ADVANCE_PX * 3 <= SIDE_PX else 2
    advance = ADVANCE_PX * scale
    left = (SIDE_PX - advance * len(text) + scale) // 2
    bands = STRIPED if "YACHT" in text else ICY if "STRAIGHT" in text else GOLDEN
    for place, letter in enumerate(text):
        mask = text_mask(letter, scale)
        x = left + place * advance
        wave = round(_WAVE_PX * math.sin(age / 5 + place * 0.8))
        y = centre_y - GLYPH_HEIGHT_PX * scale // 2 + wave
        stamp(canvas, spread(mask), x - 1, y - 1, INK)
        for band, colour in enumerate(bands):
            stamp(canvas, mask[band * scale : (band + 1) * scale], x, y + band * scale, colour)
