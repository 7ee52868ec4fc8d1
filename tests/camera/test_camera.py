"""The real capture code on the virtual camera's stream."""

import time
from contextlib import closing

import numpy as np
import pytest

from rig.camera.calibration.fit import calibrate
from rig.camera.camera import Camera
from rig.camera.comparison import compare
from rig.camera.panel_check import check_panel
from rig.games.chyacht.vision.dice import read_dice
from rig.protocol.screenshot import Screenshot
from rig.verdict import CameraFault, CameraMoved
from rig.virtual.camera import Mount, VirtualCamera
from rig.virtual.optics import photograph
from tests.camera.drawings import raw_throw, table, three_screens


class Desk:
    def __init__(self, calibration):
        self.raw = raw_throw()
        self.device = VirtualCamera(lambda: self.raw)
        self.camera = Camera(self.device.start())
        self.camera.calibration, self.camera.calibrated = calibration, True
        self.camera.fitted_at = time.monotonic()

    def show(self, raw):
        self.raw = raw
        self.device.changed()

    def look(self, raw=None):
        return self.camera.look(Screenshot(raw or self.raw).picture)

    def close(self):
        self.camera.close()
        self.device.close()


@pytest.fixture(scope="module")
def calibration():
    return calibrate([(photograph(it, Mount.careful(0)), it) for it in three_screens()])


@pytest.fixture
def desk(calibration):
    with closing(Desk(calibration)) as desk:
        yield desk


def test_late_torn_and_queued_frames_are_never_what_is_judged(desk):
    for face in range(1, 7):
        desk.show(raw_throw((face,), seed=face))
        look = desk.look()
        assert (look.matches, read_dice(look.picture).faces) == (True, [face])


@pytest.mark.parametrize("beside", [0, 255])
def test_a_dim_edge_beside_another_shade_is_not_taken_for_a_lost_one(calibration, beside):
    picture = table()
    picture[[0, -1]], picture[[1, -2]] = (85, 34, 17), beside
    assert compare(calibration, photograph(picture, Mount.careful(0)), picture).lost_sides == []


def test_a_panel_that_keeps_its_last_picture_is_stuck(desk):
    assert check_panel(desk.camera, desk.look()) is None
    desk.camera.patience_s = 1
    assert check_panel(desk.camera, desk.look(raw_throw(seed=2))).kind == "stuck"


def test_a_bumped_camera_is_not_blamed_on_the_panel(desk):
    desk.device.bump()
    with pytest.raises(CameraMoved):
        check_panel(desk.camera, desk.look())
    assert not desk.camera.calibrated


@pytest.mark.parametrize(("mishap", "cause"), [("freeze", "is frozen"), ("unplug", "was lost")])
def test_a_frozen_or_lost_camera_is_a_rig_error_until_it_is_back(desk, mishap, cause):
    assert desk.look().matches
    getattr(desk.device, mishap)()
    desk.show(raw_throw(seed=2))
    with pytest.raises(CameraFault, match=cause):
        desk.look()
    desk.device.plug()
    assert desk.look().matches


def test_a_photo_needs_no_calibration(desk):
    photo = desk.camera.still()
    assert (photo.shape, photo.dtype) == ((480, 640, 3), np.uint8)
