"""The dice reader on cams that an author has restyled, and on dice that are drawn wrong."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from rig.games.chyacht.virtual.drawing.canvas import new_canvas, pack
from rig.games.chyacht.virtual.drawing.dice_cam import paint_confetti, paint_scene, rest
from rig.games.chyacht.virtual.drawing.die import DieStyle
from rig.games.chyacht.virtual.drawing.layout import DieColours
from rig.games.chyacht.virtual.drawing.pips import of_face
from rig.games.chyacht.virtual.drawing.raster import Viewpoint
from rig.games.chyacht.vision.dice import read_dice
from rig.protocol.screenshot import Screenshot
from rig.verdict import BadInput

FACES = (2, 6, 3, 5, 4)
PLACES = ((-34, 62), (0, 60), (34, 64), (-20, 92), (22, 94))
# Body, shade, pips and shaded pips, as palette indices.
RED, GOLD = DieColours(6, 7, 1, 5), DieColours(8, 9, 0, 0)
GOLD_PIPS, CYAN = DieColours(10, 11, 8, 8), DieColours(13, 10, 7, 7)


def frames(faces=FACES, colours=RED, pitch_deg=50, focal_px=160, *, confetti=False, **style):
    """Five pictures of a cam with no plate, from a lens that drifts as the crane does."""
    chance, dice_style, pitch = random.Random(1), DieStyle(**style), math.radians(pitch_deg)
    dice = [
        replace(rest(face, (x, dice_style.edge / 2, z), chance), style=dice_style)
        for face, (x, z) in zip(faces, PLACES, strict=False)
    ]
    pictures = []
    for step in range(5):
        position = (0.4 * step, 150 * math.sin(pitch), 74 - 150 * math.cos(pitch) + 0.7 * step)
        canvas = new_canvas(0)
        paint_scene(canvas, dice, Viewpoint(position, pitch, focal_px, 60), colours)
        if confetti:
            paint_confetti(canvas, seed=3, age=18 + 5 * step)
        pictures.append(Screenshot(pack(canvas, felt=0, clock=0)).picture)
    return pictures


@pytest.mark.parametrize(
    "look",
    [
        {"edge": 9, "pip_spacing": 3},
        {"edge": 14, "colours": GOLD},
        {"edge": 16},
        {"edge": 18, "pip_spacing": 6, "colours": GOLD},
        {"colours": GOLD_PIPS},
        {"colours": CYAN},
        {"outline": RED.shade},
        {"pitch_deg": 40},
        {"pitch_deg": 72},
        {"confetti": True},
    ],
    ids=str,
)
def test_a_restyled_cam_is_read(look):
    reading = read_dice(*frames(**look), held=0)
    assert (reading.faces, reading.why) == (sorted(FACES), "")


@pytest.mark.parametrize("colours", [RED, GOLD])
@pytest.mark.parametrize(
    "misdrawn",
    [
        {6: of_face(6)[1:]},
        {6: of_face(6)[:5]},
        {6: (*of_face(6), (0, 0))},
        {5: of_face(5)[1:]},
        {3: ((-1, -1), (0, 0), (1, 0))},
    ],
    ids=["no corner", "no side", "seven", "five of four", "moved"],
)
def test_pips_that_make_no_face_are_found(misdrawn, colours):
    reading = read_dice(*frames(colours=colours, focal_px=180, misdrawn=misdrawn), held=0)
    assert not reading.sure
    assert sum(die.malformed for die in reading.dice) == 1


def test_one_frame_is_too_few_to_call_a_die_malformed():
    reading = read_dice(frames(misdrawn={6: of_face(6)[1:]})[0], held=0)
    assert (reading.sure, any(die.malformed for die in reading.dice)) == (False, False)


def test_a_die_too_few_is_the_pictures_fault():
    reading = read_dice(*frames(FACES[:4], GOLD_PIPS), held=0)
    assert (reading.sure, reading.miscounted) == (False, True)


def test_a_die_that_the_reader_overlooks_is_not():
    pictures = frames(FACES[:4], GOLD_PIPS)
    body = pictures[0][np.nonzero(pictures[0][..., 0] == 0xEE)][0]
    for picture in pictures:
        picture[92:97, 20:40] = body
    reading = read_dice(*pictures, held=0)
    assert (reading.sure, reading.miscounted) == (False, False)


def test_dice_that_are_not_known_to_be_all_are_not_sure():
    assert [read_dice(*frames(FACES[:3]), held=held).sure for held in (None, 2)] == [False, True]


def test_an_impossible_number_of_held_dice_is_refused():
    with pytest.raises(BadInput, match="from 0 to 4"):
        read_dice(*frames(), held=5)
