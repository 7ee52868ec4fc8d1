"""The real capture code on a model of a USB camera's controls, as each system's driver has them."""

import functools
import sys
import time
from contextlib import closing

import cv2
import pytest

from rig.camera.calibration.live import confirm, fit
from rig.camera.calibration.locking import lock_controls
from rig.camera.camera import Camera
from rig.camera.controls import Control
from rig.virtual.camera import Mount
from rig.virtual.optics import photograph
from tests.camera.drawings import three_screens

SCREENS = three_screens()
SHARP_FOCUS = 40


@functools.cache
def photo(screen, width, exposure, is_sharp):
    mount = Mount((width, width * 9 // 16), width / 4.5, blur_px=0.7 if is_sharp else 2.5)
    return photograph(SCREENS[screen], mount, exposure=exposure)


class Device:
    def __init__(self, widths=(640,), obeys_exposure=True, reported_focus=SHARP_FOCUS):
        self.is_v4l2 = sys.platform == "linux"
        self.widths, self.obeys_exposure = widths, obeys_exposure
        self.width, self.screen, self.frames = widths[0], 0, 0
        kelvins = cv2.CAP_PROP_WB_TEMPERATURE if self.is_v4l2 else cv2.CAP_PROP_WHITE_BALANCE_BLUE_U
        self.values = {
            cv2.CAP_PROP_AUTO_EXPOSURE: 3 if self.is_v4l2 else 1,
            cv2.CAP_PROP_EXPOSURE: 250 if self.is_v4l2 else -4,
            cv2.CAP_PROP_AUTO_WB: 1,
            kelvins: 4600,
            cv2.CAP_PROP_AUTOFOCUS: 1,
            cv2.CAP_PROP_FOCUS: reported_focus,
        }
        self.as_found = dict(self.values)

    def screens(self):
        for self.screen, picture in enumerate(SCREENS):
            yield picture

    def camera(self, monkeypatch, file=None):
        monkeypatch.setattr(cv2, "VideoCapture", lambda *_: self)
        camera = Camera("0", file)
        camera.clock = lambda: self.frames / 10
        return closing(camera)

    def isOpened(self):  # noqa: N802
        return True

    def release(self):
        pass

    def get(self, key):
        if not self.is_v4l2 and key == cv2.CAP_PROP_AUTO_EXPOSURE:
            return -1
        if not self.is_v4l2 and key == cv2.CAP_PROP_AUTOFOCUS:
            return 2 - self.values[key]
        return self.values.get(key, -1)

    def set(self, key, value):
        if key == cv2.CAP_PROP_FRAME_WIDTH:
            self.width = min(self.widths, key=lambda width: abs(width - value))
        if key in self.values:
            self.values[key] = value
        return key in self.values

    def grab(self):
        time.sleep(0.002)
        return True

    def retrieve(self):
        self.frames += 1
        values, exposure = self.values, 3.0
        is_automatic = values[cv2.CAP_PROP_AUTO_EXPOSURE] == (3 if self.is_v4l2 else 1)
        if self.obeys_exposure and not is_automatic:
            shutter = values[cv2.CAP_PROP_EXPOSURE]
            exposure = 100 * (shutter / 10_000 if self.is_v4l2 else 2**shutter)
        is_sharp = values[cv2.CAP_PROP_AUTOFOCUS] == 1 or values[cv2.CAP_PROP_FOCUS] == SHARP_FOCUS
        return True, photo(self.screen, self.width, exposure, is_sharp)


def locks_on(device, monkeypatch):
    with device.camera(monkeypatch) as camera:
        lock_controls(camera, [camera.still(None, 0.5) for _ in device.screens()])
        assert device.values != device.as_found
    assert device.values == device.as_found
    return camera.settings.locks


@pytest.mark.parametrize(("system", "shutter"), [("linux", 78), ("win32", -7)])
def test_all_three_controls_are_locked_and_then_restored(monkeypatch, system, shutter):
    monkeypatch.setattr(sys, "platform", system)
    assert locks_on(Device(), monkeypatch) == {
        Control.EXPOSURE: shutter,
        Control.WHITE_BALANCE: 4600,
        Control.FOCUS: SHARP_FOCUS,
    }


def test_an_exposure_that_is_reported_and_ignored_is_not_counted_as_locked(monkeypatch):
    assert Control.EXPOSURE not in locks_on(Device(obeys_exposure=False), monkeypatch)


def test_a_focus_that_blurs_the_panel_is_given_back_to_the_camera(monkeypatch):
    assert Control.FOCUS not in locks_on(Device(reported_focus=0), monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("widths", [(1280, 1920), (1280,)])
def test_a_small_panel_gets_a_larger_frame_if_there_is_one_and_so_does_the_next_run(
    monkeypatch, tmp_path, widths
):
    device = Device(widths)
    with device.camera(monkeypatch, tmp_path / "one.npz") as camera:
        assert fit(camera, device.screens).calibration.geometry.frame_px[0] == widths[-1]
        locked = dict(device.values)
    device = Device(widths)
    with device.camera(monkeypatch, tmp_path / "one.npz") as camera:
        assert confirm(camera, device.screens)
        assert (device.width, device.values) == (widths[-1], locked)
