"""Labelled drawings: throws at rest, and screens that must not be read as one."""

import itertools
import math
import random
from dataclasses import dataclass, field, replace

import numpy as np

from rig.games.chyacht.virtual import views
from rig.games.chyacht.virtual.drawing.canvas import Canvas, new_canvas
from rig.games.chyacht.virtual.drawing.dice_cam import paint_cam, rest
from rig.games.chyacht.virtual.drawing.die import Die, DieStyle, paint_dice
from rig.games.chyacht.virtual.drawing.menus import draw_options, draw_statistics, draw_title
from rig.games.chyacht.virtual.drawing.pips import Pips, of_face
from rig.games.chyacht.virtual.drawing.raster import CRANE_PITCH, Point, Vector, Viewpoint
from rig.games.chyacht.virtual.drawing.table import draw_table
from rig.games.chyacht.virtual.drawing.tray import FAR_Z, HALF_WIDTH
from rig.games.chyacht.vision.networks import MALFORMED, Place
from rig.games.chyacht.wire import Cam
from rig.protocol.screenshot import SIDE_PX
from tools.train import clutter
from tools.train.palettes import DIE, OUTLINE

LATEST_UNREADABLE_TICK = 1
STOCK_SHARE = 0.25
MISNUMBERED_SHARE = 0.3
LEAST_PART_IN_SIGHT = 0.4

_GRID = tuple(itertools.product((-1, 0, 1), repeat=2))
_WELL_FORMED = [
    {*turned} for pips in map(of_face, range(1, 7)) for turned in (pips, [(-v, u) for u, v in pips])
]


@dataclass(frozen=True)
class Scene:
    canvas: Canvas  # It can be coloured in many ways, and drawing is the dear part.
    at_rest: bool
    places: list[Place] = field(default_factory=list)
    faces: list[int] = field(default_factory=list)
    held: list[Place] = field(default_factory=list)
    marks: list[np.ndarray] = field(default_factory=list)  # Each top's corners, and then its pips.
    is_stock: bool = False


@dataclass(frozen=True)
class RoughLens(Viewpoint):
    """A lens with errors like those of the firmware's fixed-point arithmetic."""

    chance: random.Random
    error_px: float

    def project(self, point: Vector) -> Point:
        x, y = super().project(point)
        draw, span = self.chance.random, 2 * self.error_px
        return x + (draw() - 0.5) * span, y + (draw() - 0.5) * span


def resting_throw(chance: random.Random, count: int, malformed_share: float) -> Scene:
    """At most `count` dice, which may be many more than a game has."""
    is_stock = chance.random() < STOCK_SHARE
    style = DieStyle(outline=OUTLINE) if is_stock or chance.random() < 0.2 else _style(chance)
    lens = _lens(chance, is_stock=is_stock or chance.random() < 0.5)
    if not is_stock and chance.random() < 0.12:
        spacing_px = style.pip_spacing * lens.focal_px / lens.position[1] * 0.8
        style = replace(style, pip_px=chance.randint(1, max(1, min(4, int(spacing_px / 1.4)))))
    dice, faces = [], []
    for centre in _centres(count, style.edge, lens, chance):
        face = chance.randint(1, 6)
        die = replace(_resting_die(face, centre, chance), style=style)
        if chance.random() < malformed_share:
            die = replace(die, style=replace(style, misdrawn={face: _malformed(chance)}))
            face = MALFORMED
        dice.append(die)
        faces.append(face)
    pixels = clutter.backdrop(lens, chance)
    paint_dice(pixels, dice, lens, DIE)
    canvas = np.frombuffer(pixels, np.uint8).reshape(SIDE_PX, SIDE_PX)
    bare = canvas.copy()
    clutter.add_to_throw(canvas, chance)
    scene = Scene(canvas, True, held=clutter.add_plate(canvas, chance), is_stock=is_stock)
    for die, face in zip(dice, faces, strict=True):
        x, _, z = die.centre
        edge_px = style.edge * lens.focal_px / lens.depth(die.centre)
        place = Place(*lens.project((x, style.edge, z)), edge_px)
        top = tuple(
            slice(max(0, round(at - edge_px / 3)), round(at + edge_px / 3)) for at in place[1::-1]
        )
        if (canvas[top] == bare[top]).mean() > LEAST_PART_IN_SIGHT:
            scene.places.append(place)
            scene.faces.append(face)
            scene.marks.append(_marks(die, lens))
    return scene


