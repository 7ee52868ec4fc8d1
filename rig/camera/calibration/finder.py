"""Finds the panel in photos: a guess from features, refined on every pixel."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from rig.camera.calibration.alignment import COARSE, Alignment, Pair, align
from rig.camera.calibration.geometry import MIDDLE, SIDE, Array, Geometry, blur

PICTURE_ZOOM = 2
MAX_PHOTO_FEATURES = 2500
MAX_PICTURE_FEATURES = 350
MATCHES_A_FEATURE = 2  # A card repeats itself, so the nearest match is often the wrong row.
MIN_VOTES = 6
GUESSES = 3


@dataclass(frozen=True)
class Features:
    """Places are complex numbers, and so are poses: a feature's size and angle in one."""

    places: Array
    poses: Array
    descriptors: Array


def photo_features(photo: Array, height_px: int) -> Features:
    """The features of a photo that is first scaled so that its short side has this length."""
    zoom = height_px / min(photo.shape[:2])
    small = cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return _features(_grey(small), zoom, MAX_PHOTO_FEATURES)


def picture_features(picture: Array) -> Features:
    large = _grey(picture).repeat(PICTURE_ZOOM, axis=0).repeat(PICTURE_ZOOM, axis=1)
    return _features(blur(large, 0.7), PICTURE_ZOOM, MAX_PICTURE_FEATURES)


def guess_geometry(
    pairs: Sequence[tuple[Features, Features]], frame_px: tuple[int, int]
) -> Iterator[Geometry]:
    """Likely places of the panel, best first, given the features of (photo, picture) pairs."""
    on_panel, in_frame, turns = np.concatenate([_matches(*pair) for pair in pairs], axis=1)
    agreeing = _agreement(on_panel, in_frame, turns)
    for _ in range(GUESSES):
        votes = agreeing.sum(axis=1)
        if not votes.size or votes.max() < MIN_VOTES:
            return
        voters = agreeing[votes.argmax()].copy()
        homography, used = _grow(_points(on_panel), _points(in_frame), voters)
        if homography is not None:
            yield Geometry.from_homography(homography, frame_px)
        agreeing[used | voters] = agreeing[:, used] = False


def _grey(image: Array) -> Array:
    """Part brightest channel, because red dice on green felt are alike in plain grey."""
    blue, green, red = cv2.split(image)
    brightest = cv2.max(cv2.max(blue, green), red)
    grey = cv2.addWeighted(brightest, 0.5, cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), 0.5, 0)
    return cv2.convertScaleAbs(grey, alpha=255 / max(int(grey.max()), 32))


def _features(grey: Array, zoom: float, limit: int) -> Features:
    detector = cv2.SIFT.create(nfeatures=limit, contrastThreshold=0.03)
    found, descriptors = detector.detectAndCompute(grey, None)
    if not found:
        return Features(np.empty(0, complex), np.empty(0, complex), np.empty((0, 128), np.float32))
    places = (np.array([complex(*point.pt) for point in found]) + 0.25 + 0.25j) / zoom - 0.5 - 0.5j
    poses = np.array([point.size * np.exp(1j * np.radians(point.angle)) for point in found]) / zoom
    return Features(places, poses, np.sqrt(descriptors / descriptors.sum(axis=1, keepdims=True)))


def _matches(photo: Features, picture: Features) -> Array:
    """Three rows: the place on the panel, the place in the frame, and the turn and zoom between."""
    if len(photo.places) <= MATCHES_A_FEATURE:
        return np.empty((3, 0), complex)
    likeness = picture.descriptors @ photo.descriptors.T
    theirs = np.argpartition(-likeness, MATCHES_A_FEATURE, axis=1)[:, :MATCHES_A_FEATURE].ravel()
    ours = np.arange(len(picture.places)).repeat(MATCHES_A_FEATURE)
    turns = photo.poses[theirs] / picture.poses[ours]
    plausible = np.abs(turns) > 0.7  # A smaller panel than that could not be read.
    return np.array([picture.places[ours], photo.places[theirs], turns])[:, plausible]


