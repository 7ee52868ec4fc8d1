"""Exposure is judged by the picture, since cameras ignore settings and report them all the same."""

import pytest

from rig.camera.calibration.live import fit
from rig.camera.camera import Camera
from rig.virtual.camera import Mount
from rig.virtual.optics import photograph
from tests.camera.drawings import three_screens


class Webcam(Camera):
    def __init__(self, *, obeys):
        super().__init__("0")
        self._obeys = obeys

    def screens(self):
        for self._shown in three_screens():
            yield self._shown

    def set_shutter(self, shutter):
        self.shutter = shutter
        return shutter

    def still(self, unlike=None, steady_s=0.1):
        exposure = 0.8 if self.shutter and self._obeys else 2.5
        return photograph(self._shown, Mount(), exposure=exposure)


@pytest.mark.parametrize("obeys", [True, False])
def test_a_burnt_out_panel_gets_a_shorter_exposure_or_a_warning(obeys):
    camera = Webcam(obeys=obeys)
    fitting = fit(camera, camera.screens)
    assert (bool(fitting.calibration.shutter), fitting.shutter_ignored) == (obeys, not obeys)
