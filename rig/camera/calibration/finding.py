"""Finds the panel in photos: a guess from features, refined on every pixel."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from rig.camera.calibration.aligning import COARSE, Alignment, Pair, align
from rig.camera.calibration.geometry import Array
from rig.camera.calibration.locating import (
    Features,
    guess_geometry,
    photo_features,
    picture_features,
)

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
