"""Thick, wavy, outlined letters that announce a combination."""

import math

from rig.camera.screens.colours import BLUE, CYAN, GOLD, INK, LIGHT_FELT, RAINBOW, RED, WHITE, WOOD
from rig.camera.screens.digits import ADVANCE_PX, GLYPH_HEIGHT_PX
from rig.camera.screens.layout import SIDE_PX
from rig.virtual.drawing.canvas import Canvas, spread, stamp
from rig.virtual.drawing.lettering import text_mask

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
