"""Reads the faces of dice at rest, following each through the frames of a throw."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.camera.pictures import Picture, enlarge
from rig.games.chyacht.vision.networks import (
    SAME_DIE_PX,
    DiceFrame,
    Place,
    Scores,
    Sighting,
    look_at,
    normalised,
)
from rig.games.chyacht.vision.pips import Top
from rig.protocol.screenshot import SIDE_PX
from rig.verdict import BadInput

DICE = 5
SURE_ABOVE = 0.99
# Chances by the first face network alone, since the second knows only the stock dice.
LEAST_UNAIDED = 0.1  # The second, or the pixels, may settle a doubt, but not overturn a reading.
RIVAL_ABOVE = 0.02  # For another face, if the firmware is not to be blamed.
MOST_STRAY_PX = 4.5  # How far a die may move between frames, beyond how all the dice moved.
MOST_DRIFT_PX = 16  # How far the crane may move them all.
STRONGEST_EVIDENCE = 9.0  # No one frame counts for more than odds of e to this power.
SMALLEST_MALFORMED_PX = 10  # On a smaller die, the drawing of a side can hide a whole pip.
CROWDED_EDGES = 1.1  # Dice that are nearer than this may be drawn over each other.
FEWEST_FRAMES_TO_ACCUSE = 3  # Confetti can lie on a pip, but does not stay there.
BANNER_TOP_Y = 105
BORDER_PX = 16  # The crane centres the dice, so with one this near the border another may be out.


@dataclass(frozen=True)
class DieReading:
    x: float  # The middle of the top face, in the last frame that could be read.
    y: float
    face: int
    confidence: float
    sure: bool
    malformed: bool = False  # Its pips are plain in the frames, and are those of no face.
    edge_px: float = 12


@dataclass(frozen=True)
class DiceReading:
    """The thrown dice. Unless `sure`, the faces are only a best guess, and `why` says why."""

    dice: list[DieReading] = field(default_factory=list)
    why: str = ""
    miscounted: bool = False  # Every die is plain, but with those on the plate they are not five.
    tracks: list[list[Sighting]] = field(default_factory=list, repr=False, compare=False)

    def could_show(self, faces: Sequence[int]) -> bool:
        """Whether these faces too would draw the same pixels, as pips lost in an outline may."""
        choices = [
            {die.face, *_possible(track)}
            for die, track in zip(self.dice, self.tracks, strict=False)
        ]
        return any(sorted(choice) == sorted(faces) for choice in itertools.product(*choices))

    def has(self, die: DieReading) -> bool:
        """Whether this reading is as sure of the same face in the same place."""
        return die.sure and any(
            own.sure
            and own.face == die.face
            and math.hypot(own.x - die.x, own.y - die.y) < SAME_DIE_PX
            for own in self.dice
        )

    def ends_with(self, picture: Picture) -> bool:
        """Whether every die was followed as far as this picture, so that its place is there."""
        return bool(self.tracks) and np.array_equal(self.tracks[0][-1].picture, picture)

    @property
    def faces(self) -> list[int]:
        return sorted(die.face for die in self.dice)

    @property
    def sure(self) -> bool:
        return bool(self.dice) and not self.why


def read_dice(picture: Picture, *later_pictures: Picture, held: int | None = None) -> DiceReading:
    """Read 128x128 BGR pictures of one throw at rest, oldest first.

    `held` is the number of dice on the plate. Without it, they are counted in the pictures.
    """
    pictures = [_checked(each) for each in (picture, *later_pictures)]
    if held is not None and held not in range(DICE):
        raise BadInput(f"held is a number of dice from 0 to {DICE - 1}, not {held!r}")
    # A picture that is given twice is no more evidence than it was once.
    frames = [look_at(each) for each in {each.tobytes(): each for each in pictures}.values()]
    frames = [_without_banner(frame, _held(frame, held)) for frame in frames]
    resting = [frame for frame in frames if frame.at_rest]
    if 2 * len(resting) <= len(frames):
        return DiceReading(why="this is not a sharp picture of the dice cam with the dice at rest")
    whole = [each for each in resting if each.dice and len(each.dice) + _held(each, held) == DICE]
    if 2 * len(whole) <= len(frames):
        last = [frame for frame in resting if frame not in whole][-1]
        return DiceReading(
            [_weigh([sighting]) for sighting in last.dice],
            f"found {len(last.dice)} thrown and {_held(last, held)} held,"
            f" where there should be {DICE} dice",
            miscounted=held is not None and _is_miscounted(frames, DICE - held),
        )
    tracks = _follow(whole)
    if tracks is None:
        return DiceReading(why="the dice are not in the same places in every picture")
    dice = [_weigh(track) for track in tracks]
    dice = [replace(die, malformed=die.malformed and not _is_crowded(die, dice)) for die in dice]
    if malformed := [die for die in dice if die.malformed]:
        return DiceReading(dice, f"the pips make no face on {_named(malformed)}")
    doubts = [die for die in dice if not die.sure]
    return DiceReading(
        dice, f"the face is not clear on {_named(doubts)}" if doubts else "", tracks=tracks
    )


def count_held(picture: Picture) -> int | None:
    """The number of dice on the plate, or None if the picture does not tell."""
    frame = look_at(picture)
    frame = _without_banner(frame, len(frame.held))
    return len(frame.held) if frame.dice and len(frame.dice) + len(frame.held) == DICE else None


def _without_banner(frame: DiceFrame, held: int) -> DiceFrame:
    """A thick letter can look like a die. One that low counts only if the count needs it."""
    above = [die for die in frame.dice if die.place.y < BANNER_TOP_Y]
    return replace(frame, dice=above) if len(above) + held >= DICE else frame


def _held(frame: DiceFrame, told: int | None) -> int:
    return len(frame.held) if told is None else told


def _is_crowded(die: DieReading, dice: list[DieReading]) -> bool:
    gaps = (math.hypot(die.x - other.x, die.y - other.y) for other in dice if other is not die)
    return any(gap < CROWDED_EDGES * die.edge_px for gap in gaps)


def _named(dice: list[DieReading]) -> str:
    return " and ".join(f"the die at ({die.x:.0f}, {die.y:.0f})" for die in dice)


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


def _is_miscounted(frames: list[DiceFrame], thrown: int) -> bool:
    """Whether the count is the picture's fault, and cannot be the reader's."""
    tracks = _follow(frames) if len(frames) >= FEWEST_FRAMES_TO_ACCUSE and frames[0].dice else None
    if tracks is None or not all(_weigh(track).sure for track in tracks):
        return False
    if len(tracks) > thrown:  # What stays still as the crane moves is not in the tray.
        return all(math.dist(track[0].place[:2], track[-1].place[:2]) > 1 for track in tracks)
    return not any(frame.dismissed or _may_hide_a_die(frame) for frame in frames)


def _may_hide_a_die(frame: DiceFrame) -> bool:
    """Whether a die could be off the screen, or the dice's colour shows where none was found."""
    places = [die.place for die in frame.dice]
    if not all(BORDER_PX < at < SIDE_PX - BORDER_PX for place in places for at in place[:2]):
        return True
    tops = frame.picture[discs(places, 0.3)]
    colours, counts = np.unique(tops, axis=0, return_counts=True)
    if counts.max() < len(tops) / 3:  # A photo, in which colours are not exact.
        return True
    body = (frame.picture == colours[counts.argmax()]).all(axis=2)
    body &= ~discs(places, 1.4) & ~discs(frame.held, 0.9)
    solid = body[1:, 1:] & body[1:, :-1] & body[:-1, 1:] & body[:-1, :-1]
    patches, _, sizes, _ = cv2.connectedComponentsWithStats(solid.astype(np.uint8))
    return bool((sizes[1:patches, cv2.CC_STAT_AREA] > 2).any())  # Studs and confetti are smaller.


