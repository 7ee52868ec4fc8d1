"""Locking a camera's automatic controls, and leaving them as they were found."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import cv2

USUAL_FRAME_PX = (1280, 720)
_UNKNOWN = -1  # What OpenCV reads from a control that the camera or its driver lacks.


class Control(StrEnum):
    WHITE_BALANCE = "white balance"
    FOCUS = "focus"
    EXPOSURE = "exposure"


@dataclass(frozen=True)
class CameraSettings:
    """A control that is not among `locks` is as the camera's owner left it."""

    frame_px: tuple[int, int] = USUAL_FRAME_PX
    locks: Mapping[Control, float] = field(default_factory=dict)  # In the driver's units.

    def locking(self, control: Control, value: float | None) -> "CameraSettings":
        locks = {each: held for each, held in self.locks.items() if each is not control}
        return CameraSettings(self.frame_px, locks if value is None else {**locks, control: value})


@dataclass(frozen=True)
class Reading:
    value: float
    is_locked: bool


Readings = dict[Control, Reading]


@dataclass(frozen=True)
class _Properties:
    switch: int
    value: int
    automatic: int = 1
    manual: int = 0


def _properties(control: Control) -> _Properties:
    is_v4l2 = sys.platform == "linux"
    if control is Control.FOCUS:
        return _Properties(cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS)
    if control is Control.EXPOSURE:
        modes = (3, 1) if is_v4l2 else (1, 0)
        return _Properties(cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE, *modes)
    kelvins = cv2.CAP_PROP_WB_TEMPERATURE if is_v4l2 else cv2.CAP_PROP_WHITE_BALANCE_BLUE_U
    return _Properties(cv2.CAP_PROP_AUTO_WB, kelvins)


def shutters() -> list[float]:
    """Settings from 1/30 s down, each half the last: V4L2 counts 100 µs, the others powers of 2."""
    if sys.platform == "linux":
        return [312, 156, 78, 39, 20, 10, 5]
    return [-5, -6, -7, -8, -9, -10, -11]


class Controls:
    """A camera keeps its settings after it is closed, so every change is noted to be undone."""

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        self._found: dict[Control, tuple[float, float]] = {}  # The switch and the value.

    def apply(self, locks: Mapping[Control, float]) -> Readings:
        """Lock these and restore the others. Gives what the camera then reports."""
        readings = {}
        for control in Control:
            if control in locks:
                readings[control] = self._lock(control, locks[control])
            else:
                self._restore(control)
                readings[control] = Reading(self._capture.get(_properties(control).value), False)
        return readings

    def restore(self) -> None:
        for control in Control:
            self._restore(control)

    def _lock(self, control: Control, value: float) -> Reading:
        capture, named = self._capture, _properties(control)
        self._found.setdefault(control, (capture.get(named.switch), capture.get(named.value)))
        capture.set(named.switch, named.manual)
        is_taken = capture.set(named.value, value)
        is_locked = bool(is_taken) and capture.get(named.switch) != named.automatic
        return Reading(capture.get(named.value), is_locked)

    def _restore(self, control: Control) -> None:
        if control not in self._found:
            return
        (switch, value), named = self._found.pop(control), _properties(control)
        self._capture.set(named.value, value)
        # DirectShow cannot say whether exposure was automatic, which is how cameras come.
        if switch == _UNKNOWN:
            self._capture.set(named.switch, named.automatic)
        elif switch != named.manual:
            self._capture.set(named.switch, switch)
