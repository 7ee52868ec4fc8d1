"""Compares a rectified photo with the screenshot, pixel by pixel and colour by colour.

A camera may get any one colour a little wrong everywhere, and blurs every edge. Both are allowed
for separately, so that what is left is tight enough to show one wrong pip.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.calibration.calibration import Calibration
from rig.camera.calibration.geometry import MARGIN, Array, blur, shrink
from rig.camera.calibration.light import exposure_against
from rig.camera.pictures import Picture

# All in levels of 255, with the darkest squeezed together since a camera cannot tell them apart.
SQUEEZED = np.hypot(np.arange(256), 50).astype(np.float32)
PIXEL_TOLERANCE = 30
AREA_TOLERANCE = 20
COLOUR_TOLERANCE = 33
CLEAR_EXCESS = 20  # Over the tolerance, summed over a pixel and its neighbours.
MIN_FLAT_PIXELS = 24
SIDES = ("top", "right", "bottom", "left")
BLEED = 0.15  # The share of a pixel's light that a lens spreads to the next line.
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class WrongColour:
    expected_bgr: bytes
    seen_bgr: bytes

    def __str__(self) -> str:
        return f"#{self.expected_bgr[::-1].hex()} shows as #{self.seen_bgr[::-1].hex()}"


@dataclass(frozen=True, eq=False)
class Look:
    """A camera frame, the panel as it appears there, what it should show, and how they differ."""

    photo: Picture
    picture: Picture
    screenshot: Picture
    wrong: Array  # Which pixels.
    wrong_colours: list[WrongColour]
    lost_sides: list[str]  # Where the picture stops short of the panel's edge.
    error: Array  # For each pixel, in brightness.
    contrast: Array  # Of the screenshot round each pixel.

    @property
    def matches(self) -> bool:
        return not (self.wrong_colours or self.lost_sides or self.wrong.any())


def compare(calibration: Calibration, photo: Picture, screenshot: Picture) -> Look:
    """The screenshot sets the exposure's three gains, and has no other say in `Look.picture`."""
    light, received = calibration.light, calibration.receive(photo)
    seen = shrink(received)
    exposure = exposure_against(light, seen, screenshot, calibration.visible)
    picture = calibration.develop(received, exposure)
    predicted = cv2.transform(light.predict(screenshot), np.diag(exposure))

    judged = calibration.judged
    expected = cv2.LUT(screenshot, SQUEEZED)
    difference = cv2.LUT(picture, SQUEEZED) - expected
    difference[~judged] = 0
    contrast = _worst(cv2.morphologyEx(expected, cv2.MORPH_GRADIENT, _NEIGHBOURS))
    contrast[[0, -1]] = contrast[:, [0, -1]] = 255  # Whatever lies beyond the panel bleeds in.
    burn = _burn_allowance(predicted, light.panel_gamma)

    wrong_colours = []
    tolerance = COLOUR_TOLERANCE + 40 * calibration.edge_error
    for everywhere, flat in _areas_by_colour(screenshot, judged, contrast):
        offset = np.median(difference[flat], axis=0)
        if np.abs(offset).max() > tolerance + burn[flat].mean():
            shown = np.median(picture[flat], axis=0).astype(np.uint8)
            wrong_colours.append(WrongColour(screenshot[flat][0].tobytes(), shown.tobytes()))
        else:
            difference[everywhere] -= offset

    # A single pixel is judged by its brightness alone, since cameras record colour more coarsely.
    error = np.maximum(np.abs(cv2.cvtColor(difference, cv2.COLOR_BGR2GRAY)) - 0.6 * burn, 0)
    excess = np.maximum(error - PIXEL_TOLERANCE - calibration.edge_error * contrast, 0)
    wrong = (excess > 0) & (cv2.blur(excess, (3, 3)) * 9 > CLEAR_EXCESS)
    fringe = (0.1 + calibration.edge_error / 2) * cv2.dilate(contrast, _NEIGHBOURS)
    wrong |= _worst(np.abs(blur(difference, 1.2))) > AREA_TOLERANCE + fringe + burn
    sides = _lost_sides(seen, np.minimum(predicted, 1), calibration.visible)
    return Look(photo, picture, screenshot, wrong & judged, wrong_colours, sides, error, contrast)


def _areas_by_colour(
    screenshot: Picture, judged: Array, contrast: Array
) -> Iterator[tuple[Array, tuple[Array, ...]]]:
    """For each colour that has flat areas: all its pixels, and a sample of the flat ones."""
    flat = judged & (contrast == 0)
    codes = cv2.cvtColor(screenshot, cv2.COLOR_BGR2BGRA).view(np.uint32)[..., 0]
    for code, count in zip(*np.unique(codes[flat], return_counts=True), strict=True):
        if count >= MIN_FLAT_PIXELS:
            everywhere = judged & (codes == code)
            step = 1 + count // 200
            yield everywhere, tuple(axis[::step] for axis in np.nonzero(everywhere & flat))


def _lost_sides(seen: Array, predicted: Array, visible: Array) -> list[str]:
    """Sides whose outermost line looks less like the picture than like what is beyond the panel."""
    lost = []
    for turns, side in enumerate(SIDES):
        usable = np.rot90(visible, turns)[0]
        strip = np.rot90(seen, turns)[MARGIN - 2 : MARGIN + 1, MARGIN:-MARGIN]
        beyond, _, edge = strip.mean(axis=2)[:, usable]
        first, second = np.rot90(predicted, turns)[:2].mean(axis=2)[:, usable]
        if_lost = (1 - BLEED) * beyond + BLEED * second
        telling = (1 - 2 * BLEED) * (first - beyond)
        # Beside a much brighter or darker line, the error in BLEED would outweigh the evidence.
        doubt = 0.015 + 0.5 * np.minimum(first, beyond) + 0.5 * np.abs(second - first)
        clear = np.abs(first - beyond) > doubt
        if clear.sum() > 40 and np.median((edge - if_lost)[clear] / telling[clear]) < 0.35:
            lost.append(side)
    return lost


def likeness(picture: Picture, other: Picture, visible: Array) -> float:
    """The correlation of two pictures' detail, whatever their hues: 1 for the same, -1 inverted."""
    inner = cv2.erode(visible.astype(np.uint8), np.ones((7, 7), np.uint8)) > 0
    a, b = (_detail(each)[inner] for each in (picture, other))
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-6))


def _detail(picture: Picture) -> Array:
    grey = picture.mean(axis=2, dtype=np.float32)
    return np.asarray(blur(grey, 0.7) - blur(grey, 3))


def _worst(channels: Array) -> Array:
    blue, green, red = cv2.split(channels)
    return cv2.max(cv2.max(blue, green), red)


def _burn_allowance(predicted: Array, gamma: float) -> Array:
    """Levels that the camera must lose, where the panel is brighter than its sensor's range."""
    over = np.maximum(_worst(predicted) / 0.9, 1)
    return cv2.dilate(400 * (1 - over ** (-1 / gamma)), _NEIGHBOURS)
