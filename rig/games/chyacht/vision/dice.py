"""Reads the faces of dice at rest, following each through the frames of a throw."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from rig.camera.pictures import Picture, enlarge
from rig.games.chyacht.vision.networks import DiceFrame, Sighting, look_at, normalised
from rig.protocol.screenshot import SIDE_PX
from rig.verdict import BadInput

DICE = 5
SURE_ABOVE = 0.99
MOST_STRAY_PX = 4.5  # How far a die may move between frames, beyond how all the dice moved.
MOST_DRIFT_PX = 16  # How far the crane may move them all.
STRONGEST_EVIDENCE = 9.0  # No one frame counts for more than odds of e to this power.


@dataclass(frozen=True)
class DieReading:
    x: float  # The middle of the top face, in the last frame that could be read.
    y: float
    face: int
    confidence: float
    sure: bool


@dataclass(frozen=True)
class DiceReading:
    """The thrown dice. Unless `sure`, the faces are only a best guess, and `why` says why."""

    dice: list[DieReading] = field(default_factory=list)
    why: str = ""
    miscounted: bool = False  # Every die is plain, but with those on the plate they are not five.

    @property
    def faces(self) -> list[int]:
        return sorted(die.face for die in self.dice)

    @property
    def sure(self) -> bool:
        return bool(self.dice) and not self.why


def read_dice(picture: Picture, *later_pictures: Picture) -> DiceReading:
    """Read 128x128 BGR pictures of one throw at rest, oldest first."""
    pictures = [_checked(each) for each in (picture, *later_pictures)]
    # A picture that is given twice is no more evidence than it was once.
    frames = [look_at(each) for each in {each.tobytes(): each for each in pictures}.values()]
    resting = [frame for frame in frames if frame.at_rest]
    if 2 * len(resting) <= len(frames):
        return DiceReading(why="this is not a sharp picture of the dice cam with the dice at rest")
    whole = [frame for frame in resting if DICE - len(frame.dice) in frame.held]
    if 2 * len(whole) <= len(frames):
        return _miscount([frame for frame in resting if frame not in whole], len(frames))
    tracks = _follow(whole)
    if tracks is None:
        return DiceReading(why="the dice are not in the same places in every picture")
    dice = [_weigh(track) for track in tracks]
    doubts = [f"the die at ({die.x:.0f}, {die.y:.0f})" for die in dice if not die.sure]
    return DiceReading(dice, f"the face is not clear on {' and '.join(doubts)}" if doubts else "")


def _checked(picture: object) -> Picture:
    wanted = f"a {SIDE_PX}x{SIDE_PX} BGR picture of uint8"
    if not isinstance(picture, np.ndarray):
        raise BadInput(f"read_dice takes {wanted}, not {type(picture).__name__}")
    if picture.shape != (SIDE_PX, SIDE_PX, 3) or picture.dtype != np.uint8:
        raise BadInput(
            f"read_dice takes {wanted}, not {picture.dtype} of shape {picture.shape};"
            " scale a screenshot down, or pass a photo through calibration.rectify"
        )
    return picture


def _miscount(frames: list[DiceFrame], given: int) -> DiceReading:
    last = frames[-1]
    dice = [_weigh([sighting]) for sighting in last.dice]
    agreeing = [f for f in frames if (len(f.dice), f.held) == (len(last.dice), last.held)]
    return DiceReading(
        dice,
        f"found {len(dice)} thrown and {last.held[0]} held, where there should be {DICE} dice",
        miscounted=len(agreeing) == given and all(die.sure for die in dice),
    )


def _follow(frames: list[DiceFrame]) -> list[list[Sighting]] | None:
    """Each die's sightings, from the left; None if the frames are not of one throw."""
    tracks = [[die] for die in sorted(frames[0].dice, key=lambda die: die.x)]
    for frame in frames[1:]:
        if len(frame.dice) != len(tracks):
            return None
        before = np.array([(track[-1].x, track[-1].y) for track in tracks])
        moves = np.array([(die.x, die.y) for die in frame.dice])[None] - before[:, None]
        drift = moves.mean(axis=(0, 1))
        strays = np.linalg.norm(moves - drift, axis=2).tolist()
        worst, order = min(
            (max(strays[track][die] for track, die in enumerate(order)), order)
            for order in itertools.permutations(range(len(tracks)))
        )
        if worst > MOST_STRAY_PX or math.hypot(*drift) > MOST_DRIFT_PX:
            return None
        for track, die in zip(tracks, order, strict=True):
            track.append(frame.dice[die])
    return tracks


def _weigh(track: list[Sighting]) -> DieReading:
    """Frames of one die err alike, so n of them count as the square root of n."""
    evidence = np.maximum([sighting.log_chances for sighting in track], -STRONGEST_EVIDENCE)
    chances = np.exp(normalised(evidence.sum(axis=0) / math.sqrt(len(track))))
    face = 1 + int(chances[1:].argmax())
    confidence = float(chances[face])
    disputed = evidence[:, face].min() <= -STRONGEST_EVIDENCE
    return DieReading(
        track[-1].x, track[-1].y, face, confidence, bool(confidence > SURE_ABOVE and not disputed)
    )


RING_RADIUS_PX = 8
SURE_BGR = (120, 255, 120)
UNSURE_BGR = (255, 80, 255)
WRONG_BGR = (0, 230, 255)  # Yellow, since red would be lost beside red dice and on red felt.
BLACK = (0, 0, 0)


def outline_dice(
    picture: Picture, reading: DiceReading, scale: int = 4, thrown: Sequence[int] | None = None
) -> Picture:
    """The picture enlarged, with each top face ringed and numbered; a doubtful one has a `?`.

    Given the faces that were thrown, a die that shows another is ringed boldly. Nothing on the
    screen says which die is which, so of several with a face too many each is only a candidate.
    """
    shown = Counter(reading.faces)
    surplus = shown - Counter(thrown) if thrown is not None and reading.sure else Counter()
    marked = enlarge(picture, scale)
    radius, size = RING_RADIUS_PX * scale, scale / 7
    for die in sorted(reading.dice, key=lambda die: surplus[die.face]):  # The wrong ones on top.
        colour, thickness = SURE_BGR if die.sure else UNSURE_BGR, 1
        label = f"{die.face}{'' if die.sure else '?'}"
        if surplus[die.face]:
            colour, thickness = WRONG_BGR, scale
            label += " wrong" if surplus[die.face] == shown[die.face] else " wrong?"
        x, y = round((die.x + 0.5) * scale), round((die.y + 0.5) * scale)
        cv2.circle(marked, (x, y), radius, colour, thickness, cv2.LINE_AA)
        (width, height), _ = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
        left = min(max(x - width // 2, 2), marked.shape[1] - width - 2)
        foot = y - radius - 1 - thickness
        cv2.rectangle(
            marked, (left - 2, foot - height - 2), (left + width + 2, foot + 2), BLACK, -1
        )
        cv2.putText(
            marked, label, (left, foot), cv2.FONT_HERSHEY_SIMPLEX, size, colour, 1, cv2.LINE_AA
        )
    return marked
