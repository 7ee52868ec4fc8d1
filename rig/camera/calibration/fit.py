"""Calibration with no markers: the rig knows what the screen shows, and looks for that."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from rig.camera.calibration.alignment import FINE, Pair, align
from rig.camera.calibration.calibration import Calibration, Sharpener, as_colour, receive, scene_of
from rig.camera.calibration.finder import CERTAIN, Finder
from rig.camera.calibration.geometry import PANEL, SIDE, Array, Geometry, shrink
from rig.camera.calibration.light import Light, exposure_against, to_light
from rig.camera.calibration.light_fit import fit_light
from rig.camera.comparison import PIXEL_TOLERANCE, Look, compare, likeness
from rig.camera.errors import CalibrationError, PanelFault, Symptom
from rig.camera.pictures import Picture
from rig.verdict import BadInput

MIN_LIKENESS = 0.75
MIN_EDGE_ERROR = 0.12
MAX_EDGE_ERROR = 0.9
EDGE_ERROR_MARGIN = 1.5  # Other screens have finer detail than those it was measured on.
MAX_SPECKS = 40
MAX_COLOUR_ERROR = 40
BLURS = (0.1, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9, 1.0, 1.2, 1.5, 2.0)


def vet(calibration: Calibration, pairs: Sequence[Pair]) -> Calibration:
    looks = [compare(calibration, *pair) for pair in pairs]
    _check_pairing(looks, calibration.visible)
    colour_error = min(max(look.colour_error for look in looks), MAX_COLOUR_ERROR)
    calibration = replace(calibration, edge_error=_edge_error(looks), colour_error=colour_error)
    specks = np.mean([compare(calibration, *pair).wrong for pair in pairs], axis=0) >= 0.5
    return replace(calibration, specks=specks) if specks.sum() <= MAX_SPECKS else calibration


def _check_pairing(looks: Sequence[Look], visible: Array) -> None:
    for number, look in enumerate(looks):
        alike = [likeness(look.picture, other.screenshot, visible) for other in looks]
        if alike[number] < max(MIN_LIKENESS, max(alike) - 0.02):
            raise CalibrationError(
                f"photo {number + 1} of {len(looks)} does not show its screenshot",
                "pair each photo with the screen of the same moment, keep the camera still and in "
                "focus, and see that it faces this board and not another",
            )


def _edge_error(looks: Sequence[Look]) -> float:
    error = np.array([look.error for look in looks])
    contrast = np.array([look.contrast for look in looks])
    edges = contrast > 30
    worst = np.percentile((error[edges] - PIXEL_TOLERANCE) / contrast[edges], 99.8)
    return float(np.clip(0.12 + EDGE_ERROR_MARGIN * worst, MIN_EDGE_ERROR, MAX_EDGE_ERROR))


MIN_PAIRS = 3
MAX_PAIRS = 8  # Of more than these, an even spread is used.
PAIRS_TO_ALIGN = 3
MAX_PHOTO_PIXELS = 4096 * 3072
MIN_DETAIL = 4.0  # The standard deviation of a picture's levels.


def calibrate(pairs: Iterable[tuple[Picture, Picture]]) -> Calibration:
    """Calibrate from three or more camera frames, each with its 128x128 screenshot, all BGR.

    Raises `CalibrationError` if the photos do not show those pictures, and `PanelFault` if they
    show them mirrored or in other colours.
    """
    chosen = _spread(_checked(pairs), MAX_PAIRS)
    few = _spread(chosen, PAIRS_TO_ALIGN)
    geometry = align(few, _find_panel(few), FINE).geometry
    samples = [geometry.sample(geometry.soften(photo, 2), 2) for photo, _ in chosen]
    light = fit_light(samples, [picture for _, picture in chosen], geometry.in_frame())
    _check_colours(light)
    geometry = align(few, geometry, FINE[-3:], (light.response.gamma, light.panel_gamma)).geometry
    return vet(_learn_to_develop(chosen, geometry, light), chosen)


def _checked(pairs: Iterable[tuple[Picture, Picture]]) -> list[Pair]:
    checked = []
    for number, pair in enumerate(pairs, 1):
        if not isinstance(pair, Sequence) or len(pair) != 2:
            raise BadInput(f"pair {number} should be (photo, screenshot)")
        photo = as_colour(pair[0], f"the photo of pair {number}")
        picture = as_colour(pair[1], f"the screenshot of pair {number}")
        if picture.shape[:2] != (SIDE, SIDE):
            size = "{1}x{0}".format(*picture.shape)
            raise BadInput(f"the screenshot of pair {number} is {size}; it should be 128x128")
        if min(photo.shape[:2]) < SIDE or photo.size > 3 * MAX_PHOTO_PIXELS:
            size = "{1}x{0}".format(*photo.shape)
            raise BadInput(f"the photo of pair {number} is {size}; use 128x128 to 4096x3072")
        checked.append((photo, picture))
    if len({photo.shape for photo, _ in checked}) > 1:
        raise BadInput("the photos differ in size; take them all with one camera in one mode")
    useful = [pair for pair in checked if cv2.meanStdDev(pair[1])[1].max() > MIN_DETAIL]
    if len(useful) < MIN_PAIRS:
        blank = " whose screenshot is not blank" * (len(useful) < len(checked))
        raise BadInput(f"calibration needs {MIN_PAIRS} or more pairs{blank}, and got {len(useful)}")
    return useful


def _spread(pairs: Sequence[Pair], limit: int) -> list[Pair]:
    count = min(limit, len(pairs))
    return [pairs[n * len(pairs) // count] for n in range(count)]


def _find_panel(pairs: Sequence[Pair]) -> Geometry:
    if all(cv2.meanStdDev(photo)[1].max() < MIN_DETAIL for photo, _ in pairs):
        raise CalibrationError(
            "the camera's frames are blank", "uncover the lens, and see that the panel is lit"
        )
    finder = Finder(pairs)
    found = finder.find()
    if not found or found.likeness < CERTAIN:
        doubt = max(CERTAIN - 0.1, found.likeness if found else 0)
        if (mirrored := finder.find(np.fliplr)) and mirrored.likeness > doubt:
            raise PanelFault(Symptom.MIRRORED, "the camera sees each screen's mirror image")
        if (negative := finder.find(np.invert)) and negative.likeness > doubt:
            raise PanelFault(Symptom.MISCOLOURED, "the camera sees each screen's negative")
    if not found:
        raise CalibrationError(
            "the board's screens are nowhere in the camera's frames: "
            "it faces something else, is far out of focus, or the panel is dark",
            "aim it at this board's panel, which should fill half the frame's height or more; "
            "`rig shot` saves what it sees",
        )
    return found.geometry


def _check_colours(light: Light) -> None:
    """A colour matrix could undo swapped or missing colours, and so hide them for good."""
    mixing = np.maximum(light.on_sensor(light.mixing.T).T, 0)
    balanced = mixing / (mixing.sum(axis=1, keepdims=True) + 1e-6)  # Whatever the camera's white.
    strengths = balanced.sum(axis=0) ** (1 / light.response.gamma)
    names = ("blue", "green", "red")
    if strengths.min() < 0.4 * strengths.max():
        raise PanelFault(Symptom.MISCOLOURED, f"it shows no {names[strengths.argmin()]}")
    if np.linalg.cond(balanced / balanced.sum(axis=0)) > 12:
        raise CalibrationError(
            "the camera does not tell the panel's colours apart",
            "use a colour camera, and lower its exposure if the picture is washed out",
        )
    order = max(itertools.permutations(range(3)), key=lambda rows: mixing[rows, range(3)].prod())
    if swaps := [f"{names[n]} shows as {names[seen]}" for n, seen in enumerate(order) if n != seen]:
        raise PanelFault(Symptom.MISCOLOURED, ", and ".join(swaps))


def _learn_to_develop(pairs: Sequence[Pair], geometry: Geometry, light: Light) -> Calibration:
    visible = geometry.in_frame()[PANEL]
    pictures = [picture for _, picture in pairs]
    received = [receive(geometry, photo, light.response) for photo, _ in pairs]
    shots = [
        (each, exposure_against(light, shrink(each), picture, visible))
        for each, picture in zip(received, pictures, strict=True)
    ]
    inner = _inner(visible)
    light = with_blur(light, pairs[:PAIRS_TO_ALIGN], geometry)
    truths = [to_light(picture, light.panel_gamma) for picture in pictures]
    calibration = Calibration(
        geometry=geometry,
        light=light,
        sharpener=Sharpener.learn([light.undo(*shot) for shot in shots], truths, inner),
        tone=np.arange(256, dtype=np.uint8)[:, None].repeat(3, axis=1),
        scene=scene_of(pairs[0][0]),
    )
    developed = np.concatenate([calibration.develop(*shot)[inner] for shot in shots])
    meant = np.concatenate([picture[inner] for picture in pictures])
    curves = [_tone_curve(developed[:, channel], meant[:, channel]) for channel in range(3)]
    return replace(calibration, tone=np.stack(curves, axis=1))


def _inner(visible: Array) -> Array:
    """The outermost pixels teach nothing, so that a shifted panel's missing edge is not learned."""
    return cv2.erode(visible.astype(np.uint8), np.ones((7, 7), np.uint8), borderValue=[0]) > 0


