"""Proves that the panel shows a die's pips, from a photo that may be too soft to read."""

from collections.abc import Sequence

import cv2
import numpy as np

from rig.camera.calibration.calibration import Calibration
from rig.camera.comparison import PIXEL_TOLERANCE, Look, compare
from rig.camera.pictures import Picture
from rig.games.chyacht.vision.dice import discs
from rig.games.chyacht.vision.networks import Place
from rig.games.chyacht.vision.pips import LARGEST_PIP_PX
from rig.games.chyacht.vision.top_outline import Mask

TOP_RADIUS_EDGES = 0.6
MOST_ERROR = 10  # In levels of 255. A pip beside the outline may be much fainter than a lone one.
LEAST_PIP_TO_ERROR = 2.5


def prove_tops(calibration: Calibration, look: Look, places: Sequence[Place]) -> list[bool]:
    """For each top: whether it differs from the screenshot by far less than one pip would."""
    altered = look.screenshot.copy()
    pips = [paint_out_a_pip(altered, place) for place in places]
    without_pips = compare(calibration, look.photo, altered).error
    errors = [float(look.error[discs([place], TOP_RADIUS_EDGES)].max()) for place in places]
    return [
        error < MOST_ERROR
        and float(without_pips[pip].max(initial=0))
        > max(PIXEL_TOLERANCE, LEAST_PIP_TO_ERROR * error)
        for pip, error in zip(pips, errors, strict=True)
    ]


def paint_out_a_pip(screenshot: Picture, place: Place) -> Mask:
    """The lone pip nearest to this top's middle, if it has one. Gives the pixels round it."""
    x, y, edge_px = place
    middle = discs([place], 1 / 3)
    colours, counts = np.unique(screenshot[middle], axis=0, return_counts=True)
    body = colours[counts.argmax()]
    # Pips stand out from the body at least as much as anything else near them does.
    grey = cv2.cvtColor(screenshot, cv2.COLOR_BGR2GRAY).astype(np.int16)
    gaps = np.abs(grey - cv2.cvtColor(body[None, None], cv2.COLOR_BGR2GRAY))
    near = cv2.dilate(middle.astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
    marks = (gaps > 0.8 * gaps[near].max()).astype(np.uint8)
    _, labels, sizes, centres = cv2.connectedComponentsWithStats(marks, connectivity=4)
    distances = np.hypot(*(centres - (x, y)).T)
    is_pip = (sizes[:, cv2.CC_STAT_AREA] <= LARGEST_PIP_PX) & (distances < 0.55 * edge_px)
    pip = (labels == np.where(is_pip, distances, np.inf).argmin()) & is_pip.any()
    screenshot[pip] = body
    return np.asarray(cv2.dilate(pip.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0)
