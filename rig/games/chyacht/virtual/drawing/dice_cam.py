"""Where the dice are as they are shaken, tumble and rest, and a frame of the dice cam.

The paths are drawn backward from the resting places, so a tumble of any length lands flat.
"""

import math
import random
from dataclasses import dataclass, replace

import numpy as np

from rig.games.chyacht.virtual.drawing.canvas import Canvas, Rect, fill, outline, paint_banner
from rig.games.chyacht.virtual.drawing.die import HALF_EDGE, Axes, Die, cross, paint_dice, turned
from rig.games.chyacht.virtual.drawing.layout import (
    BLUE,
    CYAN,
    GOLD,
    INK,
    LIGHT_FELT,
    RED,
    WHITE,
    DieColours,
    die_colours,
)
from rig.games.chyacht.virtual.drawing.raster import (
    THROW_LENS,
    Vector,
    Viewpoint,
    between,
    crane_lens,
)
from rig.games.chyacht.virtual.drawing.table import paint_plate
from rig.games.chyacht.virtual.drawing.tray import FAR_Z, paint_tray
from rig.games.chyacht.virtual.views import CamView
from rig.games.chyacht.wire import Cam

LEAST_GAP = 14
MOST_X = 59
NEAREST_Z, FARTHEST_Z = 27, 112
LATEST_REPAINT_STEP = 45
UNPAINTED = (1, 2, 3)

_IN_HAND: tuple[Vector, ...] = (
    (0, 22, -12),
    (-17, 22, -12),
    (17, 22, -12),
    (-9, 40, -8),
    (9, 40, -8),
)


@dataclass(frozen=True)
class Trajectory:
    """One tumble. Nothing in it depends on the faces but the numbers painted on the dice."""

    resting: list[Die]
    spins: list[Vector]
    steps: int
    power: float

    @property
    def wall_step(self) -> int:
        return min(LATEST_REPAINT_STEP, round(self.steps * (0.4 - 0.2 * self.power)))

    def shaken(self, tick: int) -> list[Die]:
        dice = []
        for index, (die, spin) in enumerate(zip(self.resting, self.spins, strict=True)):
            x, y, z = _IN_HAND[index]
            centre = (x + 2 * math.sin(tick * 0.9 + index), y + 3 * math.sin(tick * 1.3 - index), z)
            dice.append(Die(centre, turned(die.axes, spin, tick * 0.3), UNPAINTED))
        return dice

    def tumbling(self, step: int) -> list[Die]:
        return [self._tumbling(index, step) for index in range(len(self.resting))]

    def _tumbling(self, index: int, step: int) -> Die:
        die = self.resting[index]
        wall: Vector = (die.centre[0] * 0.6, 16 + 4 * index, FAR_Z - HALF_EDGE)
        left = max(0, 1 - step / max(self.steps, 1))
        axes = turned(die.axes, self.spins[index], left**1.5 * self.steps * 0.3)
        if step < self.wall_step:
            share = step / self.wall_step
            x, y, z = between(_IN_HAND[index], wall, share)
            return Die((x, y + 12 * math.sin(share * math.pi), z), axes, UNPAINTED)
        to_go = left * self.steps / max(self.steps - self.wall_step, 1)
        x, y, z = between(die.centre, wall, to_go**2)
        bounce = abs(math.cos((1 - to_go) * math.pi * 3.5))
        return replace(
            die, centre=(x, HALF_EDGE + (y - HALF_EDGE) * bounce + 3 * left, z), axes=axes
        )


def plan_throw(faces: tuple[int, ...], seed: int, steps: int, power: float) -> Trajectory:
    chance = random.Random(seed)
    centres = scatter(len(faces), chance)
    resting = [rest(face, centre, chance) for face, centre in zip(faces, centres, strict=True)]
    headings = [chance.uniform(-1, 1) for _ in faces]
    spins = [(math.cos(heading), 0.0, math.sin(heading)) for heading in headings]
    return Trajectory(resting, spins, steps, power)


def scatter(count: int, chance: random.Random, width: float = 1, depth: float = 1) -> list[Vector]:
    """Resting places, spread like the firmware's when the width and depth are 1."""
    middle_z = chance.gauss(77, 7)
    centres: list[Vector] = []
    while len(centres) < count:
        lane = len(centres) - (count - 1) / 2
        x = chance.gauss(lane * min(26, 80 / count), 9) * width
        z = middle_z + chance.gauss(0, 15) * depth
        apart = all(max(abs(x - other[0]), abs(z - other[2])) >= LEAST_GAP for other in centres)
        if apart and abs(x) <= MOST_X and NEAREST_Z <= z <= FARTHEST_Z:
            centres.append((x, HALF_EDGE, z))
        else:
            width += (1 - width) / 50  # A squeezed or stretched row may have no room left.
    chance.shuffle(centres)
    return centres


