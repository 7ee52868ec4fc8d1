"""How the panel's colours reach the camera, and how a webcam's exposure drifts."""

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


# The most that counts as drift, in levels. Beyond it the panel is dark or miscoloured.
MAX_EXPOSURE_DRIFT = 1.6
MAX_BALANCE_DRIFT = 1.2

_GAME_RGB444 = (
    *(0x000, 0xFFF, 0xBBC, 0xE12, 0x702, 0xFC2, 0x741, 0x26E, 0x125, 0xFB8, 0x6EF),
    *(0x042, 0x173, 0x4B5, 0x024, 0x149, 0x48D, 0x401, 0x812, 0xC44, 0x203, 0x517, 0x95B),
)
GAME_COLOURS = 17 * (np.array(_GAME_RGB444)[:, None] >> np.array([0, 4, 8]) & 15).astype(np.uint8)
_TRIALS = np.exp(np.linspace(-1, 1, 25) * np.log(1.35))
_NEAR_COLOUR = 22.0


def exposure_against(light: Light, seen: Array, picture: Array, visible: Array) -> Array:
    """Each channel's gain since calibration, when the picture on the screen is known."""
    usable = to_blocks(visible.astype(np.float32)) > 0.99
    expected, actual = (to_blocks(each)[usable] for each in (light.predict(picture), seen[PANEL]))
    gains = [_typical_ratio(actual[:, c], expected[:, c]) for c in range(3)]
    return _within_drift(np.array(gains), light.camera_gamma)


def exposure_unaided(light: Light, seen: Array, visible: Array) -> Array:
    """The gains that put the picture's flat areas nearest to colours that the game uses."""
    levels = cv2.convertScaleAbs(to_levels(seen[PANEL], light.camera_gamma))
    roughness = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2)
    flat = _spread_over_colours(levels, visible & (roughness < 30) & (levels.max(axis=2) < 250))
    if not flat.size:
        return np.ones(3, np.float32)
    here, gain, glare = (
        each[PANEL].reshape(-1, 3)[flat] for each in (seen, light.gain, light.glare)
    )
    emitted = (GAME_COLOURS / 255) ** light.panel_gamma @ light.mixing.T
    candidates = (emitted * gain[:, None] + glare[:, None]).astype(np.float32)
    candidates, here = (to_levels(each, light.camera_gamma) for each in (candidates, here))

    def nearest(gains: Array) -> tuple[Array, Array]:
        gaps = candidates - (here / gains.astype(np.float32))[:, None]
        squares = np.einsum("pkc,pkc->pk", gaps, gaps)
        closeness = 1 / (1 + squares.min(axis=1) / _NEAR_COLOUR**2 * 4)
        return candidates[np.arange(len(here)), squares.argmin(axis=1)], closeness

    gains = np.full(3, max(_TRIALS, key=lambda g: nearest(g)[1].mean() - np.log(g) ** 2 / 2))
    for _ in range(3):
        colours, closeness = nearest(gains)
        doubt = 30.0**2 * closeness.sum() / 2
        weighted = colours * closeness[:, None] ** 2
        gains = ((weighted * here).sum(axis=0) + doubt * gains.mean()) / (
            (weighted * colours).sum(axis=0) + doubt
        )
    return _within_drift(gains**light.camera_gamma, light.camera_gamma)


def _spread_over_colours(levels: Array, chosen: Array) -> Array:
    """A few of the chosen pixels of each colour, so that the felt does not outvote the rest."""
    places = np.flatnonzero(chosen)
    kinds = (levels.reshape(-1, 3)[places] >> 5) @ np.array([64, 8, 1])
    order = np.argsort(kinds, kind="stable")
    counts = np.bincount(kinds)[kinds[order]]
    share = np.cumsum(counts**-0.6)
    return np.asarray(places[order[np.unique(np.floor(share), return_index=True)[1]]])


def _typical_ratio(actual: Array, expected: Array) -> float:
    """A median, weighted by brightness, of the blocks that are neither black nor burnt out."""
    telling = (expected > 0.01) & (actual < 0.85)
    if telling.sum() < 8:
        return float("nan")
    ratios, weights = actual[telling] / expected[telling], expected[telling]
    order = ratios.argsort()
    return float(ratios[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)])


def _within_drift(gains: Array, gamma: float) -> Array:
    if np.isnan(gains).all():
        return np.ones(3, np.float32)
    drift = np.log(np.maximum(gains, 1e-3)) / gamma
    overall = np.nanmedian(drift)
    balance = np.clip(
        np.nan_to_num(drift - overall), *np.log(MAX_BALANCE_DRIFT) * np.array([-1, 1])
    )
    overall = np.clip(overall, *np.log(MAX_EXPOSURE_DRIFT) * np.array([-1, 1]))
    return np.asarray(np.exp((overall + balance) * gamma), np.float32)