def _agreement(on_panel: Array, in_frame: Array, turns: Array) -> Array:
    """Each match alone implies a pose of the panel. Row n says which matches agree with match n."""
    on_panel, in_frame, turns = (each.astype(np.complex64) for each in (on_panel, in_frame, turns))
    agreeing = np.abs(turns - turns[:, None]) < 0.35 * np.abs(turns)[:, None]
    rows, columns = np.nonzero(agreeing)  # Few turn alike, and only those need their places tried.
    apart = on_panel[columns] - on_panel[rows]
    miss = np.abs((in_frame[columns] - in_frame[rows]) / turns[rows] - apart)
    agreeing[rows, columns] = miss < 2 + 0.22 * np.abs(apart)
    return np.asarray(agreeing)


def _grow(on_panel: Array, in_frame: Array, voters: Array) -> tuple[Array | None, Array]:
    """Fit the voters, then every match near that fit. Perspective needs them widely spread."""
    similarity, _ = cv2.estimateAffinePartial2D(
        on_panel[voters], in_frame[voters], ransacReprojThreshold=_reach(in_frame[voters])
    )
    scale = 0 if similarity is None else np.hypot(*similarity[0, :2])
    if scale < 0.7:
        return None, voters
    homography, used = np.vstack([similarity, (0, 0, 1)]), voters
    for reach in (6, 4, 3, 2):
        expected = cv2.perspectiveTransform(on_panel[None], homography)[0]
        used = np.linalg.norm(expected - in_frame, axis=1) < reach * scale
        homography = _fit_homography(on_panel[used], in_frame[used], homography)
    return homography, used


def _reach(in_frame: Array) -> float:
    return 3 + 0.12 * float(in_frame.std(axis=0).max())


def _fit_homography(on_panel: Array, in_frame: Array, guess: Array) -> Array:
    """Least squares, held near the guess by its corners, which count for little."""
    anchors = MIDDLE + SIDE / 2 * np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])
    back = cv2.perspectiveTransform(np.vstack([anchors, in_frame])[None], np.linalg.inv(guess))[0]
    back[:4] = anchors
    source, target = (np.vstack([anchors, on_panel]) - MIDDLE) / SIDE, (back - MIDDLE) / SIDE
    ones = np.column_stack([source, np.ones(len(source))])
    rows = np.vstack(
        [
            np.hstack([ones, 0 * ones, -target[:, :1] * source]),
            np.hstack([0 * ones, ones, -target[:, 1:] * source]),
        ]
    )
    weights = np.tile(np.r_[np.full(4, 0.2), np.ones(len(on_panel))], 2)
    terms = np.linalg.lstsq(rows * weights[:, None], target.T.ravel() * weights, rcond=None)[0]
    from_unit = np.array([[SIDE, 0, MIDDLE], [0, SIDE, MIDDLE], [0, 0, 1]])
    step = from_unit @ np.append(terms, 1).reshape(3, 3) @ np.linalg.inv(from_unit)
    return np.asarray(guess @ step)


def _points(places: Array) -> Array:
    return np.column_stack([places.real, places.imag])


SEARCH_HEIGHTS_PX = (360, 720)  # The second is slower, and for a panel that is small in the frame.
LIKELY = 0.6
CERTAIN = 0.88


class Finder:
    """Keeps the photos' features, so that several sets of pictures can be tried cheaply."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._pairs = pairs
        self._features = cache(self._features_at)

    def find(
        self, disguise: Callable[[Array], Array] = lambda picture: picture
    ) -> Alignment | None:
        """The panel's place, if it shows the pictures after `disguise` has changed them."""
        best = None
        for found in self._candidates([(photo, disguise(shown)) for photo, shown in self._pairs]):
            if found.likeness > (best.likeness if best else LIKELY):
                best = found
            if found.likeness > CERTAIN:
                break
        return best

    def _candidates(self, pairs: Sequence[Pair]) -> Iterator[Alignment]:
        height, width = pairs[0][0].shape[:2]
        pictures = [picture_features(picture) for _, picture in pairs]
        for search_px in sorted({min(each, height, width) for each in SEARCH_HEIGHTS_PX}):
            features = list(zip(self._features(search_px), pictures, strict=True))
            for guess in guess_geometry(features, (width, height)):
                found = align(pairs, guess, COARSE[:4])
                if found.likeness > LIKELY:
                    yield align(pairs, found.geometry, COARSE[4:])

    def _features_at(self, height_px: int) -> list[Features]:
        return [photo_features(photo, height_px) for photo, _ in self._pairs]
