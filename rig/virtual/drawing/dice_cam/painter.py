"""Puts a frame of the dice cam together."""

import math
import random

import numpy as np

from rig.camera.screens.colours import (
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
from rig.protocol import Cam
from rig.virtual.drawing.banner import paint_banner
from rig.virtual.drawing.canvas import Canvas, Rect, fill, outline
from rig.virtual.drawing.dice_cam.die import Die, paint_dice
from rig.virtual.drawing.dice_cam.lens import THROW_LENS, Viewpoint, crane_lens
from rig.virtual.drawing.dice_cam.motion import plan_throw
from rig.virtual.drawing.dice_cam.tray import paint_tray
from rig.virtual.drawing.flat_dice import paint_plate
from rig.virtual.drawing.views import CamView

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
