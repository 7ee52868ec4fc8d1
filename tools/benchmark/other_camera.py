"""A second camera model, written apart from the virtual one so that nothing is tuned to either.

It draws forwards from an enlarged panel, and differs from seed to seed in kind as well as degree:
with or without a bezel, in linear light or on levels, with or without a webcam's sharpening.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ZOOM = 9
PADDING = 40  # The lens bends into view what would lie outside the frame.
PAD = np.array([[1, 0, PADDING], [0, 1, PADDING], [0, 0, 1]])


class OtherCamera:
    def __init__(
        self,
        seed: int,
        frame_px: tuple[int, int] = (1280, 720),
        panel_px: tuple[float, float] = (400, 650),
        tilt_deg: tuple[float, float] = (0, 20),
        blur_px: tuple[float, float] = (0.6, 1.9),
    ) -> None:
        self._random = random = np.random.default_rng([seed, 77])
        self._frame_px = frame_px
        self._homography = self._place(random.uniform(*panel_px), random.uniform(*tilt_deg))
        width, height = frame_px
        self._intrinsics = np.array([[width, 0, width / 2], [0, width, height / 2], [0, 0, 1]])
        self._intrinsics[:2, 2] += random.uniform(-15, 15, 2)
        self._lens = np.array([random.uniform(-0.1, 0.35), random.uniform(-0.1, 0.1), 0, 0])
        self._canvas_px = (width + 2 * PADDING, height + 2 * PADDING)
        self._bend = cv2.initUndistortRectifyMap(
            PAD @ self._intrinsics, self._lens, None, self._intrinsics, frame_px, cv2.CV_32FC1
        )
        self._linear = random.random() < 0.5
        self._cell = self._draw_cell()
        self._desk = self._draw_desk()
        self._light, self._glare = self._draw_light()
        self._mixing = np.diag(random.uniform(0.75, 1.1, 3)) + random.uniform(0, 0.07, (3, 3))
        self._blur_px = random.uniform(*blur_px) * height / 720
        self._gamma = random.uniform(0.8, 1.25)
        self._sharpening = random.choice([0, 0, 0.6])
        self._noise = random.uniform(1.5, 6)
        self._drift = random.choice([0, 0.03, 0.1])
        self._quality = int(random.integers(60, 93))

    def light(self, picture: Array) -> Array:
        """What falls on the sensor, as a share of its range."""
        scene = self._scene(picture)
        return scene if self._linear else cv2.pow(scene, 2.2)

    def _scene(self, picture: Array) -> Array:
        panel: Array = (picture / np.float32(255)) ** (2.2 if self._linear else 1)
        panel = cv2.transform(panel, self._mixing).repeat(ZOOM, axis=0).repeat(ZOOM, axis=1)
        panel = cv2.GaussianBlur(panel * self._cell, (0, 0), 0.9)
        flat = cv2.warpPerspective(
            panel,
            PAD @ self._homography @ _from_zoomed(),
            self._canvas_px,
            dst=self._desk.copy(),
            borderMode=cv2.BORDER_TRANSPARENT,
        )
        scene = cv2.remap(flat, *self._bend, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        return cv2.GaussianBlur(scene * self._light + self._glare, (0, 0), self._blur_px)

    def photograph(self, picture: Array) -> Array:
        scene = self._scene(picture)
        scene *= 1 + self._drift * (
            self._random.uniform(-1, 1) + self._random.uniform(-0.3, 0.3, 3)
        )
        scene = np.clip(scene, 0, 1)
        if self._linear:
            scene = np.where(scene < 0.0031, 12.92 * scene, 1.055 * scene ** (1 / 2.4) - 0.055)
        levels = 255 * scene**self._gamma
        levels += self._sharpening * (levels - cv2.GaussianBlur(levels, (0, 0), 1.5))
        levels += self._noise * self._random.standard_normal(levels.shape, np.float32)
        frame = np.clip(levels + 0.5, 0, 255).astype(np.uint8)
        jpeg = cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, self._quality])[1]
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))

    def panel_point(self, frame_points: Array) -> Array:
        """The truth: which point of the panel each point of the frame shows."""
        x, y = frame_points.astype(np.float32).reshape(1, -1, 2).transpose(2, 0, 1)
        rays = np.stack([x[0], y[0], np.ones(x.size)], axis=-1) @ np.linalg.inv(self._intrinsics).T
        flat = cv2.projectPoints(rays, np.zeros(3), np.zeros(3), self._intrinsics, self._lens)[0]
        panel = cv2.perspectiveTransform(flat, np.linalg.inv(self._homography))
        return panel.reshape(frame_points.shape)

    def _place(self, panel_px: float, tilt_deg: float) -> Array:
        spin, heading = self._random.uniform(0, 2 * np.pi, 2)
        square = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
        turned = square * np.exp(1j * spin)
        tilt = np.radians(tilt_deg)
        depth = 1 + turned.imag * np.sin(tilt) / self._random.uniform(3.5, 8)
        seen = (turned.real + 1j * turned.imag * np.cos(tilt)) / depth * np.exp(1j * heading)
        corners = np.column_stack([seen.real, seen.imag]) * panel_px / 2
        room = np.maximum(np.array(self._frame_px) / 2 - np.abs(corners).max(axis=0), 0)
        corners += np.array(self._frame_px) / 2 + self._random.uniform(-0.8, 0.8, 2) * room
        source = np.column_stack([square.real, square.imag]) * 64 + 63.5
        return cv2.getPerspectiveTransform(source.astype(np.float32), corners.astype(np.float32))

    def _draw_cell(self) -> Array:
        cell = np.ones((ZOOM, ZOOM, 3), np.float32)
        if self._random.random() < 0.4:
            stripes = np.eye(3, dtype=np.float32)[::-1].repeat(ZOOM // 3, axis=0)
            cell *= 0.6 + 1.2 * stripes
        gap = self._random.uniform(0.5, 0.9)
        cell[[0, -1]] *= gap
        cell[:, [0, -1]] *= gap
        return np.tile(cell, (128, 128, 1))

    def _draw_desk(self) -> Array:
        random = self._random
        desk = cv2.resize(random.uniform(0.05, 0.6, (9, 16, 3)).astype(np.float32), self._canvas_px)
        for _ in range(120):
            place = random.integers(0, self._frame_px).tolist()
            colour = random.uniform(0, 0.9, 3).tolist()
            if random.random() < 0.5:
                cv2.circle(desk, place, int(random.integers(4, 50)), colour, -1)
            else:
                cv2.rectangle(
                    desk, place, (place + random.integers(-90, 90, 2)).tolist(), colour, 3
                )
        if bezel := random.choice([0, 3, 10]):
            outline = np.array([[(-1.0, -1), (1, -1), (1, 1), (-1, 1)]]) * (64 + bezel) + 63.5
            corners = cv2.perspectiveTransform(outline, PAD @ self._homography).astype(np.int32)
            cv2.fillConvexPoly(desk, corners[0], [random.choice([0.03, 0.1, 0.7])] * 3)
        return desk ** (2.2 if self._linear else 1)

    def _draw_light(self) -> tuple[Array, Array]:
        random = self._random
        width, height = self._frame_px
        y, x = np.mgrid[:height, :width].astype(np.float32) / height
        x, y = x - width / height / 2, y - 0.5
        slope_x, slope_y, fall = random.uniform((-0.25, -0.25, 0), (0.25, 0.25, 0.35)).tolist()
        light = (1 + slope_x * x + slope_y * y) * (1 - fall * (x * x + y * y))
        spot = cv2.perspectiveTransform(random.uniform(0, 128, (1, 1, 2)), self._homography)[0, 0]
        spot_x, spot_y = ((spot - (width / 2, height / 2)) / height).tolist()
        size, peak, veil = random.uniform((0.04, 0, 0), (0.2, 0.3, 0.06)).tolist()
        glare = veil + peak * np.exp(-((x - spot_x) ** 2 + (y - spot_y) ** 2) / (2 * size**2))
        return light[..., None], glare[..., None] * (0.35 if self._linear else 1)


def _from_zoomed() -> Array:
    offset = 0.5 / ZOOM - 0.5
    return np.array([[1 / ZOOM, 0, offset], [0, 1 / ZOOM, offset], [0, 0, 1]])
