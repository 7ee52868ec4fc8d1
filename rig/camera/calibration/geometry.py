"""Where each panel pixel lies in the camera's frame: a homography, then lens distortion."""

import math
from dataclasses import dataclass, field
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SIDE = 128
MIDDLE = (SIDE - 1) / 2
MARGIN = 4  # Panel pixels sampled beyond the panel on each side.
SPAN = SIDE + 2 * MARGIN
PANEL = (slice(MARGIN, MARGIN + SIDE), slice(MARGIN, MARGIN + SIDE))
TERMS = 12
CORNERS = np.array([(0, 0), (SIDE, 0), (SIDE, SIDE), (0, SIDE)]) - 0.5


def grid(per_pixel: float = 1) -> Array:
    """The (x, y) of evenly spaced samples over the panel and its margin, in panel pixels."""
    steps = (np.arange(round(SPAN * per_pixel)) + 0.5) / per_pixel - 0.5 - MARGIN
    return np.stack(np.meshgrid(steps, steps), axis=-1)


def shrink(samples: Array, side: int = SPAN) -> Array:
    return cv2.resize(samples, (side, side), interpolation=cv2.INTER_AREA)


def blur(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma)


@dataclass(frozen=True, eq=False)
class Geometry:
    """`terms` holds eight of a homography, two radial and two tangential, all in unit lengths."""

    frame_px: tuple[int, int]
    terms: Array
    _maps: dict[int, tuple[Array, Array]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def from_homography(cls, panel_to_frame: Array, frame_px: tuple[int, int]) -> Self:
        (centre_x, centre_y), radius = _centre_and_radius(frame_px)
        from_unit_panel = np.array([[SIDE / 2, 0, MIDDLE], [0, SIDE / 2, MIDDLE], [0, 0, 1]])
        to_unit_frame = np.array([[1, 0, -centre_x], [0, 1, -centre_y], [0, 0, radius]])
        unit = to_unit_frame @ panel_to_frame @ from_unit_panel
        return cls(frame_px, np.concatenate([unit.ravel()[:8] / unit[2, 2], np.zeros(4)]))

    def project(self, points: Array) -> Array:
        """Panel pixels to frame pixels. In both, whole numbers are the centres."""
        u, v = np.moveaxis((points - MIDDLE) / (SIDE / 2), -1, 0)
        a, b, c, d, e, f, g, h, k1, k2, p1, p2 = self.terms
        depth = g * u + h * v + 1
        x, y = (a * u + b * v + c) / depth, (d * u + e * v + f) / depth
        r2 = x * x + y * y
        radial = 1 + r2 * (k1 + k2 * r2) + 2 * (p1 * y + p2 * x)
        centre, radius = _centre_and_radius(self.frame_px)
        distorted = np.stack([x * radial + p2 * r2, y * radial + p1 * r2], axis=-1)
        return np.asarray(distorted * radius + centre)

    @property
    def panel_px(self) -> float:
        """The panel's mean width in the frame."""
        corners = self.project(CORNERS)
        return float(np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).mean())

    def shifted(self, x: float, y: float) -> Self:
        """The place of a picture that lies so many panel pixels right of this one, and below it."""
        step = np.array([[1, 0, x / (SIDE / 2)], [0, 1, y / (SIDE / 2)], [0, 0, 1]])
        unit = np.append(self.terms[:8], 1).reshape(3, 3) @ step
        return type(self)(self.frame_px, np.r_[unit.ravel()[:8] / unit[2, 2], self.terms[8:]])

    def distance_from(self, other: Self) -> float:
        """How far apart the two put the panel's pixels, on average and in panel pixels."""
        points = grid(1 / 8)
        gaps = np.linalg.norm(self.project(points) - other.project(points), axis=-1)
        return float(gaps.mean() * SIDE / self.panel_px)

    def in_frame(self) -> Array:
        """Which of the panel's and margin's pixels the camera sees."""
        points = self.project(grid())
        return np.asarray(((points >= 1) & (points <= np.array(self.frame_px) - 2)).all(axis=-1))

    def sample(self, photo: Array, per_pixel: int) -> Array:
        """The panel and its margin, squared up, at so many samples a panel pixel each way."""
        if per_pixel not in self._maps:
            coarse = self.project(grid()).astype(np.float32)
            points = cv2.resize(coarse, None, fx=per_pixel, fy=per_pixel)
            self._maps[per_pixel] = points[..., 0].copy(), points[..., 1].copy()
        x, y = self._maps[per_pixel]
        return cv2.remap(photo, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def soften(self, photo: Array, per_pixel: int) -> Array:
        """Blur a photo just enough that `sample` turns none of its detail into moiré."""
        step_px = self.panel_px / SIDE / per_pixel
        return blur(photo, 0.45 * step_px) if step_px > 1.5 else photo


def _centre_and_radius(frame_px: tuple[int, int]) -> tuple[Array, float]:
    return (np.array(frame_px) - 1) / 2, math.hypot(*frame_px) / 2
