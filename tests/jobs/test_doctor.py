import os
import sys

import pytest

from rig.jobs import doctor
from rig.jobs.doctor import check_usb_port
from tests.shelf.shelves import BRIEF, bus, on_usb, shelves, virtual

__all__ = ["bus", "shelves"]


def test_a_sound_board_and_its_camera_have_no_problems(rig):
    done = rig("doctor")
    assert done.status == 0
    for topic in ("a full debug build", "round trip", "focus", "all cameras at once"):
        assert topic in done.out


@pytest.mark.parametrize(
    ("state", "status", "finding", "fix"),
    [
        ({"lean": True}, 0, "a lean debug build", "-DCHYD_FULL"),
        ({"release": True}, 10, "it is a release build", "-DCHGAME_DEBUG=1"),
        ({"greeting": "CHBJ 0.2"}, 0, "has no model of", "flash_writes: true"),
        ({"no_game": True}, 10, "no whole game", "rig flash"),
    ],
)
def test_each_trouble_comes_with_its_fix(rig, shelves, bus, state, status, finding, fix):
    board = bus.attach(**state)
    shelves.write(on_usb(), **BRIEF)
    done = rig("doctor")
    assert done.status == status
    assert fix in done.out.partition(finding)[2].splitlines()[1]
    assert board.counts()["flash_writes"] == 0


def test_cameras_watched_together_have_the_shelfs_patience(rig, shelves, monkeypatch):
    patiences = []

    def check_together(cameras):
        patiences.extend(camera.patience_s for camera in cameras.values())
        return []

    monkeypatch.setattr(doctor, "calibrate_board", lambda board: [])
    monkeypatch.setattr(doctor, "check_together", check_together)
    shelves.write(virtual("one"), camera_seconds=9)
    assert (rig("doctor").status, patiences) == (0, [9])


@pytest.mark.skipif(sys.platform != "linux", reason="udev is Linux's")
def test_modem_manager_is_a_problem_until_udev_has_marked_the_port(rig, tmp_path):
    def severity():
        return [it.severity for it in check_usb_port(str(port), tmp_path)][-1]

    port = tmp_path / "ttyACM0"
    port.touch()
    assert severity() == "ok"
    (tmp_path / "proc" / "7").mkdir(parents=True)
    (tmp_path / "proc" / "7" / "comm").write_text("ModemManager\n")
    assert severity() == "PROBLEM"
    device = port.stat().st_rdev
    (tmp_path / "run" / "udev" / "data").mkdir(parents=True)
    record = tmp_path / "run" / "udev" / "data" / f"c{os.major(device)}:{os.minor(device)}"
    record.write_text("E:ID_MM_DEVICE_IGNORE=1\n")
    assert severity() == "ok"
    assert 'ENV{ID_MM_DEVICE_IGNORE}="1"' in rig("doctor", "--udev-rule").out


@pytest.mark.slow
def test_a_silent_board_may_be_in_play_and_is_reset_only_on_request(rig, shelves, bus):
    board = bus.attach()
    board.mute()
    shelves.write(on_usb(), **BRIEF)
    done = rig("doctor")
    assert (done.status, "--interrupt" in done.out, board.counts()["boots"]) == (10, True, 1)
    assert "it was silent until it was reset" in rig("doctor", "--interrupt").out
