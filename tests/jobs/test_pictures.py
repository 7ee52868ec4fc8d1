"""`rig shot`, `rig calibrate` and `rig read`, each on what the one before wrote."""

import pytest
from PIL import Image

from rig.camera.pictures import encode_jpeg, encode_png
from rig.files.storage import rig_home
from rig.virtual.camera import Mount
from rig.virtual.optics import photograph
from tests.camera.drawings import table, throw


@pytest.mark.slow
def test_a_calibration_is_stored_and_then_rectifies_shots_and_photos(rig, tmp_path):
    calibrated = rig("calibrate")
    assert calibrated.status == 0
    assert all(f"ok      {topic}" in calibrated.out for topic in ("size", "focus", "glare"))
    (stored,) = rig_home().glob("calibrations/*.npz")
    assert stored.with_suffix(".png").is_file()

    assert rig("shot", "now.png").status == 0
    assert {path.name: Image.open(path).size for path in tmp_path.glob("*.png")} == {
        "now.png": (384, 384),
        "now-photo.png": (640, 480),
        "now-panel.png": (384, 384),
    }

    (tmp_path / "photo.jpg").write_bytes(encode_jpeg(photograph(throw((6, 2)), Mount.careful(0))))
    assert "photo.jpg: 2 6\n" in rig("read", "photo.jpg", "--calibration", stored).out


@pytest.mark.parametrize("scale", [1, 3, 5])
def test_a_screenshot_is_read_at_any_whole_scale(rig, tmp_path, scale):
    (tmp_path / "throw.png").write_bytes(encode_png(throw((5, 1, 3)), scale))
    done = rig("read", "throw.png")
    assert (done.status, done.out.splitlines()[0]) == (0, "throw.png: 1 3 5")
    assert (tmp_path / "reports" / "read" / "throw-dice.png").is_file()


def test_another_screen_cannot_be_told(rig, tmp_path):
    (tmp_path / "table.png").write_bytes(encode_png(table()))
    done = rig("read", "table.png")
    assert (done.status, "cannot tell" in done.out) == (10, True)


def test_bad_files_are_named_and_the_rest_are_still_read(rig, tmp_path):
    (tmp_path / "cut.png").write_bytes(encode_png(throw())[:500])
    (tmp_path / "narrow.png").write_bytes(encode_png(throw()[:, :100]))
    (tmp_path / "good.png").write_bytes(encode_png(throw((4,))))
    done = rig("read", "cut.png", "narrow.png", "absent.png", "good.png")
    assert done.status == 2
    assert [line.split(": ")[1] for line in done.err.splitlines()] == [
        *("cut.png", "narrow.png", "absent.png")
    ]
    assert "good.png: 4\n" in done.out
