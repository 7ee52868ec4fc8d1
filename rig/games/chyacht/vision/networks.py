"""Runs the two networks on one picture: the first finds the dice, the second reads each face."""

import math
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.camera.pictures import Picture
from rig.verdict import RigError

CELL_PX = 4  # The finder answers once for each square of this side.
PATCH_PX = 24
PATCH_CENTRE = (12, 10)  # Where the middle of the top face lies in a patch.
NO_DIE = 0  # The face network's first class; the others are the faces.


def cut_patches(picture: Picture, centres: list[tuple[float, float]]) -> Picture:
    """The square round each centre, stacked. Beyond the picture's edge it is black."""
    patches = np.zeros((len(centres), PATCH_PX, PATCH_PX, 3), np.uint8)
    for patch, (x, y) in zip(patches, centres, strict=True):
        left, top = round(x) - PATCH_CENTRE[0], round(y) - PATCH_CENTRE[1]
        part = picture[max(top, 0) : max(top + PATCH_PX, 0), max(left, 0) : max(left + PATCH_PX, 0)]
        patch[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part
    return patches


Scores = NDArray[np.float32]

MODELS = Path(__file__).parent / "models"
LEAST_CELL_LOGIT = -1.0  # Generous, since the face network can still say that there is no die.
SAME_DIE_PX = 6.0  # Two top faces are never nearer than about 9.
MOST_CANDIDATES = 12
LOWEST_DIE_Y = 105  # The crane keeps the dice above the banner.
LEAST_HELD_CHANCE = 0.03

_one_at_a_time = threading.Lock()  # A cv2.dnn network holds its input, and boards share it.


@dataclass(frozen=True, eq=False)
class Sighting:
    """One die in one picture."""

    x: float
    y: float
    log_chances: Scores  # Of no die, then of each face.


@dataclass(frozen=True, eq=False)
class DiceFrame:
    at_rest: bool
    held: list[int]  # How many dice the plate may hold, likeliest first: a photo can crop it.
    dice: list[Sighting]


def look_at(picture: Picture) -> DiceFrame:
    cells, at_rest, held = _run("finder", picture[None], ["cells", "at_rest", "held"])
    if at_rest.item() < 0:
        return DiceFrame(at_rest=False, held=[], dice=[])
    centres = _centres(cells[0])
    dice = []
    if centres:
        (logits,) = _run("faces", cut_patches(picture, centres), ["faces"])
        dice = [
            Sighting(x, y, normalised(scores))
            for (x, y), scores in zip(centres, logits, strict=True)
            if scores.argmax() != NO_DIE
        ]
    chances = np.exp(normalised(held[0]))
    counts = [int(count) for count in np.argsort(-chances) if chances[count] > LEAST_HELD_CHANCE]
    return DiceFrame(at_rest=True, held=counts, dice=dice)


def normalised(logits: Scores) -> Scores:
    """Log chances that add up to certainty."""
    log_chances: Scores = logits - np.logaddexp.reduce(logits)
    return log_chances


def _centres(cells: Scores) -> list[tuple[float, float]]:
    """The middle of each top face, from the most confident cell that points at it."""
    rows, columns = np.nonzero(cells[0] > LEAST_CELL_LOGIT)
    logits, across, down = cells[:, rows, columns]
    xs, ys = (columns + 0.5) * CELL_PX + across, (rows + 0.5) * CELL_PX + down
    centres: list[tuple[float, float]] = []
    for cell in np.argsort(-logits):
        centre = float(xs[cell]), float(ys[cell])
        new = all(math.dist(centre, other) > SAME_DIE_PX for other in centres)
        if new and centre[1] < LOWEST_DIE_Y:
            centres.append(centre)
    return centres[:MOST_CANDIDATES]


def _run(name: str, pictures: Picture, outputs: list[str]) -> list[Scores]:
    with _one_at_a_time:
        network = _load(name)
        network.setInput(np.ascontiguousarray(pictures.transpose(0, 3, 1, 2), np.float32))
        return [np.array(answer, np.float32) for answer in network.forward(outputs)]


@cache
def _load(name: str) -> cv2.dnn.Net:
    path = MODELS / f"{name}.onnx"
    try:
        # From bytes, because OpenCV cannot open a path with accents on Windows.
        return cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))
    except (OSError, cv2.error) as error:
        raise RigError(
            f"the dice reader's model {path} cannot be loaded", "install chyacht-rig again"
        ) from error
