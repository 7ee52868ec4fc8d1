"""How the panel's colours reach the camera, and what its automatics make of them."""

import functools
from dataclasses import dataclass, field

import cv2
import numpy as np

from rig.camera.calibration.geometry import MARGIN, PANEL, SPAN, Array, blur, shrink

BLOCKS = 32  # Light is fitted to so many blocks each way, where the lens's blur no longer counts.
BURNT = 0.92  # Of the light that fills the sensor.
LUMA = np.array([0.114, 0.587, 0.299])
LEVELS = np.arange(256, dtype=np.float32)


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
class Response:
    """A camera's tone curve: a gamma, and then whatever its maker thought would look good."""

    gamma: float
    straightened: Array = field(default_factory=LEVELS.copy)  # Each level under the gamma alone.

    def to_light(self, levels: Array) -> Array:
        table = (np.maximum(self.straightened, 0) / 255) ** self.gamma
        return cv2.LUT(levels, table.astype(np.float32))

    def to_levels(self, light: Array) -> Array:
        steps = np.sqrt(np.clip(light, 0, 1)) * (len(self._levels) - 1) + 0.5
        return np.asarray(self._levels.take(steps.astype(np.intp)))

    @functools.cached_property
    def _levels(self) -> Array:
        """By the square root of the light, since a table is far quicker than interpolating."""
        plain = to_levels(np.linspace(0, 1, 2048) ** 2, self.gamma)
        return np.asarray(np.interp(plain, self.straightened, LEVELS), np.float32)


@dataclass(frozen=True, eq=False)
class Light:
    """What the camera receives is `gain` x `mixing` x what the panel emits, plus `glare`."""

    response: Response
    panel_gamma: float
    mixing: Array  # 3x3
    gain: Array  # For each channel of each pixel of the panel and its margin, as is `glare`.
    glare: Array
    blur_px: float = 0.35  # The lens's standard deviation, in panel pixels.
    automatic: bool = False  # Exposure or white balance follows what the panel shows.
    # What the camera does to colours after its white balance. `mixing` includes it.
    saturation: Array = field(default_factory=lambda: np.eye(3, dtype=np.float32))

    def exposing(self, gains: Array) -> Array:
        """The matrix by which these gains on the sensor change the light that is recorded."""
        return np.asarray(self.saturation * gains @ np.linalg.inv(self.saturation), np.float32)

    def on_sensor(self, recorded: Array) -> Array:
        return np.asarray(recorded @ np.linalg.inv(self.saturation).T.astype(np.float32))

    def predict(self, picture: Array) -> Array:
        """The light that the camera should receive from each pixel of the panel."""
        mixed = cv2.transform(to_light(picture, self.panel_gamma), self.mixing)
        return np.asarray(mixed * self.gain[PANEL] + self.glare[PANEL])

    def through_lens(self, panel: Array, seen: Array) -> Array:
        """Light from the panel as the sensor takes it, amid the surroundings that are in `seen`."""
        framed = seen.copy()
        near, far = MARGIN - 2, SPAN - MARGIN + 1  # Little light spills so far.
        framed[near:MARGIN], framed[-MARGIN:far] = framed[near], framed[far]
        framed[:, near:MARGIN], framed[:, -MARGIN:far] = framed[:, [near]], framed[:, [far]]
        framed[PANEL] = panel
        fine = cv2.resize(framed, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        return shrink(np.clip(blur(fine, 2 * self.blur_px), 0, 1))

    def pip_levels(self, exposure: Array) -> float:
        """How much darker one black pixel comes out than the white round it, in the end."""
        fine = np.ones((18, 18), np.float32)
        fine[8:10, 8:10] = 0
        left = float(blur(fine, 2 * self.blur_px)[8:10, 8:10].mean())
        white = self.mixing.sum(axis=1) * np.median(self.gain[::8, ::8], axis=(0, 1))
        white = self.exposing(exposure) @ white
        return float(
            (self.response.to_levels(white) - self.response.to_levels(white * left)) @ LUMA
        )

    def undo(self, received: Array, exposure: Array) -> Array:
        """What the panel emitted, from light at two samples a panel pixel each way."""
        gain, glare = self._doubled
        evened = (cv2.transform(received, self.exposing(1 / exposure)) - glare) / gain
        return cv2.transform(evened, np.linalg.pinv(self.mixing))

    @functools.cached_property
    def _doubled(self) -> list[Array]:
        return [cv2.resize(each, None, fx=2, fy=2) for each in (self.gain, self.glare)]


# The most that exposure and balance may change, in levels. Beyond it the panel is dark or
# miscoloured. A camera with its automatics on goes much further by itself.
MAX_DRIFT = (1.6, 1.2)
MAX_AUTOMATIC_DRIFT = (2.5, 2.8)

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
    expected, actual = (
        light.on_sensor(to_blocks(each)[usable])
        for each in (np.maximum(light.predict(picture), 0), seen[PANEL])
    )
    burnt = to_blocks((seen[PANEL] > BURNT).astype(np.float32))[usable]
    # A channel that is weak beside the others holds mostly what has leaked from them.
    purity = expected / np.maximum(expected.max(axis=1, keepdims=True), 1e-6)
    weights = expected * purity**3 * (burnt < 0.5) / (1 + (burnt / 0.01) ** 2)
    gains = [_typical_ratio(actual[:, c], expected[:, c], weights[:, c]) for c in range(3)]
    return _within_drift(np.array(gains), light)


def exposure_unaided(light: Light, seen: Array, visible: Array) -> Array:
    """The gains that put the picture's flat areas nearest to colours that the game uses."""
    gamma = light.response.gamma
    levels = cv2.convertScaleAbs(to_levels(seen[PANEL], gamma))
    roughness = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2)
    flat = _spread_over_colours(levels, visible & (roughness < 30) & (levels.max(axis=2) < 250))
    if not flat.size:
        return np.ones(3, np.float32)
    here, gain, glare = (
        each[PANEL].reshape(-1, 3)[flat] for each in (seen, light.gain, light.glare)
    )
    emitted = (GAME_COLOURS / 255) ** light.panel_gamma @ light.mixing.T
    candidates = (emitted * gain[:, None] + glare[:, None]).astype(np.float32)
    candidates, here = (to_levels(light.on_sensor(each), gamma) for each in (candidates, here))

    def nearest(gains: Array) -> tuple[Array, Array]:
        gaps = candidates - (here / gains.astype(np.float32))[:, None]
        squares = np.einsum("pkc,pkc->pk", gaps, gaps)
        closeness = 1 / (1 + squares.min(axis=1) / _NEAR_COLOUR**2 * 4)
        return candidates[np.arange(len(here)), squares.argmin(axis=1)], closeness

    trials, caution = [np.full(3, trial) for trial in _TRIALS], 0.5
    if light.automatic:  # The brightest and the commonest colour may each be any of the game's.
        usual = np.abs(here - np.median(here, axis=0)).sum(axis=1).argmin()
        for known in (usual, here.min(axis=1).argmax()):
            trials += list(np.clip((here[known] + 10) / (candidates[known] + 10), 0.4, 2.5))
        caution = 0.15
    gains = max(trials, key=lambda g: nearest(g)[1].mean() - caution * np.mean(np.log(g) ** 2))
    for _ in range(3):
        colours, closeness = nearest(gains)
        doubt = 30.0**2 * closeness.sum() / 2
        pull = gains if light.automatic else gains.mean()
        weighted = colours * closeness[:, None] ** 2
        gains = ((weighted * here).sum(axis=0) + doubt * pull) / (
            (weighted * colours).sum(axis=0) + doubt
        )
    return _within_drift(gains**gamma, light)


