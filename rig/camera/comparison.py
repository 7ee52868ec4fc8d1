"""Compares a photo with the one that this camera should have made of the screenshot.

Blur and burnt highlights lose detail that cannot be got back, so the screenshot is given the same
losses. A camera may also get any one colour a little wrong everywhere, and sharpens or smooths
edges. These are allowed for separately, so that what is left is tight enough to show one wrong pip.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.calibration.calibration import Calibration
from rig.camera.calibration.geometry import MARGIN, PANEL, Array, blur, shrink
from rig.camera.calibration.light import Light, exposure_against, to_blocks
from rig.camera.pictures import Picture

# All in levels of 255, with the darkest squeezed together since a camera cannot tell them apart.
DARK = 50
PIXEL_TOLERANCE = 14
AREA_TOLERANCE = 16
COLOUR_TOLERANCE = 28
CLEAR_EXCESS = 8  # Over the tolerance, summed over a pixel and its neighbours.
MAX_SHADING = 10  # A change of the room's light, or a camera that brightens its shadows.
MAX_RECOLOURING = 0.2  # How far a camera may mix its channels anew when its balance changes.
MAX_RESHARPENING = 1.5
MIN_PIP_LEVELS = 25
MIN_SWAP_MISFIT = 4.0
MIN_DETAIL = 1.0
SAME_DETAIL = 0.7  # Likeness.
MIN_FLAT_PIXELS = 24
SIDES = ("top", "right", "bottom", "left")
_EDGE_LINES = MARGIN + np.array([0, 1, 3, 40])  # The outermost two, and two to go by.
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
    contrast: Array  # Of the screenshot round each pixel, as the camera should see it.
    colour_error: float = 0.0  # Of the area that is furthest out.
    swapped: bool = False  # It fits far better with red and blue swapped.
    shows_pips: bool = True  # Neither blur nor burnt highlights hide one dark pixel on white.
    repeats: bool = False  # The camera sent this very frame over and over.

    @property
    def matches(self) -> bool:
        return not (self.wrong_colours or self.lost_sides or self.swapped or self.wrong.any())


def compare(calibration: Calibration, photo: Picture, screenshot: Picture) -> Look:
    """The screenshot sets the exposure's three gains, and has no other say in `Look.picture`."""
    light, received = calibration.light, calibration.receive(photo)
    seen = shrink(received)
    exposure = exposure_against(light, seen, screenshot, calibration.visible)
    picture = calibration.develop(received, exposure)
    predicted = cv2.transform(light.predict(screenshot), light.exposing(exposure))

    judged = calibration.judged
    actual, expected = (
        np.hypot(light.response.to_levels(each), DARK)
        for each in (seen, light.through_lens(predicted, seen))
    )
    contrast = _worst(cv2.morphologyEx(expected, cv2.MORPH_GRADIENT, _NEIGHBOURS))[PANEL]
    contrast[[0, -1]] = contrast[:, [0, -1]] = 255  # Whatever lies beyond the panel bleeds in.
    difference = _unexplained(actual, expected, judged)

    wrong_colours, colour_error = [], 0.0
    # Colours that calibration never saw come out further wrong than those that it did.
    leeway = calibration.colour_error * (1.5 if light.automatic else 1)
    for everywhere, sample, is_flat in _areas_by_colour(screenshot, judged):
        offset = np.median(difference[sample], axis=0)
        if not is_flat:  # Lines and dots: their colour cannot be told from their being there.
            difference[everywhere] -= np.clip(offset, -leeway, leeway)
            continue
        colour_error = max(colour_error, float(np.abs(offset).max()))
        if np.abs(offset).max() > COLOUR_TOLERANCE + leeway:
            shown = np.median(picture[sample], axis=0).astype(np.uint8)
            wrong_colours.append(WrongColour(screenshot[sample][0].tobytes(), shown.tobytes()))
        else:
            difference[everywhere] -= offset
    shading = cv2.blur(np.clip(difference, -MAX_SHADING, MAX_SHADING), (17, 17))
    difference -= shading

    # A single pixel is judged by its brightness alone, since cameras record colour more coarsely.
    error = np.abs(cv2.cvtColor(difference, cv2.COLOR_BGR2GRAY))
    tolerance = PIXEL_TOLERANCE + 0.3 * calibration.colour_error
    excess = np.maximum(error - tolerance - calibration.edge_error * contrast, 0)
    wrong = (excess > 0) & (cv2.blur(excess, (3, 3)) * 9 > CLEAR_EXCESS)
    fringe = (0.1 + calibration.edge_error / 2) * cv2.dilate(contrast, _NEIGHBOURS)
    area_error = (_worst(np.abs(blur(difference, 1.2))) - fringe) * judged
    wrong |= area_error > AREA_TOLERANCE + leeway
    # A low enough exposure would make any picture look like a dead panel, so detail must be there.
    meant = np.abs(_detail(screenshot))
    if meant.mean() > MIN_DETAIL and likeness(actual[PANEL], expected[PANEL], judged) < SAME_DETAIL:
        wrong |= meant > 2 * meant.mean()
    sides = _lost_sides(light, seen, predicted, calibration.visible)
    return Look(
        photo,
        picture,
        screenshot,
        wrong & judged,
        wrong_colours,
        sides,
        error,
        contrast,
        colour_error=max(colour_error, float(area_error.max())),
        shows_pips=light.pip_levels(exposure) >= MIN_PIP_LEVELS,
        swapped=_is_swapped(calibration, seen, screenshot, exposure),
    )


