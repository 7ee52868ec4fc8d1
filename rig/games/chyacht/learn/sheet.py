"""Draws what a look reads, for a person to judge."""

import textwrap
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from rig.camera.pictures import Picture, encode_png, enlarge
from rig.games.chyacht.learn.fitting import Sample
from rig.games.chyacht.player.shown import describe
from rig.games.chyacht.vision.fields import Font
from rig.games.chyacht.vision.look import BuildLook
from rig.protocol.screenshot import SIDE_PX, Screenshot
from rig.verdict import Attachment

_SCALE = 4
_TILE_PX = SIDE_PX * _SCALE
_CAPTION_PX = 190
_LINE_PX = 15
_COLUMNS = 3
_MARGIN_PX = 12
_MAGENTA = (255, 0, 255)
_PAPER, _PEN = 245, (20, 20, 20)


def attached(screenshot: Screenshot) -> list[Attachment]:
    return [Attachment("screen.png", "The screen", encode_png(screenshot.picture, _SCALE))]


def marked(look: BuildLook, screenshot: Screenshot, names: Iterable[str]) -> Picture:
    """With a box round each number and die that the look reads, and a dot on each mark."""
    picture = enlarge(screenshot.picture, _SCALE)
    boxes: list[tuple[int, int, int, int]] = []
    for name in names:
        if number := look.numbers.get(name):
            font = look.fonts[number.font]
            run = number.find(screenshot.indices, font)
            left, right = (run.left, run.right) if run else (number.x, number.x + number.width)
            boxes.append((left, number.y, right - left, font.height))
        elif die := look.dice.get(name):
            boxes += die.places
        for mark in look.choices.get(name, {}).values():
            if mark.is_shown(screenshot.indices):
                boxes += [(x, y, 1, 1) for x, y, _ in mark.pixels]
    for x, y, width, height in boxes:
        corners = (
            (x * _SCALE - 2, y * _SCALE - 2),
            ((x + width) * _SCALE + 1, (y + height) * _SCALE + 1),
        )
        cv2.rectangle(picture, *corners, _MAGENTA)
    return picture


def draw_sheet(look: BuildLook, samples: Sequence[Sample]) -> bytes:
    """The fonts, and for each screen the samples in which the most is read."""
    tiles = [_font_tile(look)]
    screens: dict[str, list[Sample]] = {}
    for sample in samples:
        if sample.shown:
            screens.setdefault(next(iter(sample.shown)).split("/")[0], []).append(sample)
    for screen, taken in screens.items():
        unseen = {name for sample in taken for name in sample.shown if look.has(name)}
        for _ in range(_COLUMNS if screen == "table" else 1):
            best = max(taken, key=lambda it: sum(bool(it.shown.get(name)) for name in unseen))
            unseen -= {name for name, value in best.shown.items() if value}
            readings = {name: look.read(name, best.screenshot) for name in best.shown}
            words = [
                f"{describe(n)}: {it}" for n, it in readings.items() if it not in (None, "yes")
            ]
            picture = marked(look, best.screenshot, best.shown)
            tiles.append(_tile(picture, f"{screen.upper()}. {', '.join(words)}"))
    tiles += [np.full_like(tiles[0], _PAPER)] * (-len(tiles) % _COLUMNS)
    rows = [np.hstack(tiles[at : at + _COLUMNS]) for at in range(0, len(tiles), _COLUMNS)]
    return encode_png(np.vstack(rows))


def _font_tile(look: BuildLook) -> Picture:
    picture, top = np.full((_TILE_PX, _TILE_PX, 3), _PAPER, np.uint8), 0
    for font in look.fonts.values():
        digits = _digits(font)
        scale = _TILE_PX // digits.shape[1]
        part = digits.repeat(scale, axis=0).repeat(scale, axis=1)[: max(_TILE_PX - top, 0)]
        picture[top : top + len(part), : part.shape[1]][part] = _PEN
        top += len(part) + 2 * _MARGIN_PX
    return _tile(picture, "THE DIGITS. Each line must read 0 1 2 3 4 5 6 7 8 9.")


def _digits(font: Font) -> np.ndarray:
    rows = zip(*(digit.split() for digit in font.digits), strict=True)
    return np.array([[bit == "1" for bit in "00".join(row)] for row in rows])


def _tile(picture: Picture, caption: str) -> Picture:
    margins = (_MARGIN_PX, _CAPTION_PX), (_MARGIN_PX, _MARGIN_PX), (0, 0)
    tile = np.pad(picture, margins, constant_values=_PAPER)
    for line, text in enumerate(textwrap.wrap(caption, 70), 1):
        foot = _MARGIN_PX, _MARGIN_PX + _TILE_PX + line * _LINE_PX
        cv2.putText(tile, text, foot, cv2.FONT_HERSHEY_SIMPLEX, 0.42, _PEN, 1, cv2.LINE_AA)
    return tile
