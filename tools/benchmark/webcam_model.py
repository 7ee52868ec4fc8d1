"""A cheap webcam with its automatics on and no way to turn them off, behind either model's lens.

Cameras differ from seed to seed in kind: how they meter, balance, bend tones and hide noise.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.virtual.camera import Mount
from rig.virtual.optics import SIDE, Lens
from tools.benchmark.other_camera import OtherCamera

Array = NDArray[Any]

HEADROOM = 4.0  # The tone curve's table reaches so far above the sensor's nominal white.
LUMA = np.array([0.114, 0.587, 0.299], np.float32)


def _srgb(light: Array) -> Array:
    light = np.minimum(light, 1)
    return np.where(light < 0.0031, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def _s_curve(light: Array) -> Array:
    level = _srgb(light)
    return 0.4 * level + 0.6 * level * level * (3 - 2 * level)


TONE_CURVES: dict[str, Callable[[Array], Array]] = {
    "sRGB": _srgb,
    "S": _s_curve,
    "knee": lambda light: _srgb(np.tanh(1.2 * light)),
    "video": lambda light: (16 + 219 * _srgb(light)) / 255,
    "crushed": lambda light: np.clip(1.15 * np.minimum(light, 1) ** 0.5 - 0.08, 0, 1),
}


@dataclass(frozen=True)
class Traits:
    seed: int = 0
    frame_px: tuple[int, int] = (1280, 720)
    panel_px: float = 400
    blur: float = 0.35  # The lens's standard deviation, in panel pixels.
    room: float = 1.0  # How brightly the desk is lit.
    metering: str = "mean"  # Or "centre" or "highlights".
    most_gain: float = 1.6  # The exposure's limit, which a dark room reaches.
    balance: str = "grey world"  # Or "half grey" or "white patch".
    saturation: float = 1.0
    tone: str = "sRGB"
    sharpening: float = 0.6
    denoising: str = "none"  # Or "spatial", or "still", which repeats a still scene exactly.
    noise: float = 3.0
    jpeg_quality: int = 80
    late_s: float = 0.0
    adapting_s: float = 0.0  # The time constant of exposure and balance.

    @classmethod
    def drawn(cls, seed: int, panel_px: float) -> Self:
        chance = random.Random(f"webcam {seed}")
        return cls(
            seed=seed,
            frame_px=(640, 480) if panel_px < 340 else (960, 720),
            panel_px=panel_px,
            blur=chance.choice([0.3, 0.4, 0.5, 0.6]),
            room=chance.choice([0.02, 0.3, 1.0]),
            metering=chance.choice(["mean", "centre", "highlights"]),
            most_gain=chance.uniform(1.2, 2.2),
            balance=chance.choice(["grey world", "grey world", "half grey", "white patch"]),
            saturation=chance.choice([1.0, 1.15, 1.3]),
            tone=list(TONE_CURVES)[seed % len(TONE_CURVES)],
            sharpening=chance.uniform(0.3, 1.3),
            denoising=chance.choice(["none", "spatial", "still"]),
            noise=chance.uniform(1.5, 5),
            jpeg_quality=chance.randrange(65, 92),
            late_s=chance.choice([0.1, 0.4, 1.0, 2.0]),
            adapting_s=chance.choice([0.0, 0.1, 0.3]),
        )

    def __str__(self) -> str:
        return (
            f"{self.panel_px:.0f} px, blur {self.blur}, room {self.room}, {self.metering} metering,"
            f" {self.balance}, {self.tone} curve, {self.denoising} denoising, {self.late_s} s late"
        )


class Webcam:
    def __init__(self, traits: Traits) -> None:
        self.traits = traits
        self._lens = _lens(traits)
        unlit = self._lens(np.zeros((SIDE, SIDE, 3), np.uint8))
        self._darkened = (1 - traits.room) * unlit
        self._curve = np.round(
            255 * TONE_CURVES[traits.tone](HEADROOM * np.linspace(0, 1, 2**16) ** 2)
        ).astype(np.uint8)
        self._colours = traits.saturation * np.eye(3) + (1 - traits.saturation) * LUMA
        self._random = np.random.default_rng(traits.seed)
        height, width = unlit.shape[:2]
        noise = self._random.standard_normal((height + 64, width + 64, 3), np.float32)
        self._noise = np.round(noise * traits.noise).astype(np.int8)

    def light(self, picture: Array) -> Array:
        return cv2.subtract(self._lens(picture), self._darkened)

    def gains(self, light: Array) -> Array:
        """Where exposure and balance come to rest on this scene."""
        traits, small = self.traits, np.maximum(light[::8, ::8], 1e-5)
        if traits.balance == "white patch":
            grey = np.percentile(small, 99, axis=(0, 1))
        else:
            grey = small.mean(axis=(0, 1)) ** (0.5 if traits.balance == "half grey" else 1)
        balance = np.clip(grey @ LUMA / grey, 0.4, 2.5)
        luma = (small * balance) @ LUMA
        rows, columns = (slice(n // 4, -n // 4) for n in luma.shape)
        wanted = {
            "mean": 0.18 / luma.mean(),
            "centre": 0.2 / luma[rows, columns].mean(),
            "highlights": 0.8 / np.percentile(luma, 99.5),
        }[traits.metering]
        return np.asarray(balance * min(wanted, traits.most_gain))

    def expose(self, light: Array, gains: Array) -> Array:
        mixed = cv2.transform(light, self._colours @ np.diag(gains) / HEADROOM)
        roots = cv2.sqrt(cv2.max(mixed, 0))
        return np.take(self._curve, cv2.multiply(roots, (65535,) * 3, dtype=cv2.CV_16U))

    def encode(self, levels: Array) -> bytes:
        traits = self.traits
        if traits.denoising != "still":
            top, left = self._random.integers(64, size=2)
            noise = self._noise[top : top + levels.shape[0], left : left + levels.shape[1]]
            levels = cv2.add(levels, noise, dtype=cv2.CV_8U)
        if traits.denoising != "none":
            levels = cv2.bilateralFilter(levels, 5, 40, 1.5)
        soft = cv2.GaussianBlur(levels, (0, 0), 1.5)
        levels = cv2.addWeighted(levels, 1 + traits.sharpening, soft, -traits.sharpening, 0)
        quality = [cv2.IMWRITE_JPEG_QUALITY, traits.jpeg_quality]
        return cv2.imencode(".jpg", levels, quality)[1].tobytes()

    def photograph(self, picture: Array) -> Array:
        """A frame once the automatics have come to rest."""
        light = self.light(picture)
        return decode(self.encode(self.expose(light, self.gains(light))))


def decode(jpeg: bytes) -> Array:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))


def _lens(traits: Traits) -> Callable[[Array], Array]:
    blur_px = traits.blur * traits.panel_px / SIDE
    if traits.seed % 2:
        sizes, blurs = (traits.panel_px,) * 2, (blur_px * 720 / traits.frame_px[1],) * 2
        return OtherCamera(traits.seed, traits.frame_px, sizes, blur_px=blurs).light
    mount = Mount.careless(traits.seed)
    spare_px = max(0.0, (traits.frame_px[0] - traits.panel_px * math.sqrt(2)) / 2)
    x, y = mount.offset_px
    offset_px = (math.copysign(min(abs(x), spare_px), x), y)
    sized = replace(mount, frame_px=traits.frame_px, panel_px=traits.panel_px, blur_px=blur_px)
    return Lens(replace(sized, offset_px=offset_px)).light