def _spread_over_colours(levels: Array, chosen: Array) -> Array:
    """A few of the chosen pixels of each colour, so that the felt does not outvote the rest."""
    places = np.flatnonzero(chosen)
    kinds = (levels.reshape(-1, 3)[places] >> 5) @ np.array([64, 8, 1])
    order = np.argsort(kinds, kind="stable")
    counts = np.bincount(kinds)[kinds[order]]
    share = np.cumsum(counts**-0.6)
    return np.asarray(places[order[np.unique(np.floor(share), return_index=True)[1]]])


def _typical_ratio(actual: Array, expected: Array, weights: Array) -> float:
    """A weighted median of the blocks that are neither black nor burnt out."""
    telling = (expected > 0.01) & (weights > 0)
    if telling.sum() < 8:
        return float("nan")
    ratios, weights = actual[telling] / expected[telling], weights[telling]
    order = ratios.argsort()
    return float(ratios[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)])


def _within_drift(gains: Array, light: Light) -> Array:
    if np.isnan(gains).all():
        return np.ones(3, np.float32)
    most, most_apart = np.log(MAX_AUTOMATIC_DRIFT if light.automatic else MAX_DRIFT)
    drift = np.log(np.maximum(gains, 1e-3)) / light.response.gamma
    overall = np.nanmedian(drift)
    balance = np.clip(np.nan_to_num(drift - overall), -most_apart, most_apart)
    drift = np.clip(overall, -most, most) + balance
    return np.asarray(np.exp(drift * light.response.gamma), np.float32)