def with_blur(light: Light, pairs: Sequence[Pair], geometry: Geometry) -> Light:
    """With the blur that makes the screenshots most like their photos."""
    visible, views = geometry.in_frame()[PANEL], []
    usable = _inner(visible)
    for photo, picture in pairs:
        seen = shrink(receive(geometry, photo, light.response))
        exposure = light.exposing(exposure_against(light, seen, picture, visible))
        views.append((cv2.transform(light.predict(picture), exposure), seen))

    def misfit(trial: Light) -> float:
        errors = (cv2.sqrt(trial.through_lens(*view)) - cv2.sqrt(view[1]) for view in views)
        return sum(float(np.square(error[PANEL].mean(axis=2)[usable]).mean()) for error in errors)

    return min((replace(light, blur_px=sigma) for sigma in BLURS), key=misfit)


def _tone_curve(developed: Array, meant: Array) -> Array:
    """A gentle correction for whatever of the LCD's and the camera's curves is not a gamma."""
    levels = np.arange(256)
    known = np.flatnonzero(np.bincount(meant) >= 30)
    seen = np.array([np.median(developed[meant == level]) for level in known])
    nearness = np.exp(-(((levels[:, None] - seen) / 30) ** 2))
    correction = nearness @ np.clip(known - seen, -30, 30) / (nearness.sum(axis=1) + 0.2)
    return np.maximum.accumulate(np.clip(np.round(levels + correction), 0, 255)).astype(np.uint8)