def _is_swapped(
    calibration: Calibration, seen: Array, screenshot: Picture, exposure: Array
) -> bool:
    """Asked outright, since a free white balance and a loose tolerance could hide it."""
    light, visible = calibration.light, calibration.visible
    usable = to_blocks(visible.astype(np.float32)) > 0.99
    actual = light.response.to_levels(to_blocks(seen[PANEL])[usable])

    def misfit(picture: Picture, gains: Array) -> float:
        predicted = np.clip(cv2.transform(light.predict(picture), light.exposing(gains)), 0, 1)
        return float(np.abs(light.response.to_levels(to_blocks(predicted)[usable]) - actual).mean())

    if (as_it_is := misfit(screenshot, exposure)) < MIN_SWAP_MISFIT:
        return False
    swapped = np.ascontiguousarray(screenshot[..., ::-1])
    return misfit(swapped, exposure_against(light, seen, swapped, visible)) < 0.8 * as_it_is


def _unexplained(actual: Array, expected: Array, judged: Array) -> Array:
    """The difference, less what a mild colour matrix and a sharpening filter account for."""
    grey = expected.mean(axis=2, keepdims=True)
    edges = [
        (each - blur(each, 0.8).reshape(each.shape))[PANEL] for each in (grey, expected - grey)
    ]
    difference, colours = (actual - expected)[PANEL], expected[PANEL] - DARK
    sample = tuple(axis[::5] for axis in np.nonzero(judged))
    limits = np.array([MAX_RECOLOURING] * 3 + [MAX_RESHARPENING] * 2)
    for channel in range(3):
        causes = np.dstack([colours, edges[0], edges[1][..., channel]])
        rows = causes[sample].astype(float)
        ridge = len(rows) * np.diag([30.0, 30, 30, 1, 1])
        shares = np.linalg.solve(rows.T @ rows + ridge, rows.T @ difference[sample][:, channel])
        difference[..., channel] -= causes @ np.clip(shares, -limits, limits).astype(np.float32)
    difference[~judged] = 0
    return np.ascontiguousarray(difference)


def _areas_by_colour(
    screenshot: Picture, judged: Array
) -> Iterator[tuple[Array, tuple[Array, ...], bool]]:
    """For each common colour: its pixels, a sample of them, and whether that is of flat areas."""
    flat = judged & (_worst(cv2.morphologyEx(screenshot, cv2.MORPH_GRADIENT, _NEIGHBOURS)) == 0)
    flat[[0, -1]] = flat[:, [0, -1]] = False
    codes = cv2.cvtColor(screenshot, cv2.COLOR_BGR2BGRA).view(np.uint32)[..., 0]
    for code, count in zip(*np.unique(codes[judged], return_counts=True), strict=True):
        if count >= MIN_FLAT_PIXELS:
            everywhere = judged & (codes == code)
            is_flat = np.count_nonzero(everywhere & flat) >= MIN_FLAT_PIXELS
            rows, columns = np.nonzero(everywhere & flat if is_flat else everywhere)
            step = 1 + len(rows) // 200
            yield everywhere, (rows[::step], columns[::step]), bool(is_flat)


def _lost_sides(light: Light, seen: Array, predicted: Array, visible: Array) -> list[str]:
    """Sides whose outermost line looks less like the picture than like what is beyond the panel."""
    beyond, trimmed = MARGIN - 1, predicted.copy()
    trimmed[[0, -1]] = seen[[beyond, -1 - beyond], MARGIN:-MARGIN]
    trimmed[:, [0, -1]] = seen[MARGIN:-MARGIN, [beyond, -1 - beyond]]
    views = [seen, *(light.through_lens(each, seen) for each in (predicted, trimmed))]
    edges = []
    for turns in range(len(SIDES)):
        usable = np.rot90(visible, turns)[0]
        strips = (np.rot90(each, turns)[_EDGE_LINES, MARGIN:-MARGIN] for each in views)
        edges.append([light.response.to_levels(each[:, usable]) for each in strips])
    # A lit rim spills onto every side, whereas a shift leaves the opposite side whole.
    spills = [
        np.maximum(np.median(actual[0] - whole[0], axis=0), 0) if actual.size else 0
        for actual, whole, _ in edges
    ]
    lost = []
    for turns, (side, (actual, whole, cut)) in enumerate(zip(SIDES, edges, strict=True)):
        actual[0] -= spills[turns - 2]
        telling = whole[0] - cut[0]
        size, step = (np.linalg.norm(each, axis=1) for each in (telling, whole[1] - whole[0]))
        # The lines further in tell how wrong the light is here, unless they are lost as well.
        misfit = np.linalg.norm(actual[2:] - whole[2:], axis=2).min(axis=0)
        clear = size > 14 + misfit + 0.15 * step
        there = ((actual[0] - cut[0]) * telling).sum(axis=1)[clear] / size[clear] ** 2
        if clear.sum() > 40 and np.median(there) < 0.35:
            lost.append(side)
    return lost


def likeness(picture: Array, other: Array, visible: Array) -> float:
    """The correlation of two pictures' detail, whatever their hues: 1 for the same, -1 inverted."""
    inner = cv2.erode(visible.astype(np.uint8), np.ones((7, 7), np.uint8)) > 0
    a, b = (_detail(each)[inner] for each in (picture, other))
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-6))


def _detail(picture: Array) -> Array:
    grey = picture.mean(axis=2, dtype=np.float32)
    return np.asarray(blur(grey, 0.7) - blur(grey, 3))


def _worst(channels: Array) -> Array:
    blue, green, red = cv2.split(channels)
    return cv2.max(cv2.max(blue, green), red)
