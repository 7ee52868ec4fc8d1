"""Endless batches of fresh examples for the two networks."""

import math
import random
from collections.abc import Callable, Iterator

import numpy as np

from rig.games.chyacht.virtual.drawing.layout import CYAN, GOLD, RAINBOW
from rig.games.chyacht.vision.networks import (
    CELL_PX,
    MALFORMED,
    NO_DIE,
    PATCH_PX,
    Place,
    cut_patches,
    patch_square,
)
from tools.train import effects
from tools.train.palettes import coloured
from tools.train.scenes import Scene, other_screen, resting_throw

Batch = tuple[np.ndarray, ...]
Examples = list[tuple[np.ndarray | int, ...]]

CELLS = effects.SIDE // CELL_PX
NEAR_PX = 3.2  # A cell this near a top face's middle finds it.
FAR_PX = 4.5  # A cell or patch this far from all of them has no die, unless they are large.
FINDER_ERROR_PX = 0.5
MALFORMED_SHARE = 0.3
POOL = 24  # Batches are shuffled together, so that the uses of one drawing are spread out.

_CELL_MIDDLES = (np.indices((CELLS, CELLS), np.float32)[::-1] + 0.5) * CELL_PX


def batches(
    make: Callable[[random.Random], Examples], chance: random.Random, size: int
) -> Iterator[Batch]:
    while True:
        examples: Examples = []
        while len(examples) < size * POOL:
            examples += make(chance)
        chance.shuffle(examples)
        for start in range(0, size * POOL, size):
            yield tuple(map(np.array, zip(*examples[start : start + size], strict=True)))


def finder_examples(chance: random.Random) -> Examples:
    """Pictures, the die nearest to each cell, and whether the cam is at rest."""
    if chance.random() < 0.1:
        scene = other_screen(chance)
    else:
        scene = resting_throw(chance, chance.choice((1, 1, 2, 3, 5, 5, 5, 8, 10, 12)), 0.05)
    nearest = _nearest_dice(scene)
    examples: Examples = [
        (coloured(scene.canvas, chance, is_stock=scene.is_stock), nearest, scene.at_rest)
    ]
    picture = coloured(scene.canvas, chance, is_stock=scene.is_stock)
    if chance.random() < 0.15:
        return [*examples, (effects.ruined(picture, chance), nearest, False)]
    photo = effects.photographed(picture, chance, chance.random() * 1.2)
    if chance.random() < 0.2:
        photo = effects.cornered(photo, chance)
    return [*examples, (photo, nearest, scene.at_rest)]


def _nearest_dice(scene: Scene) -> np.ndarray:
    """For each cell: whether that die is thrown, whether held, the way to it and its log edge."""
    rows = [(1, 0, x, y, math.log(edge)) for x, y, edge in scene.places]
    rows += [(0, 1, x, y, math.log(edge)) for x, y, edge in scene.held]
    dice = np.array(rows or [(0, 0, -99, -99, 0)], np.float32)
    distances = ((dice[:, 2:4, None, None] - _CELL_MIDDLES) ** 2).sum(axis=1)
    nearest = dice[distances.argmin(axis=0)].transpose(2, 0, 1)
    nearest[2:4] -= _CELL_MIDDLES
    return nearest


def face_examples(chance: random.Random) -> Examples:
    """Patches, their faces, and where their corners and pips are."""
    scene = resting_throw(chance, chance.randint(8, 20), MALFORMED_SHARE)
    examples: Examples = []
    for is_photo in (True, False) if chance.random() < 0.6 else (False,):
        picture = coloured(scene.canvas, chance, is_stock=scene.is_stock)
        if is_photo:
            severity = chance.triangular(0, 1.3 if scene.is_stock else 1, 0.5)
            picture = effects.photographed(picture, chance, severity)
        dice = [
            (_near(place, FINDER_ERROR_PX, chance), face, marks)
            for place, face, marks in zip(scene.places, scene.faces, scene.marks, strict=True)
            if not (is_photo and face == MALFORMED)  # Only a screenshot can prove that.
        ]
        miss = _miss(scene, chance)
        if all(math.dist(miss[:2], at[:2]) > max(FAR_PX, at.edge_px / 2) for at in scene.places):
            dice.append((miss, NO_DIE, np.full((13, 2), -99, np.float32)))
        patches = cut_patches(picture, [place for place, _, _ in dice])
        for patch, (place, face, marks) in zip(patches, dice, strict=True):
            left, top, side = patch_square(place)
            examples.append((patch, face, (marks - np.float32([left, top])) * (PATCH_PX / side)))
    return examples


def _miss(scene: Scene, chance: random.Random) -> Place:
    """Where the finder might see a die: in lettering, on the plate or beside a real one."""
    lettering = np.argwhere(np.isin(scene.canvas[102:122], (GOLD, CYAN, RAINBOW)))
    if len(lettering) > 100 and chance.random() < 0.8:
        row, column = chance.choice(lettering)
        return Place(column, 102 + row, chance.uniform(8, 18))
    start = chance.choice([*scene.places, *scene.held, Place(64, 20, 12)])
    return _near(start, chance.choice((1, 7, 7, 7, 40)), chance)


def _near(place: Place, error_px: float, chance: random.Random) -> Place:
    x, y, edge_px = place
    return Place(chance.gauss(x, error_px), chance.gauss(y, error_px), chance.gauss(edge_px, 1))