def discs(places: list[Place], radius_edges: float) -> NDArray[np.bool_]:
    mask = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    for x, y, edge_px in places:
        cv2.circle(mask, (round(x), round(y)), round(edge_px * radius_edges), 1, -1)
    return mask > 0


def _follow(frames: list[DiceFrame]) -> list[list[Sighting]] | None:
    """Each die's sightings, from the left; None if the frames are not of one throw."""
    tracks = [[die] for die in sorted(frames[0].dice, key=lambda die: die.place.x)]
    for frame in frames[1:]:
        if len(frame.dice) != len(tracks):
            return None
        before = np.array([track[-1].place[:2] for track in tracks])
        moves = np.array([die.place[:2] for die in frame.dice])[None] - before[:, None]
        drift = moves.mean(axis=(0, 1))
        strays = np.linalg.norm(moves - drift, axis=2)
        order = strays.argmin(axis=1).tolist()
        if (
            len(set(order)) < len(order)
            or strays.min(axis=1).max() > MOST_STRAY_PX
            or math.hypot(*drift) > MOST_DRIFT_PX
        ):
            return None
        for track, die in zip(tracks, order, strict=True):
            track.append(frame.dice[die])
    return tracks


def _weigh(track: list[Sighting]) -> DieReading:
    """The networks propose a face, and a screenshot's exact pixels may refute or settle it."""
    unaided = _unaided(track)
    evidence = np.array([normalised(each.log_chances + each.second_opinion) for each in track])
    chances = _pooled(evidence)
    face = 1 + int(chances[1:].argmax())
    disputed = evidence[:, face].min() <= -STRONGEST_EVIDENCE
    sure = bool(chances[face] > SURE_ABOVE and unaided[face] > LEAST_UNAIDED and not disputed)
    x, y, edge_px = track[-1].place
    die = DieReading(x, y, face, float(chances[face]), sure, edge_px=edge_px)
    if sure and _top(track[-1]).could_be(face):  # Fitting is dear, and one frame is often enough.
        return die
    fitted = sum(bool(_top(each).faces) for each in track)
    odd = sum(_top(each).is_malformed for each in track)
    is_large = edge_px >= SMALLEST_MALFORMED_PX
    if odd >= max(FEWEST_FRAMES_TO_ACCUSE, len(track) * 0.6, 4 * fitted):
        return replace(die, sure=False, malformed=is_large)
    if is_large and odd > max(fitted, len(track) / 3):
        return replace(die, sure=False)
    drawable = _drawable(track)
    if fitted > 1 and len(drawable) == 1 and unaided[only := min(drawable)] > LEAST_UNAIDED:
        return replace(die, face=only, confidence=max(die.confidence, SURE_ABOVE), sure=True)
    return replace(die, sure=sure and (face in drawable or not fitted))


