"""The sixteen colours, and packing a canvas with them as `S` sends it."""

import colorsys
import struct
from functools import lru_cache

from rig.camera.screens.colours import FELT_RGB444
from rig.virtual.drawing.canvas import Canvas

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
