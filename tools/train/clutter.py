"""Banners and confetti more varied than the virtual board's, since the firmware's differ."""

import math
import random
import string

from rig.camera.screens.colours import CYAN, GOLD, INK, RAINBOW, SHIMMER, WHITE, WINE
from rig.virtual.drawing.canvas import Canvas, spread, stamp
from rig.virtual.drawing.dice_cam.painter import CONFETTI_COLOURS
from rig.virtual.drawing.lettering import text_mask

CHARACTERS = string.ascii_uppercase + string.digits + "!   "


def add_to_throw(canvas: Canvas, chance: random.Random) -> None:
    if chance.random() < 0.35:
        add_lettering(canvas, chance.randint(106, 116), chance)
    if chance.random() < 0.2:
        _add_confetti(canvas, chance)


def add_lettering(canvas: Canvas, centre_y: int, chance: random.Random) -> None:
    scale = chance.randint(2, 4)
    text = chance.choices(CHARACTERS, k=chance.randint(5, 32 // scale))
    bands = chance.choice(
        ([GOLD], [CYAN], [WHITE, GOLD, GOLD, GOLD], [SHIMMER], chance.choices(range(16), k=8))
    )
    rim, shadow = chance.choice((INK, INK, RAINBOW)), chance.choice((INK, WINE))
    wave = chance.uniform(0, math.tau)
    for place, letter in enumerate(text):
        mask = text_mask(letter, scale)
        x = 64 + (2 * place - len(text)) * 2 * scale
        y = centre_y - len(mask) // 2 + round(2 * math.sin(wave + place))
        grown = spread(mask)
        stamp(canvas, grown, x, y, shadow)
        stamp(canvas, grown, x - 1, y - 1, rim)
        for row in range(0, len(mask), 2):
            stamp(canvas, mask[row : row + 2], x, y + row, bands[row * len(bands) // len(mask)])


def _add_confetti(canvas: Canvas, chance: random.Random) -> None:
    middle_y, height = chance.uniform(30, 80), chance.uniform(8, 25)
    for _ in range(chance.randint(20, 50)):
        x, y = round(chance.gauss(64, 24)) % 128, round(chance.gauss(middle_y, height)) % 128
        wide, high = chance.choice(((2, 1), (1, 2), (2, 1), (1, 2), (1, 1)))
        canvas[y : y + high, x : x + wide] = chance.choice(CONFETTI_COLOURS)
