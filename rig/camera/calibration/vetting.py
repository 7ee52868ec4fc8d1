"""Tries a new calibration on its own photos, and measures how far it can be trusted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rig.camera.calibration.aligning import Pair
from rig.camera.calibration.geometry import Array
from rig.camera.calibration.model import Calibration
from rig.camera.comparing import PIXEL_TOLERANCE, Look, compare, likeness
from rig.camera.errors import CalibrationError

MIN_LIKENESS = 0.75
MIN_EDGE_ERROR = 0.2
MAX_EDGE_ERROR = 0.9
EDGE_ERROR_MARGIN = 1.5  # Other screens have finer detail than those it was measured on.
MAX_SPECKS = 40


def vet(calibration: Calibration, pairs: Sequence[Pair]) -> Calibration:
    looks = [compare(calibration, *pair) for pair in pairs]
    _check_pairing(looks, calibration.visible)
    calibration = replace(calibration, edge_error=_edge_error(looks))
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
    edges = contrast > 60
    worst = np.percentile((error[edges] - PIXEL_TOLERANCE) / contrast[edges], 99.8)
    return float(np.clip(0.17 + EDGE_ERROR_MARGIN * worst, MIN_EDGE_ERROR, MAX_EDGE_ERROR))