def _possible(track: list[Sighting]) -> set[int]:
    return _drawable(track) | set(np.flatnonzero(_unaided(track) > RIVAL_ABOVE).tolist())


def _unaided(track: list[Sighting]) -> Scores:
    return _pooled(np.array([each.log_chances for each in track]))


def _drawable(track: list[Sighting]) -> set[int]:
    """The faces that fit at least half of the frames that any face fits."""
    fitted = [_top(each).faces for each in track if _top(each).faces]
    counts = Counter(face for faces in fitted for face in faces)
    return {face for face, count in counts.items() if 2 * count >= len(fitted)}


@lru_cache(maxsize=128)
def _top(sighting: Sighting) -> Top:
    return Top(sighting.picture, sighting.place)


def _pooled(log_chances: Scores) -> Scores:
    """Frames of one die err alike, so n of them count as the square root of n."""
    evidence = np.maximum(log_chances, -STRONGEST_EVIDENCE).sum(axis=0)
    return np.exp(normalised(evidence / math.sqrt(len(log_chances))))


RING_RADIUS_EDGES = 2 / 3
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
    size = scale / 7
    for die in sorted(reading.dice, key=lambda die: surplus[die.face]):  # The wrong ones on top.
        colour, thickness = SURE_BGR if die.sure else UNSURE_BGR, 1
        label = f"{die.face}{'' if die.sure else '?'}"
        if surplus[die.face]:
            colour, thickness = WRONG_BGR, scale
            label += " wrong" if surplus[die.face] == shown[die.face] else " wrong?"
        if die.malformed:
            colour, thickness, label = WRONG_BGR, scale, "no face"
        radius = round(RING_RADIUS_EDGES * die.edge_px * scale)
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
