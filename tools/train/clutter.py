"""All that is in the cam but the thrown dice, in more styles than any one build has."""

import math
import random

import cv2
import numpy as np

from rig.games.chyacht.virtual.drawing.canvas import (
    Canvas,
    Rect,
    fill,
    outline,
    spread,
    stamp,
    write,
)
from rig.games.chyacht.virtual.drawing.dice_cam import CONFETTI_COLOURS
from rig.games.chyacht.virtual.drawing.layout import (
    CYAN,
    FELT,
    GOLD,
    INK,
    RAINBOW,
    RED,
    WHITE,
    WINE,
)
from rig.games.chyacht.virtual.drawing.pips import of_face
from rig.games.chyacht.virtual.drawing.raster import Pixels, Viewpoint
from rig.games.chyacht.virtual.drawing.tray import paint_tray
from rig.games.chyacht.vision.networks import Place
from rig.protocol.screenshot import SIDE_PX
from tools.train.palettes import DIE

_ROWS, _COLUMNS = np.indices((SIDE_PX, SIDE_PX))
_PATTERNS = [
    pattern % step == 0
    for pattern in (_ROWS, _COLUMNS, _ROWS + _COLUMNS, _ROWS // 4 + _COLUMNS // 4, _ROWS | _COLUMNS)
    for step in (2, 2, 4, 8)
]


def backdrop(lens: Viewpoint, chance: random.Random) -> Pixels:
    pixels = bytearray([FELT]) * SIDE_PX**2
    kind = chance.random()
    if kind < 0.85:
        paint_tray(pixels, lens)
    if kind > 0.6:
        canvas = np.frombuffer(pixels, np.uint8).reshape(SIDE_PX, SIDE_PX)
        for _ in range(chance.randint(1, 8)):
            _add_decoration(canvas, chance)
    return pixels


def _add_decoration(canvas: Canvas, chance: random.Random) -> None:
    colour = chance.choice((chance.randrange(16), chance.randrange(16), 2, 4, DIE.body))
    x, y, width, height = (chance.randrange(*span) for span in [(-20, 120)] * 2 + [(3, 90)] * 2)
    match chance.randrange(7):
        case 0:
            canvas[(canvas == canvas[y, x]) & chance.choice(_PATTERNS)] = colour
        case 1:
            canvas[canvas == canvas[y % 40, x]] = chance.randrange(16)
        case 2:
            fill(canvas, Rect(x, y, width, height // 2 + 1), colour)
        case 3:
            axes, thickness = (width // 2, height // 3), chance.choice((-1, 1, 1, 2))
            cv2.ellipse(canvas, (x, y), axes, 0, 0, 360, colour, thickness)
        case 4:
            write(canvas, _words(chance), x, y, colour)
        case 5:
            side, step = chance.randint(1, 5), chance.randint(6, 20)
            for left in range(x % step, SIDE_PX, step):
                fill(canvas, Rect(left, y, side, side), colour)
        case _:
            cv2.line(canvas, (x, y), (width, 2 * height), colour, chance.randint(1, 2))


def _words(chance: random.Random) -> str:
    return "".join(chance.choices("ABCDEFGHIJKLMNOPRSTUVWY0123/ ", k=chance.randint(4, 10)))


def add_plate(canvas: Canvas, chance: random.Random) -> list[Place]:
    """Gives the places of the held dice."""
    count, is_stock = chance.randrange(5), chance.random() < 0.45
    side, step, x, y, width = 7, 9, 2, 2, 42
    ground, rim, radius, inset, drop = INK, GOLD, 3, 3, 11
    words, lettering = f"ROLL {chance.randint(1, 3)}/3", chance.choice((GOLD, GOLD, RED))
    if not is_stock:
        side = chance.choice((5, 7, 7, 7, 7, 9, 11, 13))
        step, inset = side + chance.randint(1, 4), chance.randint(2, 6)
        width = max(chance.randint(38, 60), count * step + inset + 2)
        x = chance.choice((2, SIDE_PX - width - 2, chance.randrange(SIDE_PX - width)))
        y = chance.choice((chance.randrange(8), chance.randrange(8), chance.randrange(110 - side)))
        radius, drop = chance.randrange(4), chance.randint(10, 14)
        if chance.random() < 0.6:
            ground, rim, lettering = (chance.randrange(16) for _ in range(3))
        if chance.random() < 0.3:
            words = _words(chance)
    plate = Rect(x, y, width, drop + side + 4 if count else 11)
    if is_stock or chance.random() < 0.9:
        fill(canvas, plate, ground, radius)
        outline(canvas, plate, rim, radius)
    write(canvas, words, x + 4, y + 3, lettering)
    lefts = [x + inset + step * die for die in range(count)]
    for left in lefts:
        _add_flat_die(canvas, Rect(left, y + drop, side, side), chance.randint(1, 6))
    return [Place(left + side / 2, y + drop + side / 2, side) for left in lefts]


def _add_flat_die(canvas: Canvas, die: Rect, face: int) -> None:
    x, y, side, _ = die
    fill(canvas, die, DIE.body, 1 if side < 9 else 2)
    fill(canvas, Rect(x + side - 1, y + 2, 1, side - 4), DIE.shade)
    fill(canvas, Rect(x + 2, y + side - 1, side - 4, 1), DIE.shade)
    pip_px, spacing = 1 if side < 11 else 2, (side + 1) // 4
    for way in of_face(face):
        left, top = (round((side - pip_px) // 2 + spacing * each) for each in way)
        fill(canvas, Rect(x + left, y + top, pip_px, pip_px), DIE.pip)


def add_to_throw(canvas: Canvas, chance: random.Random) -> None:
    if chance.random() < 0.35:
        y = chance.randint(106, 116) if chance.random() < 0.85 else chance.randrange(SIDE_PX)
        add_lettering(canvas, y, chance)
    if chance.random() < 0.2:
        _add_confetti(canvas, chance)


def add_lettering(canvas: Canvas, centre_y: int, chance: random.Random) -> None:
    """A banner, sometimes in an alphabet made up on the spot."""
    scale = chance.choice((2, 2, 3, 3, 4))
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
    is_made_up = chance.random() < 0.3
    for place in range(letters):
        letter = np.zeros((5, 3), np.uint8)
        write(letter, chance.choice("AADDOOQRRBGHEFKLMNSTUY4890! "), 0, 0, 1)
        glyph = letter > 0
        if is_made_up:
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
        canvas[y : y + high, x : x + wide] = chance.choice((*CONFETTI_COLOURS, DIE.body, DIE.pip))
