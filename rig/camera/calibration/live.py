"""Calibrates a live camera, or confirms its stored calibration, while a board shows screens."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from rig.camera.calibration.alignment import Pair
from rig.camera.calibration.calibration import Calibration
from rig.camera.calibration.fit import calibrate
from rig.camera.calibration.light import SATURATED
from rig.camera.calibration.storage import load_calibration, save_calibration
from rig.camera.camera import Camera, same_view
from rig.camera.capture import is_stream, shutters
from rig.camera.comparison import Look, compare
from rig.camera.errors import CalibrationError, PanelFault, Symptom
from rig.camera.panel_check import check_panel, panel_attachments, photo_attachment
from rig.camera.pictures import Picture
from rig.verdict import BadInput, CameraFault, CameraMoved

Screens = Callable[[], Iterable[Picture]]  # Puts each picture on the board as it yields it.

SCREENS_TO_CONFIRM = 2
# How long a picture must hold still, as a share of the camera's patience: first, and if it lags.
STEADY_SHARES = (0.01, 0.3)
FIRST_PHOTO_SHARE = 0.1  # It has none before it to differ from, so it waits this much longer.
MAX_BURNT = 0.04
MAX_WRONG_PIXELS = 12


@dataclass(frozen=True)
class Fitting:
    calibration: Calibration
    looks: list[Look]
    shutter_ignored: bool


def confirm(camera: Camera, screens: Screens) -> bool:
    """Whether the calibration that the camera has, or has stored, still shows this board truly."""
    camera.calibrated = False
    if (calibration := camera.calibration or _stored(camera)) is None:
        return False
    camera.calibration = calibration
    if calibration.shutter:
        camera.set_shutter(calibration.shutter)
    try:
        for screenshot in itertools.islice(screens(), SCREENS_TO_CONFIRM):
            if fault := check_panel(camera, camera.look(screenshot)):
                raise fault
    except CameraMoved:
        return False
    camera.calibrated = True
    return True


def fit(camera: Camera, screens: Screens) -> Fitting:
    """Calibrate afresh. The stored calibration is replaced only by one that works."""
    camera.calibrated = False
    obeyed = is_stream(camera.source) or _tame_exposure(camera, screens)
    try:
        calibration, looks = _fit_once(camera, screens, STEADY_SHARES[0])
    except (CalibrationError, PanelFault) as problem:
        if isinstance(problem, PanelFault) and problem.kind is not Symptom.MISCOLOURED:
            raise  # A late frame can pass for another felt, but for nothing else.
        calibration, looks = _fit_once(camera, screens, STEADY_SHARES[1])
    calibration = replace(calibration, shutter=camera.shutter)
    if camera.calibration_file:
        save_calibration(calibration, camera.calibration_file)
    camera.calibration, camera.calibrated = calibration, True
    camera.fitted_at = time.monotonic()
    return Fitting(calibration, looks, shutter_ignored=not obeyed)


def _stored(camera: Camera) -> Calibration | None:
    if camera.calibration_file is None or not camera.calibration_file.exists():
        return None
    try:
        return load_calibration(camera.calibration_file)
    except BadInput as error:  # The set-up's fault, not the test's.
        raise CameraFault(str(error)) from None


def _fit_once(camera: Camera, screens: Screens, steady: float) -> tuple[Calibration, list[Look]]:
    pairs: list[Pair] = []
    for screenshot in screens():
        unlike, share = (pairs[-1][0], steady) if pairs else (None, steady + FIRST_PHOTO_SHARE)
        photo = camera.still(unlike, share * camera.patience_s)
        pairs.append((photo, screenshot))
        if len(pairs) == 3 and all(same_view(photo, other) for other, _ in pairs):
            break  # It does not see this board, and would wait in vain at every screen.
    try:
        calibration = calibrate(pairs)
        looks = [compare(calibration, *pair) for pair in pairs]
        _check_own_screens(looks)
    except (CalibrationError, PanelFault) as problem:
        problem.attachments = problem.attachments or [photo_attachment(pairs[0][0])]
        raise
    except BadInput as error:
        raise CalibrationError(f"the camera {camera.name} cannot be calibrated: {error}") from None
    return calibration, looks


def _check_own_screens(looks: list[Look]) -> None:
    """A calibration that cannot explain its own photos would raise false alarms all night."""
    sides = Counter(side for look in looks for side in look.lost_sides)
    if lost := [side for side, count in sides.items() if count > len(looks) / 2]:
        raise PanelFault(
            Symptom.SHIFTED,
            f"the picture's {' and '.join(lost)} edge is not on the glass "
            "(unless the case hides it from this camera)",
        )
    for look in looks:
        if look.wrong_colours:
            detail = ", ".join(map(str, look.wrong_colours[:3]))
            raise PanelFault(Symptom.MISCOLOURED, detail, panel_attachments(look))
    worst = max(looks, key=lambda look: int(look.wrong.sum()))
    if worst.wrong.sum() > MAX_WRONG_PIXELS:
        raise CalibrationError(
            f"{worst.wrong.sum()} pixels of a screen do not look like its screenshot: the camera "
            "faces another board, or glare, dirt or a defect spoils its view of this one",
            "look at the pictures; clean the glass, and shade it from lamps and windows",
            attachments=panel_attachments(worst),
        )


def _tame_exposure(camera: Camera, screens: Screens) -> bool:
    """Shorten the exposure until the panel is not burnt out. False if the camera ignores that.

    Left to itself, a camera exposes for the dim desk. What it reports of a setting is no proof,
    so the picture decides.
    """
    camera.set_shutter(0)
    before, photo = (camera.still(None, 0.5) for _ in itertools.islice(screens(), 2))
    if before.shape != photo.shape:
        return True
    panel = cv2.dilate(cv2.absdiff(before, photo).max(axis=2), np.ones((9, 9))) > 30
    means: list[float] = []
    for shutter in shutters():
        if not panel.any() or (photo.max(axis=2)[panel] >= SATURATED).mean() <= MAX_BURNT:
            break
        reported = camera.set_shutter(shutter)
        photo = camera.still(None, 0.5)
        means.append(float(photo.mean()))
        if len(means) > 1 and means[-1] > 0.97 * means[-2]:
            camera.set_shutter(0)
            return False
        if reported != shutter and len(means) > 1:  # It is at the end of its range.
            break
    return True
