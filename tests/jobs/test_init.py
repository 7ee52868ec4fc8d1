import sys

import pytest
import typer

from rig.shelf.shelf_file import load_shelf
from tests.shelf.shelves import SERIAL_1, SERIAL_2, bus

__all__ = ["bus"]


def test_with_no_board_it_lays_down_examples_and_keeps_what_is_there(rig, bus, tmp_path):
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "scenarios" / "joker.yaml").write_text("mine")
    done = rig("init")
    assert (done.status, "no CHGame is attached" in done.out) == (0, True)
    assert (tmp_path / "scenarios" / "joker.yaml").read_text() == "mine"
    assert (tmp_path / "scenarios" / "dice_cam.yaml").is_file()
    assert "rig_scenarios" in (tmp_path / "pytest.ini").read_text()
    assert not (tmp_path / "shelf.yaml").exists()


@pytest.mark.parametrize(("terminal", "answer"), [(True, True), (True, False), (False, True)])
def test_flash_writes_need_a_yes(rig, bus, tmp_path, monkeypatch, terminal, answer):
    bus.attach()
    monkeypatch.setattr("rig.jobs.init.list_cameras", list)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: terminal)
    monkeypatch.setattr(typer, "confirm", lambda *_, **__: answer)
    assert rig("init").status == 0
    (board,) = load_shelf(tmp_path / "shelf.yaml").boards
    assert (board.serial, board.flash_writes) == (SERIAL_1, terminal and answer)


def test_a_shelf_file_is_never_rewritten(rig, bus, tmp_path, monkeypatch):
    monkeypatch.setattr("rig.jobs.init.list_cameras", list)
    mine = f"boards: [{{name: mine, serial: {SERIAL_1}}}]  # A note of mine.\n"
    (tmp_path / "shelf.yaml").write_text(mine)
    bus.attach()
    bus.attach(SERIAL_2)
    assert rig("init").status == 0
    assert (tmp_path / "shelf.yaml").read_text() == mine
    assert [it.name for it in load_shelf(tmp_path / "shelf.new.yaml").boards] == ["mine", "board-1"]


@pytest.mark.slow
def test_each_camera_is_paired_with_the_board_that_it_faces(rig, bus, tmp_path):
    first, second = bus.attach().camera_url(), bus.attach(SERIAL_2).camera_url()
    assert rig("init", "--camera", second, "--camera", first).status == 0
    boards = load_shelf(tmp_path / "shelf.yaml").boards
    assert {it.serial: it.camera for it in boards} == {SERIAL_1: first, SERIAL_2: second}
