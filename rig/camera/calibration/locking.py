"""Locks a camera's white balance, focus and exposure at what suits the panel.

What a camera reports of a setting is no proof, so the picture decides whether a lock is kept.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from rig.camera.calibration.geometry import Array, blur
from rig.camera.camera import Camera
from rig.camera.controls import Control, shutters
from rig.camera.pictures import Picture

SETTLE_S = 0.5
BURNT_LEVEL = 250
MAX_BURNT = 0.02
MIN_WHITE_LEVEL = 110
SHARPNESS_KEPT = 0.85


def lock_controls(camera: Camera, photos: Sequence[Picture]) -> None:
    """`photos` are of two screens, the last still on show. Where they differ is the panel."""
    before, photo = photos[0], photos[-1]
    if before.shape != photo.shape:
        return
    panel = _changed(before, photo)
    if not panel.any():
        return
    _lock_exposure(camera, panel)  # First, since a lens cannot focus on a burnt-out panel.
    photo = camera.still(None, SETTLE_S)
    readings = camera.adjust(camera.settings)
    _lock(camera, Control.WHITE_BALANCE, readings[Control.WHITE_BALANCE].value)
    # Some cameras report where the lens was last put by hand, and would go back there.
    if _lock(camera, Control.FOCUS, readings[Control.FOCUS].value):
        sharpness = _sharpness(camera.still(None, SETTLE_S), panel)
        if sharpness < SHARPNESS_KEPT * _sharpness(photo, panel):
            _free(camera, Control.FOCUS)


def _changed(before: Picture, photo: Picture) -> Array:
    """Where detail differs. Brightness is no guide, since exposure changes the whole frame."""
    then, now = (_detail(each) for each in (before, photo))
    difference = cv2.blur(np.abs(then - now), (25, 25))
    return np.asarray(difference > max(1.5, 0.3 * float(difference.max())))


def _lock_exposure(camera: Camera, panel: Array) -> None:
    """The longest that does not burn the panel out, since a camera exposes for the dim desk."""
    chosen, is_obeyed, brightest = None, False, 0.0
    for shutter in shutters():
        if not _lock(camera, Control.EXPOSURE, shutter):
            continue  # It may be beyond this camera's range.
        shortest = shutter
        photo = camera.still(None, SETTLE_S)
        levels = photo.max(axis=2)[panel]
        brightest = max(brightest, float(photo.mean()))
        is_obeyed = is_obeyed or photo.mean() < 0.9 * brightest
        if chosen is None and (levels >= BURNT_LEVEL).mean() <= MAX_BURNT:
            if np.percentile(levels, 99) < MIN_WHITE_LEVEL:
                is_obeyed = False  # Only its automatics can raise its gain.
                break
            chosen = shutter
        if chosen is not None and is_obeyed:
            break
    if is_obeyed:
        _lock(camera, Control.EXPOSURE, shortest if chosen is None else chosen)
    else:
        _free(camera, Control.EXPOSURE)


def _lock(camera: Camera, control: Control, value: float) -> bool:
    is_readable = value >= 0 or control is Control.EXPOSURE
    if is_readable and camera.adjust(camera.settings.locking(control, value))[control].is_locked:
        return True
    _free(camera, control)
    return False


def _free(camera: Camera, control: Control) -> None:
    camera.adjust(camera.settings.locking(control, None))


def _detail(photo: Picture) -> Array:
    grey = cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return np.asarray(blur(grey, 1.5) - blur(grey, 4))


def _sharpness(photo: Picture, panel: Array) -> float:
    return float(_detail(photo)[panel].std() / (photo[panel].std() + 1e-6))