def other_screen(chance: random.Random) -> Scene:
    felt = chance.randrange(4)
    if chance.random() < 0.5:
        return Scene(_moving_dice(felt, chance), False)
    canvas = _flat_screen(felt, chance)
    for _ in range(chance.randrange(3)):
        clutter.add_lettering(canvas, chance.randrange(128), chance)
    return Scene(canvas, False)


def _marks(die: Die, lens: Viewpoint) -> np.ndarray:
    number, corners = die.top_face()
    marks = np.full((4 + len(_GRID), 2), -99, np.float32)
    marks[:4] = [Viewpoint.project(lens, corner) for corner in corners]
    if pips := die.style.misdrawn.get(number, of_face(number)):
        ways = (marks[[1, 3]] - marks[0] + marks[2] - marks[[3, 1]]) / 2
        step = ways * die.style.pip_spacing / die.style.edge
        marks[4 : 4 + len(pips)] = marks[:4].mean(axis=0) + np.array(pips) @ step
    return marks


def _style(chance: random.Random) -> DieStyle:
    """Whoever changes the edge may or may not move the pips with it."""
    edge = chance.choice((8, 8, 9, 10, 10, 10, 10, 11, 13, 14, 15, 16, 17, 18))
    spacing = chance.choice(
        (4, 4 if edge > 9 else 3, round(edge / 3), edge * chance.uniform(0.24, 0.36))
    )
    return DieStyle(edge, spacing, OUTLINE)


def _lens(chance: random.Random, *, is_stock: bool) -> Viewpoint:
    if is_stock:
        pitch, distance = CRANE_PITCH + chance.gauss(0, 0.03), chance.gauss(153, 4)
        centre_y = chance.gauss(54, 4)
    else:
        pitch, distance = math.radians(chance.uniform(32, 88)), chance.uniform(105, 220)
        centre_y = chance.uniform(40, 80)
    x, z = chance.gauss(0, 15), chance.gauss(70, 14)
    return RoughLens(
        (x, distance * math.sin(pitch), z - distance * math.cos(pitch)),
        pitch,
        distance * chance.uniform(0.62 if is_stock else 0.7, 1.3),
        centre_y,
        chance,
        error_px=chance.uniform(0.03, 0.14),
    )


def _centres(count: int, edge: float, lens: Viewpoint, chance: random.Random) -> list[Vector]:
    """Anywhere in the tray that is in view, and often against another die."""
    centres: list[Vector] = []
    gap = edge + chance.choice((1, 2, 2, 2))
    for _ in range(8 * count):
        x, z = chance.uniform(-HALF_WIDTH, HALF_WIDTH), chance.uniform(15, FAR_Z)
        if centres and chance.random() < 0.25:
            ways = [chance.choice((-1, 1)) * chance.uniform(1, 1.2), chance.uniform(-1, 1)]
            chance.shuffle(ways)
            x, z = centres[-1][0] + gap * ways[0], centres[-1][2] + gap * ways[1]
        if (
            max(abs(x) - HALF_WIDTH, z - FAR_Z) < -edge / 2
            and all(max(abs(x - other[0]), abs(z - other[2])) >= gap for other in centres)
            and all(3 < at < 125 for at in lens.project((x, edge, z)))
        ):
            centres.append((x, edge / 2, z))
            if len(centres) == count:
                break
    return centres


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


def _malformed(chance: random.Random) -> Pips:
    """A face with a pip missing, added or moved, or with pips at random."""
    while True:
        pips = list(of_face(chance.choice((1, 2, 3, 4, 5, 5, 6, 6, 6))))
        free = [place for place in _GRID if place not in pips]
        kind = chance.random()
        if kind < 0.65:
            pips.pop(chance.randrange(len(pips)))
        if 0.4 < kind < 0.92:
            pips.append(chance.choice(free))
        if kind >= 0.92:
            pips = chance.sample(_GRID, chance.randint(0, 9))
        if {*pips} not in _WELL_FORMED:
            return tuple(pips)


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
    canvas = new_canvas(0)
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
