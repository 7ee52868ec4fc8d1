"""Whole pytest runs on a shelf whose boards and workers go wrong."""

import json
import subprocess
import sys

import pytest

from rig.shelf.pool import waiters
from rig.verdict import Verdict
from tests.shelf.shelves import SERIAL_1, until, virtual
from tools.benchmark.link_faults import torment

pytestmark = pytest.mark.slow

SCENARIOS = """\
scenarios:
  - name: sound $face
    cases: [{face: 1}, {face: 2}, {face: 3}, {face: 4}, {face: 5}, {face: 6}]
    steps:
      - turn: {dice: [$face, $face, $face, $face, $face], box: yacht}
      - expect: {total: 50}
  - name: bonus $box
    cases: [{face: 1, box: ones}, {face: 2, box: twos}, {face: 3, box: threes}]
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: yacht}
      - turn: {dice: [$face, $face, $face, $face, $face], box: $box}
"""
TRUE_VERDICTS = {f"sound {face}": "passed" for face in range(1, 7)} | {
    f"bonus {box}": "failed" for box in ("ones", "twos", "threes")
}
DIE_HOLDING_A_BOARD = """
import os, signal

def test_dies(player):
    player.new_game()
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
"""
HOLD_A_BOARD = """
import pathlib, time

def test_holds(player):
    pathlib.Path("holding").touch()
    time.sleep(300)
"""


class Run:
    def __init__(self, folder, *options, reports="reports"):
        (folder / "games.yaml").write_text(SCENARIOS)
        self.reports = folder / reports
        self.process = subprocess.Popen(
            [sys.executable, "-m", "pytest", f"--rig-reports={reports}", *options],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def wait(self):
        try:
            self.output = self.process.communicate(timeout=400)[0]
        finally:
            self.process.kill()
        print(self.output)
        self.status = self.process.returncode
        (file,) = (it for it in self.reports.glob("*/results.json") if not it.parent.is_symlink())
        self.results = json.loads(file.read_bytes())["results"]
        self.verdicts = {result["name"]: result["verdict"] for result in self.results}
        return self


@pytest.fixture
def start(tmp_path):
    def start(*options, **more):
        return Run(tmp_path, "games.yaml", "--rig-fault=no-yacht-bonus", *options, **more)

    return start


@pytest.mark.parametrize(
    ("settings", "summary"),
    [
        ({"dead": True}, "quarantined bad: the virtual board is off the bus"),
        ({"mute": True}, "quarantined bad: the board did not answer"),
        ({"release": True}, "quarantined bad: the board d"),
        ({"unplug_after": 100}, "quarantined bad: the port "),
        ({"mute_after": 100}, "recovered bad by a reset: the board "),
    ],
    ids=["dead", "mute", "release", "unplugged", "mute in mid-run"],
)
def test_one_bad_board_of_three_changes_no_verdict(shelves, start, settings, summary):
    shelves.write(virtual("bad", **settings), virtual("one"), virtual("two"))
    run = start("-n", "auto").wait()
    assert "3 workers [9 items]" in run.output
    assert (run.status, run.verdicts) == (1, TRUE_VERDICTS)
    assert summary in run.output


def test_a_killed_worker_costs_only_its_own_test(shelves, bus, tmp_path):
    (tmp_path / "test_dies.py").write_text(DIE_HOLDING_A_BOARD)
    board = bus.attach(symlink=tmp_path / "tty", faults=("no-yacht-bonus",))
    shelves.write({"name": "only", "port": board.port()})
    run = Run(tmp_path, "test_dies.py", "games.yaml", "-n", "2").wait()
    assert run.verdicts.pop("test_dies") == "rig error"
    assert (run.status, run.verdicts) == (1, TRUE_VERDICTS)


def test_with_no_usable_board_the_run_ends_early_with_10(shelves, start):
    shelves.write(virtual("one", dead=True), {"name": "two", "serial": SERIAL_1}, boot_seconds=0.5)
    run = start("-n", "auto").wait()
    assert run.status == 10
    assert set(run.verdicts.values()) == {"rig error"}
    assert len(run.results) < 9
    assert "quarantined two: no CHGame with the serial string" in run.output


@pytest.mark.parametrize("workers", ["0", "3"])
def test_each_finds_the_one_bad_unit(shelves, tmp_path, workers):
    shelves.write(virtual("good"), virtual("bad", fault="no-yacht-bonus"))
    run = Run(tmp_path, "games.yaml", "--rig-each", "-n", workers).wait()
    assert len(run.results) == 18
    assert [it["board"] for it in run.results if it["verdict"] != "passed"] == ["bad"] * 3


def test_two_runs_with_more_workers_than_boards_both_finish(shelves, start):
    shelves.write(virtual("one"))
    runs = [start("-n", "2", reports=name) for name in ("first", "second")]
    assert [run.wait().verdicts for run in runs] == [TRUE_VERDICTS] * 2


def test_a_killed_run_frees_its_board_for_one_that_is_waiting(shelves, start, tmp_path):
    shelves.write(virtual("one"))
    (tmp_path / "test_holds.py").write_text(HOLD_A_BOARD)
    with Run(tmp_path, "test_holds.py", reports="killed").process as holder:
        try:
            until((tmp_path / "holding").exists, seconds=200)
            waiter = start()
            until(waiters, seconds=200)
        finally:
            holder.kill()
    assert waiter.wait().verdicts == TRUE_VERDICTS


@pytest.mark.parametrize(
    ("bug", "file", "verdict"),
    [
        ("", "save_mid_turn.yaml", Verdict.PASSED),
        ("no-yacht-bonus", "joker.yaml", Verdict.FAILED),
    ],
)
def test_link_faults_change_no_verdict(bug, file, verdict):
    tally = torment(bug, file, faults=40, share=0.005, seed=1)
    assert tally.injected.total() >= 40
    assert set(tally.truths) == {verdict}
    assert tally.wrong == []
    assert tally.outcomes["true verdict"] > 5 * tally.outcomes["rig error"]
