"""How the panel's colours reach the camera: gamma, colour mixing, uneven light and glare."""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.calibration.geometry import PANEL, Array, blur, shrink

BLOCKS = 32  # Light is fitted to so many blocks each way, where the lens's blur no longer counts.
SATURATED = 252


@functools.lru_cache(maxsize=16)
def _light_table(gamma: float) -> Array:
    return ((np.arange(256) / 255) ** gamma).astype(np.float32)


def to_light(levels: Array, gamma: float) -> Array:
    """Levels of 255 to amounts of light from 0 to 1, which add and blur as real light does."""
    return cv2.LUT(levels, _light_table(gamma))


def to_levels(light: Array, gamma: float) -> Array:
    return np.asarray(255 * np.maximum(light, 1e-6) ** (1 / gamma))


def to_blocks(panel: Array) -> Array:
    return shrink(blur(panel, 1.5), BLOCKS)


@dataclass(frozen=True, eq=False)
class Light:
    """What the camera receives is `gain` x `mixing` x what the panel emits, plus `glare`."""

    camera_gamma: float
    panel_gamma: float
    mixing: Array  # 3x3
    gain: Array  # For each channel of each pixel of the panel and its margin, as is `glare`.
    glare: Array

    def predict(self, picture: Array) -> Array:
        """The light that the camera should receive from each pixel of the panel."""
        mixed = cv2.transform(to_light(picture, self.panel_gamma), self.mixing)
        return np.asarray(mixed * self.gain[PANEL] + self.glare[PANEL])

    def undo(self, received: Array, exposure: Array) -> Array:
        """What the panel emitted, from light at two samples a panel pixel each way."""
        gain, glare = self._doubled
        evened = (cv2.transform(received, np.diag(1 / exposure)) - glare) / gain
        return cv2.transform(evened, np.linalg.pinv(self.mixing))

    @functools.cached_property
    def _doubled(self) -> list[Array]:
        return [cv2.resize(each, None, fx=2, fy=2) for each in (self.gain, self.glare)]