def rest(face: int, centre: Vector, chance: random.Random) -> Die:
    """A die lying flat with this face up, at any yaw and with any numbers round its sides."""
    yaw = chance.uniform(0, math.tau)
    up_axis, sign = chance.randrange(3), chance.choice((1, -1))
    pairs = [low for low in (1, 2, 3) if face not in (low, 7 - low)]
    if chance.random() < 0.5:
        pairs.reverse()
    sides = [low if chance.random() < 0.5 else 7 - low for low in pairs]
    upright: Vector = (0, sign, 0)
    forward: Vector = (math.sin(yaw), 0, math.cos(yaw))
    axes = [upright, forward, cross(upright, forward)]
    numbers = [face if sign > 0 else 7 - face, *sides]
    first, second, third = ((axis - up_axis) % 3 for axis in range(3))
    turned_axes: Axes = (axes[first], axes[second], axes[third])
    return Die(centre, turned_axes, (numbers[first], numbers[second], numbers[third]))


BANNER_Y = 112
CONFETTI_DASHES = 36
CONFETTI_COLOURS = (RED, GOLD, LIGHT_FELT, CYAN, BLUE, WHITE)
WIPE_IN_TICKS, WIPE_OUT_TICKS = 9, 6
FINAL_REST_TICK = 75
POWER_METER = Rect(119, 46, 7, 57)


def paint_cam(canvas: Canvas, view: CamView, felt: int, clock: int) -> None:
    """Paint the whole canvas. The picture depends on nothing but the arguments."""
    colours = die_colours(view.seat, felt)
    paint_scene(canvas, *_staging(view), colours)
    paint_plate(canvas, view.roll_number, view.held, colours)
    if view.phase == Cam.COMING_IN:
        canvas[len(canvas) * (view.phase_tick + 1) // WIPE_IN_TICKS :] = INK
    elif view.phase == Cam.SHAKING:
        _paint_power_meter(canvas, view.power)
    elif view.phase == Cam.AT_REST and view.banner:
        paint_banner(canvas, view.banner, BANNER_Y, clock)
        if view.banner == "YACHT!":
            paint_confetti(canvas, view.tumble_seed, view.phase_tick)
    elif view.phase == Cam.GOING_OUT:
        canvas[: len(canvas) * view.phase_tick // WIPE_OUT_TICKS] = INK


def paint_scene(canvas: Canvas, dice: list[Die], lens: Viewpoint, colours: DieColours) -> None:
    pixels = bytearray(canvas.size)
    paint_tray(pixels, lens)
    paint_dice(pixels, dice, lens, colours)
    canvas[:] = np.frombuffer(pixels, np.uint8).reshape(canvas.shape)


def paint_confetti(canvas: Canvas, seed: int, age: int) -> None:
    """Dashes that fly up from behind the banner and fall back over the dice."""
    chance = random.Random(seed)
    for dash in range(CONFETTI_DASHES):
        sideways, upward = chance.uniform(-45, 45), chance.uniform(2.2, 4.6)
        x = 64 + sideways * (1 - math.exp(-age / 14))
        y = 104 - upward * age + 0.05 * age * age
        width, height = (2, 1) if (age // 4 + dash) % 2 else (1, 2)
        colour = CONFETTI_COLOURS[dash % len(CONFETTI_COLOURS)]
        fill(canvas, Rect(round(x), round(y), width, height), colour)


def _staging(view: CamView) -> tuple[list[Die], Viewpoint]:
    if not view.thrown:
        return [], THROW_LENS
    throw = plan_throw(view.thrown, view.tumble_seed, view.tumble_steps, view.power)
    if view.phase in (Cam.COMING_IN, Cam.SHAKING):
        return throw.shaken(view.phase_tick), THROW_LENS
    if view.phase == Cam.TUMBLING:
        return throw.tumbling(view.phase_tick), THROW_LENS
    rest_tick = view.phase_tick if view.phase == Cam.AT_REST else FINAL_REST_TICK
    return throw.resting, crane_lens([die.centre for die in throw.resting], rest_tick)


def _paint_power_meter(canvas: Canvas, power: float) -> None:
    fill(canvas, POWER_METER, INK, radius=2)
    outline(canvas, POWER_METER, GOLD, radius=2)
    x, y, width, height = POWER_METER.grown(-2)
    level = round(height * power)
    fill(canvas, Rect(x, y + height - level, width, level), RED if power == 1 else LIGHT_FELT)
