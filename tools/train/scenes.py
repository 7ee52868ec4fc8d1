"""Labelled drawings: throws at rest, and screens that must not be read as one."""

import random
from dataclasses import dataclass, field, replace

import numpy as np

from rig.camera.pictures import Picture
from rig.games.chyacht.virtual import views
from rig.games.chyacht.virtual.drawing.canvas import Canvas, new_canvas, palette_rgb444
from rig.games.chyacht.virtual.drawing.dice_cam import paint_cam, paint_scene, rest, scatter
from rig.games.chyacht.virtual.drawing.die import Die
from rig.games.chyacht.virtual.drawing.menus import draw_options, draw_statistics, draw_title
from rig.games.chyacht.virtual.drawing.raster import Point, Vector, Viewpoint, crane_lens
from rig.games.chyacht.virtual.drawing.table import draw_table, paint_plate
from rig.games.chyacht.vision.layout import GOLD, INK, RED, die_colours
from rig.games.chyacht.wire import Cam
from tools.train import clutter

EARLIEST_REST_TICK = 12
LATEST_UNREADABLE_TICK = 5
SEAT_WEIGHTS = (2, 2, 3, 3)  # Ink pips, which merge with the outline, are the hard ones.
MISNUMBERED_SHARE = 0.3


@dataclass(frozen=True)
class Scene:
    picture: Picture
    at_rest: bool
    centres: list[Point] = field(default_factory=list)  # Of the top faces.
    faces: list[int] = field(default_factory=list)
    held: int = 0


@dataclass(frozen=True)
class RoughLens(Viewpoint):
    """A lens with errors like those of the firmware's fixed-point arithmetic."""

    chance: random.Random
    error_px: float

    def project(self, point: Vector) -> Point:
        x, y = super().project(point)
        draw, span = self.chance.random, 2 * self.error_px
        return x + (draw() - 0.5) * span, y + (draw() - 0.5) * span


def resting_throw(chance: random.Random, count: int) -> Scene:
    felt, seat = chance.randrange(4), chance.choices(range(4), SEAT_WEIGHTS)[0]
    centres = scatter(count, chance, chance.uniform(0.6, 1.7), chance.uniform(0.6, 3))
    faces = [chance.randint(1, 6) for _ in centres]
    dice = [_resting_die(face, at, chance) for face, at in zip(faces, centres, strict=True)]
    lens = _lens(centres, chance)
    canvas = new_canvas(INK)
    colours = die_colours(seat, felt)
    paint_scene(canvas, dice, lens, colours)
    held = chance.randrange(5)  # Unrelated to the count, which the reader checks against it.
    paint_plate(canvas, chance.randint(1, 3), _faces(held, chance), colours)
    if chance.random() < 0.3:
        lettering = canvas[4:11, 5:41]
        lettering[lettering == GOLD] = RED
    clutter.add_to_throw(canvas, chance)
    tops = [lens.project((x, 2 * y, z)) for x, y, z in centres]
    return Scene(_coloured(canvas, felt, chance), True, tops, faces, held)


def other_screen(chance: random.Random) -> Scene:
    felt = chance.randrange(4)
    if chance.random() < 0.5:
        canvas = _moving_dice(felt, chance)
    else:
        canvas = _flat_screen(felt, chance)
        for _ in range(chance.randrange(3)):
            clutter.add_lettering(canvas, chance.randrange(128), chance)
    return Scene(_coloured(canvas, felt, chance), False)


def _resting_die(face: int, centre: Vector, chance: random.Random) -> Die:
    """Some get impossible sides, so that a wrong top face is read as it is painted."""
    die = rest(face, centre, chance)
    if chance.random() > MISNUMBERED_SHARE:
        return die
    first, second, third = (
        number if axis[1] else chance.randint(1, 6)
        for number, axis in zip(die.numbers, die.axes, strict=True)
    )
    return replace(die, numbers=(first, second, third))


def _lens(centres: list[Vector], chance: random.Random) -> Viewpoint:
    rest_tick = chance.randint(EARLIEST_REST_TICK, chance.choice((40, 75)))
    lens = crane_lens(centres, rest_tick, focal_slack_px=chance.uniform(0, 12))
    x, y, z = (place + chance.gauss(0, 1.5) for place in lens.position)
    return RoughLens(
        (x, y, z),
        lens.pitch + chance.gauss(0, 0.01),
        lens.focal_px,
        lens.centre_y + chance.gauss(0, 2),
        chance,
        error_px=chance.uniform(0.03, 0.14),
    )


def _moving_dice(felt: int, chance: random.Random) -> Canvas:
    steps, count = chance.randint(52, 212), chance.randint(1, 5)
    phase, tick = chance.choice(
        (
            (Cam.SHAKING, chance.randrange(60)),
            (Cam.TUMBLING, chance.randrange(steps)),
            (Cam.TUMBLING, chance.randrange(steps)),
            (Cam.AT_REST, chance.randint(0, LATEST_UNREADABLE_TICK)),
        )
    )
    view = views.CamView(
        seat=chance.randrange(4),
        phase=phase,
        phase_tick=tick,
        tumble_steps=steps,
        tumble_seed=chance.getrandbits(32),
        power=chance.random(),
        roll_number=chance.randint(1, 3),
        thrown=_faces(count, chance),
        held=_faces(5 - count, chance),
    )
    canvas = new_canvas(INK)
    paint_cam(canvas, view, felt, clock=0)
    clutter.add_to_throw(canvas, chance)
    return canvas


def _flat_screen(felt: int, chance: random.Random) -> Canvas:
    match chance.randrange(6):
        case 0:
            return draw_options(views.OptionsView(("$5", "FAST", "RED", "ON"), chance.randrange(5)))
        case 1:
            return draw_statistics(views.StatsView(tuple(chance.choices(range(999), k=9))))
        case 2 | 3:
            canvas = draw_title(views.TitleView(("SOLO", "OPTIONS", "STATS"), 0, 500))
            # The firmware's title has a row of solid dice.
            top = chance.randint(20, 50)
            canvas[top : top + 36, 8:120] = _moving_dice(felt, chance)[50:86, 8:120]
            return canvas
        case _:
            return draw_table(_table(chance), felt)


def _table(chance: random.Random) -> views.TableView:
    seat = chance.randrange(4)
    return views.TableView(
        seat=seat,
        seat_shown=seat,
        totals=tuple(chance.choices(range(400), k=4)),
        round=chance.randrange(13),
        boxes=tuple(chance.choices((None, 0, 12, 25), k=13)),
        offers=(None,) * 13,
        upper_sum=chance.randrange(80),
        dice=_faces(5, chance),
        held=chance.randrange(32),
        rolls_left=chance.randrange(3),
        purse=chance.randrange(1000),
        focus=1,
        selection=chance.randrange(5),
        ticks_since_cam=chance.randrange(60),
    )


def _faces(count: int, chance: random.Random) -> tuple[int, ...]:
    return tuple(chance.choices(range(1, 7), k=count))


def _coloured(canvas: Canvas, felt: int, chance: random.Random) -> Picture:
    colours = np.array(palette_rgb444(felt, chance.randrange(96), rainbow=True))
    palette = ((colours[:, None] >> (0, 4, 8) & 15) * 17).astype(np.uint8)
    return palette.take(canvas, axis=0)
