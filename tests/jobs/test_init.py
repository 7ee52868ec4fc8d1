import sys

import pytest
import typer

from rig.files.project import find_project
from rig.shelf.config import ShelfRequest
from rig.shelf.selection import select_boards
from rig.shelf.shelf_file import load_shelf
from tests.shelf.checkout import build_simulator, make_sketch, write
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
    assert (tmp_path / "fixtures" / "goldens" / "virtual").is_dir()
    assert not (tmp_path / "shelf.yaml").exists()


@pytest.mark.parametrize("in_the_sketch", [True, False])
def test_in_a_checkout_it_sets_the_project_up_on_the_simulator(
    rig, bus, tmp_path, monkeypatch, in_the_sketch
):
    make_sketch(tmp_path, "CHBingo", "CHBN")
    sketch = make_sketch(tmp_path)
    project = sketch.folder if in_the_sketch else tmp_path
    monkeypatch.chdir(project)
    assert f"not been built: run `chgame sim` in {sketch.folder}" in rig("init").out
    assert not (project / "fixtures").exists()
    assert rig("boards").status == 10  # Never a virtual board in its place.

    build_simulator(sketch)
    assert f"found the simulator {sketch.simulator}" in rig("init").out
    (entry,) = select_boards(ShelfRequest(root=str(project))).entries
    assert entry.command == (str(sketch.simulator),)


def test_another_game_gets_its_own_scripts_and_no_scenarios(rig, bus, tmp_path, monkeypatch):
    sketch = make_sketch(tmp_path, "CHBingo", "CHBN")
    write(sketch.folder / "tools" / "scripts" / "profile.txt", "wait 5\nprof\n")
    write(sketch.folder / "tools" / "scripts" / "play.txt", "wait 5 # No prof here.\n")
    monkeypatch.chdir(sketch.folder)
    assert rig("init").status == 0
    project = find_project()
    assert project.settings["rig_scripts"] == "tools/scripts"
    assert project.options("--ignore-glob") == ["*/scripts/profile.txt"]
    assert not (sketch.folder / "scenarios").exists()


def test_a_gitignore_gains_only_the_lines_that_it_lacks(rig, bus, tmp_path):
    mine = b"build/\r\nreports"
    (tmp_path / ".gitignore").write_bytes(mine)
    assert (rig("init").status, rig("init").status) == (0, 0)
    added = b"\r\n# chyacht-rig\r\n/shelf.yaml\r\n/shelf.new*.yaml\r\n"
    assert (tmp_path / ".gitignore").read_bytes() == mine + added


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
