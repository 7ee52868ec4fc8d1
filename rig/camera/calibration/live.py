"""Calibrates a live camera, or confirms its stored calibration, while a board shows screens."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from rig.camera.calibration.alignment import Pair
from rig.camera.calibration.calibration import Calibration
from rig.camera.calibration.fit import calibrate
from rig.camera.calibration.locking import lock_controls
from rig.camera.calibration.storage import load_calibration, save_calibration
from rig.camera.camera import Camera, same_view
from rig.camera.capture import REPLUG_REMEDY, is_stream
from rig.camera.comparison import Look, compare
from rig.camera.controls import CameraSettings
from rig.camera.errors import CalibrationError, PanelFault, Symptom
from rig.camera.panel_check import check_panel, panel_attachments, photo_attachment
from rig.camera.pictures import Picture
from rig.verdict import BadInput, CameraFault, CameraMoved

Screens = Callable[[], Iterable[Picture]]  # Puts each picture on the board as it yields it.

SCREENS_TO_CONFIRM = 2
# How long a picture must hold still, as shares of the camera's patience.
STEADY_SHARE = 0.01
FIRST_PHOTO_SHARE = 0.1  # It has none before it to differ from, so it waits this much longer.
SCREENS_TO_TIME = 2
GOOD_PANEL_PX = 360  # Below it, a larger frame is worth its cost.
LARGER_FRAMES_PX = ((1920, 1080), (2560, 1440), (3840, 2160))
MAX_WRONG_PIXELS = 12


@dataclass(frozen=True)
class Fitting:
    calibration: Calibration
    looks: list[Look]


def confirm(camera: Camera, screens: Screens) -> bool:
    """Whether the calibration that the camera has, or has stored, still shows this board truly."""
    camera.calibrated = False
    if camera.needs_fitting or (calibration := camera.calibration or _stored(camera)) is None:
        return False
    camera.calibration = calibration
    camera.latency_s = max(camera.latency_s, calibration.latency_s)
    if not is_stream(camera.source):
        camera.adjust(calibration.settings)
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
    if is_stream(camera.source):
        fitting = _fit_however_late(camera, screens)
    else:
        fitting = _fit_at(camera, screens, CameraSettings().frame_px)
        fitting = _with_larger_frames(camera, screens, fitting)
    if camera.calibration_file:
        save_calibration(fitting.calibration, camera.calibration_file)
    camera.calibration, camera.calibrated = fitting.calibration, True
    camera.fitted_at, camera.needs_fitting, camera.doubted_at = camera.clock(), False, None
    return fitting


def _with_larger_frames(camera: Camera, screens: Screens, fitting: Fitting) -> Fitting:
    """A better fitting, if the panel is small and the camera has more pixels to give."""
    geometry = fitting.calibration.geometry
    wanted_px = geometry.frame_px[0] * GOOD_PANEL_PX / geometry.panel_px
    if wanted_px <= geometry.frame_px[0]:
        return fitting
    large_enough = (each for each in LARGER_FRAMES_PX if each[0] >= wanted_px)
    frame_px = next(large_enough, LARGER_FRAMES_PX[-1])
    settings = camera.settings
    with suppress(CameraFault, PanelFault):  # The mode may be beyond the camera, or the cable.
        camera.adjust(replace(settings, frame_px=frame_px))
        if camera.still().shape[1] > geometry.frame_px[0]:
            larger = _fit_at(camera, screens, frame_px)
            if larger.calibration.geometry.panel_px > 1.1 * geometry.panel_px:
                return larger
    camera.adjust(settings)
    return fitting


def _fit_at(camera: Camera, screens: Screens, frame_px: tuple[int, int]) -> Fitting:
    camera.adjust(CameraSettings(frame_px))
    lock_controls(camera, [camera.still(None, 0.5) for _ in itertools.islice(screens(), 2)])
    return _fit_however_late(camera, screens)


def _fit_however_late(camera: Camera, screens: Screens) -> Fitting:
    """Most cameras are prompt. A late one pairs photos with the wrong screens, so it is timed."""
    pairs = _photograph(camera, screens)
    try:
        return _fit_pairs(camera, pairs)
    except (CalibrationError, PanelFault) as problem:
        is_mirrored = isinstance(problem, PanelFault) and problem.kind is Symptom.MIRRORED
        if is_mirrored or _never_change(pairs):  # Lateness explains neither.
            raise
    for _ in itertools.islice(screens(), SCREENS_TO_TIME):
        camera.still(None, camera.patience_s)
        camera.latency_s = max(camera.latency_s, camera.last_change_s)
    return _fit_pairs(camera, _photograph(camera, screens, hold_s=1.2 * camera.latency_s + 0.2))


def _stored(camera: Camera) -> Calibration | None:
    if camera.calibration_file is None or not camera.calibration_file.exists():
        return None
    try:
        return load_calibration(camera.calibration_file)
    except BadInput as error:  # The set-up's fault, not the test's.
        raise CameraFault(str(error)) from None


def _photograph(camera: Camera, screens: Screens, hold_s: float = 0.0) -> list[Pair]:
    pairs: list[Pair] = []
    for screenshot in screens():
        unlike, share = (pairs[-1][0], 0.0) if pairs else (None, FIRST_PHOTO_SHARE)
        photo = camera.still(unlike, hold_s + (STEADY_SHARE + share) * camera.patience_s)
        pairs.append((photo, screenshot))
        if len(pairs) == 3 and _never_change(pairs):
            break  # It does not see this board, and would wait in vain at every screen.
    return pairs


def _never_change(pairs: list[Pair]) -> bool:
    return all(same_view(photo, pairs[0][0]) for photo, _ in pairs)


def _fit_pairs(camera: Camera, pairs: list[Pair]) -> Fitting:
    try:
        _check_not_frozen(camera, pairs)
        calibration = calibrate(pairs)
        looks = [compare(calibration, *pair) for pair in pairs]
        _check_own_screens(looks)
    except (CalibrationError, PanelFault) as problem:
        problem.attachments = problem.attachments or [photo_attachment(pairs[0][0])]
        raise
    except BadInput as error:
        raise CalibrationError(f"the camera {camera.name} cannot be calibrated: {error}") from None
    calibration = replace(calibration, locks=camera.settings.locks, latency_s=camera.latency_s)
    return Fitting(calibration, looks)


def _check_not_frozen(camera: Camera, pairs: list[Pair]) -> None:
    (photo, screenshot), *others = pairs
    if all(np.array_equal(photo, each) for each, _ in others) and not all(
        np.array_equal(screenshot, each) for _, each in others
    ):
        raise CalibrationError(
            f"the camera {camera.name} sends the same frame whatever the board shows: "
            "it is frozen or faces something else, or the panel is dark",
            f"`rig shot` saves what it sees; if that is old, {REPLUG_REMEDY}",
        )


def _check_own_screens(looks: list[Look]) -> None:
    """A calibration that cannot explain its own photos would raise false alarms all night."""
    sides = Counter(side for look in looks for side in look.lost_sides)
    if lost := [side for side, count in sides.items() if count > 1]:
        raise PanelFault(
            Symptom.SHIFTED,
            f"the picture's {' and '.join(lost)} edge is not on the glass "
            "(unless the case hides it from this camera)",
        )
    for look in looks:
        if look.wrong_colours:
            detail = ", ".join(map(str, look.wrong_colours[:3]))
            raise CalibrationError(
                f"the camera or the panel has a colour wrong: {detail}",
                "look at the panel; if it is right, turn off the camera's colour effects",
                attachments=panel_attachments(look),
            )
    worst = max(looks, key=lambda look: int(look.wrong.sum()))
    if worst.wrong.sum() > MAX_WRONG_PIXELS:
        raise CalibrationError(
            f"{worst.wrong.sum()} pixels of a screen do not look like its screenshot: the camera "
            "faces another board, or glare, dirt or a defect spoils its view of this one",
            "look at the pictures; clean the glass, and shade it from lamps and windows",
            attachments=panel_attachments(worst),
        )
