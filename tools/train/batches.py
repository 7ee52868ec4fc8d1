"""Endless batches of fresh examples for the two networks."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rig.camera.pictures import Picture
from rig.games.chyacht.virtual.drawing.raster import Point
from rig.games.chyacht.vision.networks import CELL_PX, NO_DIE, cut_patches
from tools.train import effects
from tools.train.scenes import Scene, other_screen, resting_throw

Batch = tuple[np.ndarray, ...]

CELLS = effects.SIDE // CELL_PX
NEAR_PX = 3.5  # A cell this near a top face's middle finds it.
FAR_PX = 5.5  # A cell or patch this far from all of them has no die.
FINDER_ERROR_PX = 0.45

_CELL_MIDDLES = (np.indices((CELLS, CELLS), np.float32)[::-1] + 0.5) * CELL_PX


def finder_batches(chance: random.Random, size: int) -> Iterator[Batch]:
    """Pictures; each cell's way to the nearest die; whether at rest; how many dice are held."""
    while True:
        scenes = [_finder_scene(chance) for _ in range(size)]
        yield (
            np.stack([scene.picture for scene in scenes]),
            np.stack([_ways_to_dice(scene.centres) for scene in scenes]),
            np.array([scene.at_rest for scene in scenes]),
            np.array([scene.held for scene in scenes]),
        )


def face_batches(chance: random.Random, size: int, pool: int = 16) -> Iterator[Batch]:
    """Patches and their faces, shuffled over a pool of batches so that throws are spread out."""
    while True:
        examples: list[tuple[Picture, int]] = []
        while len(examples) < size * pool:
            examples += _face_examples(chance)
        chance.shuffle(examples)
        for start in range(0, size * pool, size):
            patches, faces = zip(*examples[start : start + size], strict=True)
            yield np.stack(patches), np.array(faces)


def _finder_scene(chance: random.Random) -> Scene:
    kind = chance.random()
    count = chance.choice((1, 2, 3, 4, 5, 5, 5))
    scene = other_screen(chance) if kind < 0.15 else resting_throw(chance, count)
    if kind > 0.9:
        return Scene(effects.ruined(scene.picture, chance), at_rest=False)
    if chance.random() < 0.3:
        return scene
    photo = effects.photographed(scene.picture, chance, chance.random() * 1.2)
    return replace(
        scene, picture=effects.cornered(photo, chance) if chance.random() < 0.4 else photo
    )


def _ways_to_dice(centres: list[Point]) -> np.ndarray:
    ways = np.array(centres or [(-99, -99)], np.float32)[:, :, None, None] - _CELL_MIDDLES
    nearest = (ways**2).sum(axis=1).argmin(axis=0)
    return np.take_along_axis(ways, nearest[None, None], axis=0)[0]


def _face_examples(chance: random.Random) -> list[tuple[Picture, int]]:
    """Drawing is the dear part, so each throw is used twice."""
    scene = resting_throw(chance, chance.choices((1, 2, 3, 4, 5), (1, 1, 1, 3, 24))[0])
    photo = effects.photographed(scene.picture, chance, chance.triangular(0, 1.3, 0.6))
    other = scene.picture
    if chance.random() < 0.4:
        other = effects.photographed(scene.picture, chance, chance.uniform(0, 0.7))
    examples = []
    for picture in (photo, other):
        centres = [_near(centre, FINDER_ERROR_PX, chance) for centre in scene.centres]
        faces = list(scene.faces)
        miss = _near(chance.choice(scene.centres), chance.choice((7, 40)), chance)
        if chance.random() < 0.3 and all(math.dist(miss, at) > FAR_PX for at in scene.centres):
            centres.append(miss)
            faces.append(NO_DIE)
        examples += zip(cut_patches(picture, centres), faces, strict=True)
    return examples


def _near(centre: Point, error_px: float, chance: random.Random) -> Point:
    return chance.gauss(centre[0], error_px), chance.gauss(centre[1], error_px)
