"""Banners and confetti more varied than the virtual board's, since the firmware's differ."""

import math
import random

import numpy as np

from rig.games.chyacht.virtual.drawing.canvas import Canvas, spread, stamp
from rig.games.chyacht.virtual.drawing.dice_cam import CONFETTI_COLOURS
from rig.games.chyacht.vision.layout import CYAN, GOLD, INK, RAINBOW, WHITE, WINE


def add_to_throw(canvas: Canvas, chance: random.Random) -> None:
    if chance.random() < 0.35:
        add_lettering(canvas, chance.randint(106, 116), chance)
    if chance.random() < 0.25:
        _add_confetti(canvas, chance)


def add_lettering(canvas: Canvas, centre_y: int, chance: random.Random) -> None:
    """A banner in an alphabet made up on the spot."""
    scale = chance.randint(2, 4)
    letters = chance.randint(5, 32 // scale)
    bands = chance.choice(
        (
            [GOLD],
            [CYAN],
            [WHITE, GOLD, GOLD, GOLD],
            [WHITE, CYAN, CYAN],
            chance.choices(range(16), k=8),
        )
    )
    rim, shadow = chance.choice((INK, INK, RAINBOW)), chance.choice((INK, WINE))
    wave = chance.uniform(0, math.tau)
    for place in range(letters):
        glyph = np.array([chance.random() < 0.7 for _ in range(15)]).reshape(5, 3)
        mask = glyph.repeat(scale, axis=0).repeat(scale, axis=1)
        x = 64 + (2 * place - letters) * 2 * scale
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
