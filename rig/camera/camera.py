"""A camera that faces one board's panel."""

import time
from collections import deque
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from rig.camera import PATIENCE_S
from rig.camera.calibration.calibration import Calibration
from rig.camera.calibration.geometry import SPAN, Array, shrink
from rig.camera.capture import REPLUG_REMEDY, Capture, describe, is_stream
from rig.camera.comparison import Look, compare
from rig.camera.controls import CameraSettings, Control, Readings
from rig.camera.pictures import Picture
from rig.files.storage import rig_home, safe_name
from rig.verdict import CameraFault, CameraMoved

__all__ = ["Camera", "Look", "calibration_file", "same_view"]

MIN_WRONG_FRAMES = 4  # However slow the host is.
STEADY_LEVELS = 14
SAME_LEVELS = 4
PLAINLY_WRONG_PIXELS = 50  # Noise cannot account for so many.
MOST_WAITS = 3  # For a view that keeps changing, in units of the camera's patience.
SCREENS_REMEMBERED = 4


def calibration_file(board: str) -> Path:
    return rig_home() / "calibrations" / f"{safe_name(board)}.npz"


class Camera:
    """Opens on first use, and again after a loss. Without a file, calibration stays in memory."""

    clock = staticmethod(time.monotonic)

    def __init__(
        self, source: str, calibration_file: Path | None = None, patience_s: float = PATIENCE_S
    ) -> None:
        self.source = source
        self.name = describe(source)
        self.calibration_file = calibration_file
        self.patience_s = patience_s
        self.calibration: Calibration | None = None
        self.calibrated = False  # In this process it has been proved to face its own board.
        self.fitted_at: float | None = None  # By its clock. None if it came from the file.
        self.earlier_screens: deque[Picture] = deque(maxlen=SCREENS_REMEMBERED)
        self.needs_fitting = False  # The calibration fits some screens, and failed on another.
        self.doubted_at: float | None = None  # When a panel's fault was last put down to it.
        self.latency_s = 0.0  # The longest that a new screen has taken to arrive.
        self.last_change_s = 0.0  # How long the view went on changing in the last `still`.
        self.settings = CameraSettings()
        self._capture: Capture | None = None
        self._last_panel: Array | None = None

    @property
    def shutter(self) -> float:
        return self.settings.locks.get(Control.EXPOSURE, 0.0)

    def look(self, screenshot: Picture) -> Look:
        """A settled picture from after this call. Pass it to `check_panel` before trusting it.

        Frames are late by an unknown time, so this waits for one that shows the screenshot. A
        wrong picture is believed only when it has stayed for longer than they could be late.
        """
        calibration = self.calibration
        if calibration is None:
            raise CameraMoved(f"the camera {self.name} is not calibrated", "run `rig calibrate`")
        wait_s = self.patience_s + self.latency_s
        view, look, compared = _View(), None, None
        with closing(self._frames_for(MOST_WAITS * wait_s)) as frames:
            for elapsed_s, photo in frames:
                panel = self._panel_thumbnail(calibration, photo)
                if not view.holds(elapsed_s, photo, panel):
                    continue
                if look is None or not _is_as_wrong(look, compared, panel):
                    look, compared = compare(calibration, photo, screenshot), panel
                if look.matches:
                    self.earlier_screens.append(screenshot)
                    self.latency_s = max(self.latency_s, view.since_s)
                    self._last_panel = panel
                    return look
                is_old = self._last_panel is not None and _steady(self._last_panel, panel)
                if view.frames >= MIN_WRONG_FRAMES and view.held_s > wait_s * (1 + is_old):
                    if is_old and view.repeats:
                        raise self._frozen()
                    return replace(look, repeats=view.repeats)
        raise CameraFault(
            f"the picture from the camera {self.name} never settled",
            "steady the camera and the board, and shade them from flickering light; "
            "if its picture comes late, raise `camera_seconds` in the shelf file",
        )

    def still(self, unlike: Picture | None = None, steady_s: float = 0.1) -> Picture:
        """A photo, with no need of a calibration: once it differs from `unlike` and holds still."""
        old = None if unlike is None else _thumbnail(unlike)
        view = _View()
        with closing(self._frames_for(self.patience_s + self.latency_s + steady_s)) as frames:
            for elapsed_s, photo in frames:
                now = _thumbnail(photo)
                is_new = old is None or not _steady(old, now)
                if view.holds(elapsed_s, photo, now) and view.held_s >= steady_s and is_new:
                    break
        self.last_change_s = view.since_s
        return photo

    def frames(self) -> Generator[Picture, None, None]:
        """Each new frame, as it comes."""
        return self._open().frames()

    def set_shutter(self, shutter: float) -> float:
        """Fix the exposure, or free it with 0, and give what the camera reports."""
        readings = self.adjust(self.settings.locking(Control.EXPOSURE, shutter or None))
        return readings[Control.EXPOSURE].value

    def adjust(self, settings: CameraSettings) -> Readings:
        """Keep these settings until it is closed. Gives what the camera reports."""
        if settings.frame_px != self.settings.frame_px and not is_stream(self.source):
            self.close()
        self.settings = settings
        return self._open().lock(settings.locks)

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
            self._capture = Capture(self.source, self.patience_s, self.settings.frame_px)
            if self.settings.locks:
                self._capture.lock(self.settings.locks)
        return self._capture

    def _frozen(self) -> CameraFault:
        self.calibrated = False
        self.close()
        return CameraFault(
            f"the camera {self.name} is frozen: it sends the same frame over and over, "
            "though the screen has changed",
            f"{REPLUG_REMEDY}; if it recurs at this step, see whether the panel is stuck",
        )

    def _frames_for(self, duration_s: float) -> Generator[tuple[float, Picture], None, None]:
        """Each with its time, which runs from the first, since a camera takes seconds to start."""
        try:
            with closing(self.frames()) as frames:
                start = None
                for count, photo in enumerate(frames, 1):
                    start = self.clock() if start is None else start
                    elapsed_s = self.clock() - start
                    yield elapsed_s, photo
                    if count > MOST_WAITS * MIN_WRONG_FRAMES and elapsed_s > duration_s:
                        return
        except CameraFault:
            self.calibrated = False  # What comes back under this name may be another camera.
            raise

    def _panel_thumbnail(self, calibration: Calibration, photo: Picture) -> Array:
        if photo.shape[1::-1] != calibration.geometry.frame_px:
            raise self.moved("has changed the size of its frames")
        return shrink(calibration.geometry.sample(photo, 2), SPAN // 4)


class _View:
    """Follows frames, to tell for how long they have shown the same thing."""

    def __init__(self) -> None:
        self.since_s = self.held_s = 0.0
        self.frames = 0
        self.repeats = False  # Byte for byte: the camera is frozen, or it hides its noise.
        self._thumbnail: Array | None = None
        self._photo: Picture | None = None
        self._repeated = 0

    def holds(self, time_s: float, photo: Picture, thumbnail: Array) -> bool:
        if self._thumbnail is None or not _steady(self._thumbnail, thumbnail):
            self._thumbnail, self.since_s, self.frames = thumbnail, time_s, 0
        is_repeat = self._photo is not None and np.array_equal(photo, self._photo)
        self._photo, self._repeated = photo, (self._repeated + 1) * is_repeat
        self.frames += 1
        self.held_s, self.repeats = time_s - self.since_s, 2 * self._repeated > self.frames
        return self.frames > 1


def _is_as_wrong(look: Look, panel_then: Array | None, panel: Array) -> bool:
    """Whether comparing again would be a waste."""
    is_plain = look.wrong.sum() > PLAINLY_WRONG_PIXELS
    return is_plain and panel_then is not None and _steady(panel_then, panel, SAME_LEVELS)


def same_view(photo: Picture, other: Picture) -> bool:
    return _steady(_thumbnail(photo), _thumbnail(other))


def _steady(before: Array, after: Array, levels: int = STEADY_LEVELS) -> bool:
    return before.shape == after.shape and cv2.absdiff(before, after).max() < levels


def _thumbnail(photo: Picture) -> Array:
    return cv2.resize(photo, (80, 48), interpolation=cv2.INTER_AREA)
