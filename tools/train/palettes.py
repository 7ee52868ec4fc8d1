"""Colours for a drawing: the firmware's, others from its palette, or any at all."""

import random

import cv2
import numpy as np

from rig.camera.pictures import Picture
from rig.games.chyacht.virtual.drawing.canvas import Canvas, palette_rgb444
from rig.games.chyacht.virtual.drawing.layout import DARK_FELT, INK, DieColours, die_colours

# The dice are drawn in indices beyond the palette's, so that they can be coloured afterwards.
DIE, OUTLINE = DieColours(16, 17, 18, 19), 20
SEAT_WEIGHTS = (2, 2, 3, 3)  # Ink pips, which merge with the outline, are the hard ones.
LEAST_PIP_CONTRAST = 110


def coloured(canvas: Canvas, chance: random.Random, *, is_stock: bool) -> Picture:
    felt, seat = chance.randrange(4), chance.choices(range(4), SEAT_WEIGHTS)[0]
    colours = np.array(palette_rgb444(felt, chance.randrange(96), rainbow=True))
    palette = np.zeros((256, 3), np.uint8)
    palette[:16] = (colours[:, None] >> (0, 4, 8) & 15) * 17
    if not is_stock and chance.random() < 0.15:
        for index in chance.sample(range(1, 16), chance.randint(1, 8)):
            palette[index] = _any_colour(chance)
    if not is_stock and chance.random() < 0.25:
        cloth = _any_colour(chance)
        palette[DARK_FELT : DARK_FELT + 3] = cloth * 0.55, cloth, cloth * 0.7 + 76
    palette[16:21] = palette[[*die_colours(seat, felt), INK]]
    if (not is_stock and chance.random() < 0.55) or _contrast(palette) < LEAST_PIP_CONTRAST:
        _recolour_dice(palette, chance)
    return cv2.applyColorMap(canvas, palette[:, None])


def _recolour_dice(palette: np.ndarray, chance: random.Random) -> None:
    def pick() -> np.ndarray:
        return palette[chance.randrange(16)] if chance.random() < 0.7 else _any_colour(chance)

    if chance.random() < 0.7:
        palette[DIE.body] = pick()
        palette[DIE.shade] = pick() if chance.random() < 0.5 else palette[DIE.body] * 0.55
    if chance.random() < 0.6:
        palette[DIE.pip] = pick()
    while _contrast(palette) < LEAST_PIP_CONTRAST:
        palette[DIE.pip] = pick()
    palette[DIE.shaded_pip] = palette[DIE.pip] * chance.choice((1, 1, 0.75))
    if chance.random() < 0.25:
        palette[OUTLINE] = chance.choice((pick(), palette[DIE.shade]))


def _contrast(palette: np.ndarray) -> float:
    return float(np.linalg.norm(palette[DIE.body].astype(int) - palette[DIE.pip]))


def _any_colour(chance: random.Random) -> np.ndarray:
    return np.array([17 * chance.randrange(16) for _ in range(3)])
