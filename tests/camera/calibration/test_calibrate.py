import zipfile

import numpy as np
import pytest

from rig.camera.calibration.fit import calibrate
from rig.camera.calibration.storage import load_calibration, save_calibration
from rig.camera.comparison import compare
from rig.camera.errors import CalibrationError, PanelFault
from rig.games.chyacht.vision.dice import read_dice
from rig.verdict import BadInput
from rig.virtual.camera import Mount
from rig.virtual.optics import photograph
from tests.camera.drawings import three_screens, throw
from tools.benchmark.other_camera import OtherCamera

MOUNT = Mount(panel_px=330, rotation_deg=203, tilt_deg=18, distortion=-0.1, cast=(0.7, 1, 1.1))


def pairs(show=lambda picture: picture):
    return [(photograph(np.ascontiguousarray(show(it)), MOUNT), it) for it in three_screens()]


@pytest.fixture(scope="module")
def calibration():
    return calibrate(pairs())


def test_a_turned_and_tilted_panel_comes_back_as_its_screenshot(calibration):
    picture = throw((6, 2, 3), seed=7, seat=1)
    rectified = calibration.rectify(photograph(picture, MOUNT))
    assert (rectified.shape, rectified.dtype) == ((128, 128, 3), np.uint8)
    assert np.abs(rectified.astype(int) - picture).mean() < 12
    assert read_dice(rectified).faces == [2, 3, 6]


def test_so_does_one_seen_through_another_camera_model():
    camera, picture = OtherCamera(3), throw((5, 1), seed=8)
    calibration = calibrate([(camera.photograph(it), it) for it in three_screens()])
    assert read_dice(calibration.rectify(camera.photograph(picture))).faces == [1, 5]


def test_one_wrong_pip_is_not_lost_in_the_noise(calibration):
    meant, shown = throw((4, 2)), throw((5, 2))
    assert compare(calibration, photograph(meant, MOUNT, shot=5), meant).matches
    assert not compare(calibration, photograph(shown, MOUNT, shot=5), meant).matches


@pytest.mark.parametrize(
    ("show", "symptom"), [(np.fliplr, "mirrored"), (lambda it: it[..., ::-1], "miscoloured")]
)
def test_a_faulty_panel_is_not_calibrated_away(show, symptom):
    with pytest.raises(PanelFault, match=symptom):
        calibrate(pairs(show))


def test_photos_of_nothing_or_of_something_else_make_no_calibration():
    with pytest.raises(CalibrationError, match="blank"):
        calibrate([(np.zeros((480, 640, 3), np.uint8), it) for it in three_screens()])
    with pytest.raises(CalibrationError, match="nowhere"):
        calibrate(pairs(np.zeros_like))


def test_too_few_or_misshapen_pictures_are_bad_input(calibration):
    with pytest.raises(BadInput, match="3 or more pairs"):
        calibrate(pairs()[:2])
    with pytest.raises(BadInput, match="should be 128x128"):
        calibrate([(picture, photo) for photo, picture in pairs()])
    with pytest.raises(BadInput, match="the calibration is for 640x480"):
        calibration.rectify(np.zeros((720, 1280, 3), np.uint8))


def test_a_stored_calibration_gives_the_same_picture(calibration, tmp_path):
    save_calibration(calibration, tmp_path / "one.npz")
    photo = photograph(throw(), MOUNT)
    stored = load_calibration(tmp_path / "one.npz")
    assert np.array_equal(stored.rectify(photo), calibration.rectify(photo))


def test_a_bad_file_names_itself_and_the_remedy(calibration, tmp_path):
    path = tmp_path / "one.npz"
    save_calibration(calibration, path)
    for data in (b"", b"not a zip", path.read_bytes()[:9000]):
        path.write_bytes(data)
        with pytest.raises(BadInput, match=r"one\.npz: .*rig calibrate"):
            load_calibration(path)
    with zipfile.ZipFile(path, "w") as archive, archive.open("version.npy", "w") as member:
        np.save(member, 3)
    with pytest.raises(BadInput, match=r"version 3.*upgrade"):
        load_calibration(path)
