"""Each kind of change to the game: one finding at first, and green after `rig learn`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from rig.games.chyacht.vision.look import built_in_look
from rig.report.folders import run_folders
from tests.games.chyacht.changed_board import build

pytestmark = pytest.mark.slow

SCENARIOS = """
scenarios:
  - name: scores
    steps:
      - turn: {dice: [1, 2, 3, 5, 6], box: chance}
      - expect: {total: 17}
  - name: sees
    steps:
      - turn: {dice: [1, 2, 3, 5, 6], box: chance}
      - roll: [6, 6, 2, 3, 4]
      - hold: [1, 2]
      - roll: {dice: [5, 4, 1], see: true}
      - see: screen
  - name: saves
    steps:
      - turn: {dice: [4, 4, 4, 4, 4], box: yacht}
      - options: {speed: fast}
      - save
      - reboot
      - continue
      - expect: {boxes: {yacht: 50}, stats: {yachts: 1}}
  - name: rolls
    game: {mode: dealer}
    steps:
      - turn: {box: chance}
  - name: scores again
    steps:
      - turn: {dice: [2, 2, 3, 3, 3], box: full_house}
"""
ROWS = """
title_menu: [continue, new_game, help, options, stats]
pause_menu: [resume, save_and_quit, sound, options]
options_menu: [hints, ante, felt, speed, sound, back]
statistics_menu: [yachts, games, best, upper_bonuses, dealer_wins, best_purse, biggest_win]
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pytest.ini").touch()
    Path("game.yaml").write_text(SCENARIOS)


def run(board):
    """The exit status, and the results by name."""
    command = [sys.executable, "-m", "pytest", "game.yaml", f"--rig-board={board}"]
    status = subprocess.run(command, capture_output=True, timeout=280).returncode
    stored = json.loads((max(run_folders(Path("reports"))) / "results.json").read_text())
    return status, {result["name"]: result for result in stored["results"]}


def learn(board):
    command = [sys.executable, "-m", "rig", "learn", "--board", board]
    done = subprocess.run(command, capture_output=True, text=True, timeout=280)
    return done.returncode, done.stdout + done.stderr


def the_finding(results):
    assert {it["verdict"] for it in results.values()} == {"passed", "rig error"}
    [finding] = {it["summary"] for it in results.values() if it["verdict"] != "passed"}
    assert results["scores again"]["verdict"] == "passed"
    return finding


def test_a_new_look_is_one_finding_and_is_learned_and_still_shows_bugs():
    changes = "card,tray,menus,plate,seven,gold-pips,small-pips"
    status, results = run(build(changes))
    assert status == 10
    for part in ("card", "tray", "options screen", "statistics screen", "plate", "title screen"):
        assert part in the_finding(results)
    assert learn(build(changes))[0] == 0
    assert Path("reports/learn/look.png").is_file()
    assert run(build(changes))[0] == 0

    status, results = run(build(changes, "--fault=plate-wrong-face", "--fault=save-dropped"))
    assert status == 1
    assert results["sees"]["summary"] == "the dice cam's plate is wrong"
    assert results["saves"]["summary"].startswith("the save was lost")


def test_rearranged_menus_are_one_finding_and_are_learned_without_a_save():
    Path("rows").write_text(ROWS)
    board = "virtual:tuning=rows,flash=flash"
    status, results = run(board)
    assert (status, "pause menu" in the_finding(results)) == (10, True)
    flash = Path("flash").read_bytes()
    status, said = learn(board)
    assert (status, Path("flash").read_bytes()) == (0, flash)
    assert "the pause menu: resume, save_and_quit, sound, options" in said
    assert run(board)[0] == 0


def test_another_generator_is_one_finding_and_one_line():
    status, results = run(build("generator"))
    assert (status, "the dice thrown" in the_finding(results)) == (10, True)
    assert "dice: checked" in results["rolls"]["notes"][0]
    Path("firmware.yaml").write_text("dice: checked")
    assert run(build("generator"))[0] == 0


@pytest.mark.parametrize(
    ("bug", "cause"),
    [
        ("digits-alike", "the digits 1 and 7 are drawn alike"),
        ("pip-missing", "a 6 is drawn with 5 pips"),
        ("wrong-seat", "does not always show the right highlighted seat"),
        ("wall-without-bonus", "does not always show the right total of seat 1"),
    ],
)
def test_what_cannot_be_right_is_refused(bug, cause):
    status, said = learn(build(bug))
    assert (status, cause in said, Path("look.json").exists()) == (1, True, False)


def test_the_virtual_boards_own_look_is_what_learning_gives():
    assert learn("virtual")[0] == 0
    assert json.loads(Path("look.json").read_text()) == json.loads(built_in_look("virtual").text())
