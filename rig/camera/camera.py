"""A camera that faces one board's panel."""

import time
from collections import deque
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

import cv2

from rig.camera import PATIENCE_S
from rig.camera.calibration.calibration import Calibration
from rig.camera.calibration.geometry import SPAN, Array, shrink
from rig.camera.capture import Capture, describe
from rig.camera.comparison import Look, compare
from rig.camera.pictures import Picture
from rig.files.storage import rig_home, safe_name
from rig.verdict import CameraFault, CameraMoved

__all__ = ["Camera", "Look", "calibration_file", "same_view"]

MIN_WRONG_FRAMES = 4  # However slow the host is.
STEADY_LEVELS = 14
SCREENS_REMEMBERED = 4


def calibration_file(board: str) -> Path:
    return rig_home() / "calibrations" / f"{safe_name(board)}.npz"


class Camera:
    """Opens on first use, and again after a loss. Without a file, calibration stays in memory."""

    def __init__(
        self, source: str, calibration_file: Path | None = None, patience_s: float = PATIENCE_S
    ) -> None:
        self.source = source
        self.name = describe(source)
        self.calibration_file = calibration_file
        self.patience_s = patience_s
        self.calibration: Calibration | None = None
        self.calibrated = False  # In this process it has been proved to face its own board.
        self.fitted_at: float | None = None  # By time.monotonic. None if it came from the file.
        self.earlier_screens: deque[Picture] = deque(maxlen=SCREENS_REMEMBERED)
        self._capture: Capture | None = None
        self.shutter = 0.0

    def look(self, screenshot: Picture) -> Look:
        """A settled picture from after this call. Pass it to `check_panel` before trusting it.

        Frames are late by an unknown time, so this waits for one that shows the screenshot, and
        gives the last one if none does.
        """
        calibration = self.calibration
        if calibration is None:
            raise CameraMoved(f"the camera {self.name} is not calibrated", "run `rig calibrate`")
        look = None
        with closing(self._frames_for(self.patience_s)) as frames:
            before = None
            for photo in frames:
                panel = self._panel_thumbnail(calibration, photo)
                if before is not None and _steady(before, panel):
                    look = compare(calibration, photo, screenshot)
                    if look.matches:
                        self.earlier_screens.append(screenshot)
                        break
                before = panel
        if look is None:
            raise CameraFault(
                f"the picture from the camera {self.name} never settled",
                "steady the camera and the board, and shade them from flickering light",
            )
        return look

    def still(self, unlike: Picture | None = None, steady_s: float = 0.1) -> Picture:
        """A photo, with no need of a calibration: once it differs from `unlike` and holds still."""
        old = None if unlike is None else _thumbnail(unlike)
        first, since = None, 0.0
        with closing(self._frames_for(self.patience_s + steady_s)) as frames:
            for photo in frames:
                now = _thumbnail(photo)
                if first is None or not _steady(first, now):
                    first, since = now, time.monotonic()
                elif time.monotonic() - since >= steady_s and (
                    old is None or not _steady(old, now)
                ):
                    break
        return photo

    def frames(self) -> Generator[Picture, None, None]:
        """Each new frame, as it comes."""
        return self._open().frames()

    def set_shutter(self, shutter: float) -> float:
        """Fix the exposure, or free it with 0, and give what the camera reports."""
        reported = self._open().set_shutter(shutter)
        self.shutter = shutter
        return reported

    def moved(self, cause: str) -> CameraMoved:
        """Withdraw trust in the calibration, and give the error that says why."""
        self.calibrated = False
        return CameraMoved(f"the camera {self.name} {cause}", "run `rig calibrate`")

    def close(self) -> None:
        capture, self._capture = self._capture, None
        if capture:
            capture.close()

    def _open(self) -> Capture:
        if self._capture and self._capture.lost:
            self.close()
        if self._capture is None:
            self._capture = Capture(self.source, self.patience_s)
            if self.shutter:
                self._capture.set_shutter(self.shutter)
        return self._capture

    def _frames_for(self, duration_s: float) -> Generator[Picture, None, None]:
        """The time runs from the first frame, since a camera can take seconds to start."""
        try:
            with closing(self.frames()) as frames:
                deadline = None
                for count, photo in enumerate(frames, 1):
                    deadline = deadline or time.monotonic() + duration_s
                    yield photo
                    if count >= MIN_WRONG_FRAMES and time.monotonic() > deadline:
                        return
        except CameraFault:
            self.calibrated = False  # What comes back under this name may be another camera.
            raise

    def _panel_thumbnail(self, calibration: Calibration, photo: Picture) -> Array:
        if photo.shape[1::-1] != calibration.geometry.frame_px:
            raise self.moved("has changed the size of its frames")
        return shrink(calibration.geometry.sample(photo, 2), SPAN // 4)


def same_view(photo: Picture, other: Picture) -> bool:
    return _steady(_thumbnail(photo), _thumbnail(other))


def _steady(before: Array, after: Array) -> bool:
    return before.shape == after.shape and cv2.absdiff(before, after).max() < STEADY_LEVELS


def _thumbnail(photo: Picture) -> Array:
    return cv2.resize(photo, (80, 48), interpolation=cv2.INTER_AREA)
