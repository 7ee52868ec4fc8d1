"""Cameras whose automatics cannot be turned off, on a simulated clock."""

from dataclasses import replace

import numpy as np
import pytest

from rig.camera.calibration.live import confirm, fit
from rig.camera.calibration.storage import load_calibration, save_calibration
from rig.camera.comparison import compare
from rig.camera.errors import PanelFault
from rig.camera.panel_check import check_panel
from rig.games.chyacht.vision.dice import read_dice
from rig.games.chyacht.vision.networks import look_at
from rig.games.chyacht.vision.soft_photos import paint_out_a_pip, prove_tops
from rig.verdict import CameraMoved
from tests.camera.drawings import three_screens, throw
from tools.benchmark.webcam import ModelledCamera
from tools.benchmark.webcam_model import Traits, Webcam

# Grey-world balance in the dark, a soft lens, and a still scene repeated byte for byte.
CHEAP = Traits(
    frame_px=(480, 360), panel_px=290, blur=0.6, room=0.02, most_gain=1.2, denoising="still"
)


class Desk:
    def __init__(self, traits):
        self.picture = throw()
        self.camera = ModelledCamera(Webcam(traits), lambda: self.picture)

    def screens(self):
        for self.picture in three_screens():
            yield self.picture

    def check(self, picture):
        self.picture = picture
        return check_panel(self.camera, self.camera.look(picture))


@pytest.fixture(scope="module")
def calibration():
    desk = Desk(CHEAP)
    return fit(desk.camera, desk.screens).calibration


@pytest.fixture
def desk(calibration):
    desk = Desk(CHEAP)
    desk.camera.calibration = calibration
    assert confirm(desk.camera, desk.screens)
    desk.camera.fitted_at = desk.camera.clock()
    return desk


def test_a_sound_panel_passes_on_every_felt(desk):
    for felt in range(4):
        desk.picture = throw((2, 5), felt=felt, seed=felt)
        look = desk.camera.look(desk.picture)
        assert (look.matches, read_dice(look.picture).faces) == (True, [2, 5])


@pytest.mark.parametrize("lost", [None, 0, 1, 2])
def test_a_soft_photo_proves_a_top_only_if_the_panel_has_lost_none_of_its_pips(calibration, lost):
    meant = throw((1, 5))
    dice = sorted(look_at(meant).dice, key=lambda die: die.log_chances.argmax())
    one, five = (die.place for die in dice)
    shown = meant.copy()
    if lost is not None:  # Not only the pip that the proof itself paints out.
        for _ in range(lost + 1):
            before = shown.copy()
            paint_out_a_pip(shown, five)
        assert (shown != before).any()
        shown = np.where(shown != before, shown, meant)
    look = compare(calibration, Webcam(CHEAP).photograph(shown), meant)
    assert prove_tops(calibration, look, [one, five]) == [True, lost is None]


@pytest.mark.parametrize(
    ("show", "complaint"),
    [
        (lambda it: it[..., ::-1], "red and blue are swapped"),
        (lambda it: np.roll(it, 1, axis=0), "1 px down"),
    ],
)
def test_the_automatics_hide_no_fault(desk, show, complaint):
    desk.camera.show = show
    assert complaint in str(desk.check(throw()))


def test_darkness_is_the_panels_fault_once_the_camera_has_proved_sound(desk):
    desk.camera.show = np.zeros_like
    with pytest.raises(CameraMoved, match="sees nothing"):
        desk.check(throw())
    desk.camera.show = np.copy
    assert confirm(desk.camera, desk.screens)
    desk.camera.show = np.zeros_like
    assert desk.check(throw()).kind == "dead"


def test_a_shade_that_such_a_camera_gets_wrong_is_neither_passed_nor_the_firmwares_fault(desk):
    picture = throw(felt=1)
    is_felt = (picture == picture[110, 64]).all(axis=2, keepdims=True)
    desk.camera.show = lambda it: np.where(is_felt, np.uint8((150, 150, 0)), it)
    with pytest.raises(CameraMoved):
        desk.check(picture)
    assert not confirm(desk.camera, desk.screens)


def test_a_stream_that_falls_behind_is_not_a_stuck_panel(desk):
    desk.camera._webcam.traits = replace(CHEAP, late_s=1.5 * desk.camera.patience_s)
    assert desk.check(throw(seed=3)) is None


def test_what_was_learnt_of_the_camera_is_stored(calibration, tmp_path):
    save_calibration(replace(calibration, latency_s=2), tmp_path / "one.npz")
    stored, picture = load_calibration(tmp_path / "one.npz"), throw(felt=2)
    photo = Webcam(CHEAP).photograph(picture)
    looks = [compare(each, photo, picture) for each in (stored, calibration)]
    assert np.array_equal(looks[0].error, looks[1].error)
    assert (stored.light.automatic, stored.latency_s) == (True, 2)


@pytest.mark.slow
def test_a_late_stream_is_timed_and_calibrated():
    desk = Desk(replace(CHEAP, late_s=2, adapting_s=0.3, denoising="spatial"))
    assert 1.5 < fit(desk.camera, desk.screens).calibration.latency_s < 4
    assert desk.check(throw(felt=3)) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("show", "symptom"),
    [
        (lambda it: np.roll(it, 3, axis=1), "shifted"),
        (lambda it: it[..., ::-1], "miscoloured"),
        (lambda it: it * np.uint8((0, 1, 1)), "miscoloured"),
    ],
)
def test_a_fault_from_the_start_is_not_calibrated_away(show, symptom):
    desk = Desk(CHEAP)
    desk.camera.show = show
    with pytest.raises(PanelFault, match=symptom):
        fit(desk.camera, desk.screens)
