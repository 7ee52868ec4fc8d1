"""Runs the networks on one picture: one finds the dice, and the others read each face."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.camera.capture import limit_opencv_threads
from rig.camera.pictures import Picture
from rig.protocol.screenshot import SIDE_PX
from rig.verdict import RigError

Scores = NDArray[np.float32]

CELL_PX = 4  # The finder answers once for each square of this side.
PATCH_PX = 24
WIDE_PATCH_PX = 36  # What is cut round a large die, and then shrunk.
LARGE_EDGE_PX = 15.5
# The face network's classes are these two and the faces between. The last only helps it to learn.
NO_DIE, MALFORMED = 0, 7

MODELS = Path(__file__).parent / "models"
LEAST_CELL_LOGIT = -2.0  # Generous, since the face network can still say that there is no die.
SAME_DIE_PX = 4.5
SAME_DIE_EDGES = 0.5
MOST_CANDIDATES = 12
PLAIN_ABOVE = 0.998  # A face that is less certain is also given to the network for stock dice.
STOCK_WEIGHT = 0.7  # That one is the keener on small dice, but too sure of styles it never saw.
STOCK_PATCH_CENTRE = (12, 10)

_one_at_a_time = threading.Lock()  # A cv2.dnn network holds its input, and boards share it.


class Place(NamedTuple):
    """The middle of a die's top face, and the length of its edge."""

    x: float
    y: float
    edge_px: float


@dataclass(frozen=True, eq=False)
class Sighting:
    """One die in one picture."""

    picture: Picture
    place: Place
    log_chances: Scores  # Of no die, then of each face, if the pips make a face.
    second_opinion: Scores  # To be added to the chances. It is zero where none was asked for.


@dataclass(frozen=True, eq=False)
class DiceFrame:
    picture: Picture
    at_rest: bool
    dice: list[Sighting] = field(default_factory=list)
    held: list[Place] = field(default_factory=list)  # The flat dice on the plate, wherever it is.
    dismissed: int = 0  # What the finder took for a die, and the face network did not.


def look_at(picture: Picture) -> DiceFrame:
    return _look_at(picture.tobytes())


@lru_cache(maxsize=32)  # A throw's earlier frames are read again with each later one.
def _look_at(pixels: bytes) -> DiceFrame:
    picture = np.frombuffer(pixels, np.uint8).reshape(SIDE_PX, SIDE_PX, 3)
    cells, at_rest = _run("finder", picture[None], ["cells", "at_rest"])
    if at_rest.item() < 0:
        return DiceFrame(picture, at_rest=False)
    thrown, held, geometry = cells[0, 0], cells[0, 1], cells[0, 2:]
    places = _places(thrown, geometry, LEAST_CELL_LOGIT)
    dice = _read_faces(picture, places) if places else []
    return DiceFrame(picture, True, dice, _places(held, geometry, 0), len(places) - len(dice))


def _read_faces(picture: Picture, places: list[Place]) -> list[Sighting]:
    (logits,) = _run("faces", cut_patches(picture, places), ["faces"])
    dice = [
        Sighting(picture, place, normalised(scores[:MALFORMED]), np.zeros(MALFORMED, np.float32))
        for place, scores in zip(places, logits, strict=True)
        if scores.argmax() != NO_DIE
    ]
    if doubtful := [die for die in dice if die.log_chances.max() < math.log(PLAIN_ABOVE)]:
        patches = cut_stock_patches(picture, [die.place for die in doubtful])
        for die, scores in zip(doubtful, _run("stock_faces", patches, ["faces"])[0], strict=True):
            die.second_opinion[:] = STOCK_WEIGHT * np.maximum(normalised(scores), -9)
    return dice


def cut_stock_patches(picture: Picture, places: Sequence[Place]) -> Picture:
    """The square round each place, as it is."""
    corners = np.round([place[:2] for place in places]).astype(int) - STOCK_PATCH_CENTRE
    return np.array([cut_square(picture, left, top, PATCH_PX) for left, top in corners])


def cut_square(picture: Picture, left: int, top: int, side: int) -> Picture:
    """Beyond the picture's edge it is black."""
    square = np.zeros((side, side, 3), np.uint8)
    part = picture[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
    square[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part
    return square


def patch_square(place: Place) -> tuple[int, int, int]:
    """Its left, top and side in the picture."""
    side = WIDE_PATCH_PX if place.edge_px > LARGE_EDGE_PX else PATCH_PX
    left, top = (round(at) - side // 2 for at in place[:2])
    return left, top, side


def cut_patches(picture: Picture, places: Sequence[Place]) -> Scores:
    """The square round each place, less the colour of its middle and at a standard contrast."""
    patches = np.empty((len(places), PATCH_PX, PATCH_PX, 3), np.float32)
    for patch, place in zip(patches, places, strict=True):
        part = cut_square(picture, *patch_square(place))
        patch[:] = cv2.resize(part, (PATCH_PX, PATCH_PX), interpolation=cv2.INTER_AREA)
        patch -= cv2.mean(patch[9:15, 9:15])[:3]
        patch /= cv2.norm(patch[6:18, 6:18]) / math.sqrt(12 * 12 * 3) + 10
    return patches


def normalised(logits: Scores) -> Scores:
    """Log chances that add up to certainty."""
    log_chances: Scores = logits - np.logaddexp.reduce(logits)
    return log_chances


def _places(logits: Scores, geometry: Scores, least_logit: float) -> list[Place]:
    """Each die, from the most confident cell that points at it."""
    rows, columns = np.nonzero(logits > least_logit)
    across, down, log_edges = geometry[:, rows, columns]
    xs, ys = (columns + 0.5) * CELL_PX + across, (rows + 0.5) * CELL_PX + down
    places: list[Place] = []
    for cell in np.argsort(-logits[rows, columns]):
        place = Place(float(xs[cell]), float(ys[cell]), math.exp(log_edges[cell]))
        if all(
            math.dist(place[:2], other[:2]) > max(SAME_DIE_PX, SAME_DIE_EDGES * other.edge_px)
            for other in places
        ):
            places.append(place)
    return places[:MOST_CANDIDATES]


def _run(name: str, pictures: Picture | Scores, outputs: list[str]) -> list[Scores]:
    with _one_at_a_time:
        network = _load(name)
        network.setInput(np.ascontiguousarray(pictures.transpose(0, 3, 1, 2), np.float32))
        return [np.array(answer, np.float32) for answer in network.forward(outputs)]


@cache
def _load(name: str) -> cv2.dnn.Net:
    path = MODELS / f"{name}.onnx"
    limit_opencv_threads()
    try:
        # From bytes, because OpenCV cannot open a path with accents on Windows.
        return cv2.dnn.readNetFromONNX(np.frombuffer(path.read_bytes(), np.uint8))
    except (OSError, cv2.error) as error:
        raise RigError(
            f"the dice reader's model {path} cannot be loaded", "install chyacht-rig again"
        ) from error
