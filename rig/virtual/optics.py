"""The virtual camera's photos: perspective, light and blur, then lateness and drift."""

import functools
import math
from collections import deque
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.camera.pictures import Picture
from rig.virtual.camera import Mount, Panel

Array = NDArray[Any]

SIDE = 128
BEZEL = 9  # Panel pixels of dark frame round the glass.
CAMERA_DISTANCE = 400.0  # In panel pixels: 8 cm.
PANEL_WHITE = 0.8  # Of the sensor's range.
PANEL_LIGHT = ((np.arange(256) / 255) ** 2.2).astype(np.float32)
CROSSTALK = np.full((3, 3), 0.04, np.float32) + 0.88 * np.eye(3, dtype=np.float32)
NOISE_MARGIN = 64


def photograph(picture: Picture, mount: Mount, shot: int = 0, exposure: float = 1.0) -> Picture:
    """A camera frame of a 128x128 BGR picture. Each `shot` has its own noise."""
    lens = _lens_for(mount)
    jpeg = lens.encode(lens.expose(picture, exposure), shot)
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)


class Lens:
    """All that does not depend on the picture is worked out once, so that a frame is cheap."""

    def __init__(self, mount: Mount) -> None:
        self._mount = mount
        random = np.random.default_rng(mount.seed)
        u, v = panel_coordinates(mount)
        scale = mount.panel_px / SIDE
        glass = _coverage(u, scale) * _coverage(v, scale)
        self._maps = cv2.convertMaps(_crisp(u, scale), _crisp(v, scale), cv2.CV_16SC2)
        cast = np.array(mount.cast, np.float32)
        backlight = glass * _backlight(u, v, random) * PANEL_WHITE
        self._gain = (backlight[..., None] * _lcd_grid(u, v, scale) * cast).astype(np.float32)
        stray = 0.003 * glass + _glare(u, v, mount.glare, random)
        self._ambient = ((_desk(u, v, random) + stray[..., None]) * cast).astype(np.float32)
        # A square root is far quicker than a power, and a table then gives the rest of the gamma.
        self._tone = np.round(255 * (np.arange(256) / 255) ** (2 / mount.gamma)).astype(np.uint8)
        noise_shape = (u.shape[0] + NOISE_MARGIN, u.shape[1] + NOISE_MARGIN, 3)
        noise = random.standard_normal(noise_shape, np.float32) * mount.noise
        self._noise = np.round(noise).astype(np.int8)

    def light(self, picture: Picture) -> Array:
        """What falls on the sensor, as a share of its range."""
        emitted = cv2.transform(PANEL_LIGHT[picture], CROSSTALK)
        light = cv2.remap(emitted, *self._maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        light *= self._gain
        light += self._ambient
        reach = 2 * math.ceil(2.2 * self._mount.blur_px) + 1
        return cv2.GaussianBlur(light, (reach, reach), self._mount.blur_px)

    def expose(self, picture: Picture, exposure: float = 1.0) -> Array:
        """The frame before noise and JPEG."""
        levels = cv2.convertScaleAbs(cv2.sqrt(self.light(picture)), alpha=255 * math.sqrt(exposure))
        return cv2.LUT(levels, self._tone)

    def encode(self, frame: Array, shot: int) -> bytes:
        top, left = divmod(shot * 1103 % NOISE_MARGIN**2, NOISE_MARGIN)
        noise = self._noise[top : top + frame.shape[0], left : left + frame.shape[1]]
        noisy = cv2.add(frame, noise, dtype=cv2.CV_8U)
        quality = [cv2.IMWRITE_JPEG_QUALITY, self._mount.jpeg_quality]
        return cv2.imencode(".jpg", noisy, quality)[1].tobytes()


_lens_for = functools.lru_cache(maxsize=2)(Lens)


def panel_coordinates(mount: Mount) -> tuple[Array, Array]:
    """For each pixel of the frame, the panel pixel that it sees. Whole numbers are centres."""
    width, height = mount.frame_px
    y, x = np.mgrid[:height, :width].astype(np.float32)
    x, y = x - (width - 1) / 2, y - (height - 1) / 2
    undistort = 1 - mount.distortion * (x * x + y * y) / ((width**2 + height**2) / 4)
    x, y = x * undistort - mount.offset_px[0], y * undistort - mount.offset_px[1]

    axis = math.radians(mount.tilt_axis_deg)
    tilt = np.array([math.cos(axis), math.sin(axis), 0]) * math.radians(mount.tilt_deg)
    spin = np.array([0, 0, math.radians(mount.rotation_deg)])
    pose = cv2.Rodrigues(tilt)[0] @ cv2.Rodrigues(spin)[0]
    pose[:, 2] = (0, 0, CAMERA_DISTANCE)
    focal_px = CAMERA_DISTANCE * mount.panel_px / SIDE
    to_panel = np.linalg.inv(np.diag([focal_px, focal_px, 1]) @ pose).astype(np.float32)
    u, v, w = (row[0] * x + row[1] * y + row[2] for row in to_panel)
    return u / w + (SIDE - 1) / 2, v / w + (SIDE - 1) / 2


def _crisp(coordinate: Array, scale: float) -> Array:
    """Make bilinear sampling give square pixels, blended only across one pixel of the frame."""
    whole = np.floor(coordinate)
    blend = np.clip((coordinate - whole - 0.5) * scale + 0.5, 0, 1)
    return np.asarray(np.clip(whole + blend, 0, SIDE - 1), np.float32)


def _coverage(coordinate: Array, scale: float) -> Array:
    inside = SIDE / 2 - np.abs(coordinate - (SIDE - 1) / 2)
    return np.asarray(np.clip(inside * scale + 0.5, 0, 1))


def _lcd_grid(u: Array, v: Array, scale: float) -> Array:
    """Dark lines between the rows, and a red, a green and a blue stripe in each pixel."""
    depth = 0.45 * float(np.sinc(min(1.0, 1 / scale)))
    rows = 1 + depth * np.cos(2 * np.pi * v)
    stripes = [1 + depth * np.cos(2 * np.pi * (u - centre)) for centre in (1 / 3, 0, -1 / 3)]
    return np.asarray(np.stack(stripes, axis=-1) * rows[..., None])


def _backlight(u: Array, v: Array, random: np.random.Generator) -> Array:
    x, y = np.clip(u / 64 - 1, -1, 1), np.clip(v / 64 - 1, -1, 1)
    slope_x, slope_y = random.uniform(-0.1, 0.1, 2).tolist()
    return np.asarray(1 + slope_x * x + slope_y * y - 0.12 * (x * x + y * y))


def _glare(u: Array, v: Array, peak: float, random: np.random.Generator) -> Array:
    x, y = random.uniform(10, 118, 2).tolist()
    radius = random.uniform(12, 30)
    return np.asarray(peak * np.exp(-((u - x) ** 2 + (v - y) ** 2) / (2 * radius**2)))


def _desk(u: Array, v: Array, random: np.random.Generator) -> Array:
    """Clutter that stays put relative to the board, then the bezel and a hole for the glass."""
    size, zoom = 768, 2
    desk = np.full((size, size, 3), random.uniform(0.03, 0.15, 3), np.float32)
    for _ in range(260):
        corner = random.integers(0, size, 2)
        other = corner + random.integers(-60, 60, 2)
        colour = (random.uniform(0.1, 0.6, 3) ** 2).tolist()
        shape = cv2.rectangle if random.random() < 0.6 else cv2.line
        shape(desk, corner.tolist(), other.tolist(), colour, int(random.integers(2, 12)))
    for half, shade in (((SIDE // 2 + BEZEL) * zoom, 0.006), (SIDE // 2 * zoom, 0.0)):
        desk[size // 2 - half : size // 2 + half, size // 2 - half : size // 2 + half] = shade
    x, y = ((each - (SIDE - 1) / 2) * zoom + (size - 1) / 2 for each in (u, v))
    return cv2.remap(desk, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


TEAR_EVERY = 4  # Changes. The panel has no tearing signal, so some frames catch half a flush.
STILL_FRAMES = 2  # A still scene repeats this many frames, which differ only by their noise.


class Sensor:
    def __init__(self) -> None:
        self._panel = Panel()
        self._mount: Mount | None = None
        self._shown: Picture | None = None
        self._exposed: Array | None = None
        self._late: deque[bytes] = deque()
        self._still: deque[bytes] = deque()
        self._changes = 0

    def aim(self, raw: bytes, mount: Mount) -> None:
        """Photograph the panel anew, unless nothing has changed."""
        shown = self._panel.show(raw)
        if mount != self._mount:
            self._mount, self._lens = mount, Lens(mount)
        elif self._shown is not None and np.array_equal(shown, self._shown):
            return
        self._changes += 1
        exposed = self._lens.expose(shown, _auto_exposure(shown))
        self._late = deque([self._still[0]] if self._still else [])
        if self._exposed is not None and self._changes % TEAR_EVERY == 0:
            middle = len(exposed) // 2
            torn = np.vstack([exposed[:middle], self._exposed[middle:]])
            self._late.append(self._lens.encode(torn, self._changes))
        first_shot = self._changes * STILL_FRAMES
        self._still = deque(self._lens.encode(exposed, first_shot + n) for n in range(STILL_FRAMES))
        self._shown, self._exposed = shown.copy(), exposed

    def next_frame(self) -> bytes:
        if self._late:
            return self._late.popleft()
        self._still.rotate()
        return self._still[-1]


def _auto_exposure(picture: Picture) -> float:
    """A webcam opens up for a dark picture, even when it is asked not to."""
    return float(np.clip((70 / (picture.mean() + 1)) ** 0.25, 0.8, 1.2))
