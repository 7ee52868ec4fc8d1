import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from rich.console import Console

from rig.games.chyacht.save_page import SavePages
from rig.games.chyacht.soak.job import SoakOrder, run_soak
from rig.shelf.config import ShelfRequest
from rig.shelf.errors import OverBudget
from rig.verdict import BadInput, RigProblem
from rig.virtual.flash import Flash
from rig.virtual.process import VirtualProcess
from rig.virtual.settings import VirtualSettings

RIG = [sys.executable, "-m", "rig"]
KEEPS_FLASH = "virtual:flash=board.bin"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*boards, faults=(), allow_flash=False, terminal=False, **options):
    request = ShelfRequest(boards, faults=faults, allow_flash=allow_flash, option_prefix="--")
    console = Console(file=io.StringIO(), force_terminal=terminal)
    return run_soak(SoakOrder(request, **options), console), console.file.getvalue()


def recorded(board=None):
    lines = [line for path in Path().glob("reports/soaks/*.jsonl") for line in path.open("rb")]
    records = [json.loads(line) for line in lines if line.endswith(b"\n")]
    return [each for each in records if "ms" in each and board in (None, each["board"])]


def newest_save(file="board.bin"):
    flash = Flash(Path(file))
    return SavePages(flash.read(0), flash.read(1)).newest()


def test_each_cycle_saves_once_and_is_recorded_and_plotted():
    status, said = run(KEEPS_FLASH, cycles=6, hard_every=3, terminal=True)
    assert status == 0
    assert newest_save().number == 6
    assert [each["cycle"] for each in recorded() if each["pages"]] == [3, 6]
    assert re.search(r"6 good cycles .* 2 real resets, save pages read 2 times", said)
    [results] = Path().glob("reports/*/results.json")
    assert "Ticks in a cycle" in results.read_text()
    assert "2 real resets" in results.with_name("summary.md").read_text(encoding="utf-8")
    assert re.search(r"Good cycles 6 in .* Real resets 2 Save pages read 2 times", latest_page())


def latest_page():
    page = Path("reports/latest.html").read_text(encoding="utf-8")
    return " ".join(re.sub("<[^>]*>", " ", page).split())


def test_only_a_soak_that_passes_the_failing_cycle_has_fixed_it():
    assert run("virtual", cycles=20, hard_every=3, faults=("save-lost-on-reset",))[0] == 1
    assert "Good cycles 2 in" in latest_page()
    assert "fixed" not in run("virtual", cycles=2, hard_every=3)[1]
    assert "no earlier result to compare" in latest_page()
    assert "0 newly failing, 1 fixed" in run("virtual", cycles=3, hard_every=3)[1]


def test_a_resumed_soak_reaches_the_same_game_in_as_many_saves():
    run("virtual:flash=straight.bin", cycles=9, hard_every=0, reports=Path("straight"))
    run(KEEPS_FLASH, cycles=5, hard_every=0)
    status, said = run(cycles=9, resume=True)
    assert (status, [each["cycle"] for each in recorded()]) == (0, [*range(1, 10)])
    assert "no real reset was made, and there is no save hook" in said
    assert replace(newest_save(), purse=0) == replace(newest_save("straight.bin"), purse=0)
    assert run(resume=True)[0] == 0
    assert newest_save().number == 9


def test_a_failure_keeps_its_attachments_and_survives_a_resume():
    status, said = run("virtual", cycles=20, faults=("save-forgets-holds",))
    assert status == 1
    assert re.search(r"cycle \d+: .*soft reboot .*\n.*\n  held ", said)
    kept = {path.name for path in Path().glob("reports/*/soak-on-virtual/*")}
    assert {"save-pages.txt", "serial.log", "failing-screen.png"} <= kept
    done = recorded()
    status, said = run(resume=True)
    assert (status, recorded()) == (1, done)
    assert "before the soak was resumed" in said


def test_a_lean_build_is_refused_with_the_flag_to_use():
    status, said = run("virtual:lean", cycles=3)
    assert (status, recorded()) == (10, [])
    assert "-DCHYD_FULL" in said


def test_other_boards_cannot_resume_a_soak():
    run("virtual", cycles=1)
    with pytest.raises(BadInput, match="ran on virtual, so it cannot resume on sim"):
        run("sim:rig virtual --stdio", resume=True)


@pytest.mark.skipif(os.name == "nt", reason="a virtual board has no serial port on Windows")
class TestOnABoardThatWears:
    @pytest.fixture
    def port(self):
        with VirtualProcess(VirtualSettings()) as process:
            yield process.port()
            self.pages = process.pages()

    @pytest.fixture
    def blank(self):
        with VirtualProcess(VirtualSettings()) as process:
            yield process.port()
            assert SavePages(*process.pages()).newest() is None

    def test_it_needs_leave_to_write(self, blank):
        with pytest.raises(RigProblem, match="--allow-flash"):
            run(blank, cycles=3)

    def test_a_soak_past_the_budget_never_starts(self, blank):
        with pytest.raises(OverBudget, match="501 saves"):
            run(blank, cycles=501, allow_flash=True)
        assert not Path("reports/soaks").exists()
        assert "501 saves" in Path("reports/latest.html").read_text("utf-8")

    def test_the_cost_comes_first_and_a_damaged_ledger_stops_the_next(self, port):
        status, said = run(port, cycles=2, hard_every=0, allow_flash=True)
        assert status == 0
        assert said.splitlines()[1].startswith("flash wear: this run makes about 2 saves")
        assert "2 in its life" in said
        [ledger] = Path(os.environ["RIG_HOME"]).glob("wear/*.json")
        ledger.write_text("{")
        with pytest.raises(BadInput, match="ledger is damaged"):
            run(port, cycles=2, allow_flash=True)
        assert (ledger.read_text(), len(recorded())) == ("{", 2)

    def test_a_soak_by_duration_stops_at_the_budget(self, port):
        board = {"name": "one", "port": port, "flash_writes": True}
        Path("shelf.yaml").write_text(json.dumps({"boards": [board], "wear": {"per_run": 3}}))
        status, said = run(duration="1h", hard_every=0)
        assert (status, len(recorded())) == (10, 3)
        assert "wear budget" in said
        assert "to carry on: rig soak --resume-from" in said


@pytest.mark.slow
class TestAtLength:
    def test_boards_are_judged_apart_and_all_at_once(self):
        status, said = run("virtual", "virtual:fault=one-page-only", "virtual:dead", cycles=12)
        assert status == 1
        assert "1 failed" in said
        assert "1 passed" in said
        assert "1 rig error" in said

    def test_the_printed_commands_repeat_a_failure(self):
        _, said = run("virtual", cycles=200, faults=("save-reopens-zeroes",))
        [step] = re.findall(r"^cycle \d+: .*?   ", said, re.MULTILINE)
        commands = re.findall(r"(?:again|fewer saves): +rig (.*)", said)
        assert len(commands) == 2
        for command in commands:
            again = subprocess.run([*RIG, *shlex.split(command)], capture_output=True, timeout=200)
            assert (again.returncode, step in again.stdout.decode()) == (1, True)

    def test_a_duration_ends_it(self):
        assert run("virtual", duration="1s")[0] == 0
        *earlier, last = (each["ms"] for each in recorded())
        assert round(sum(earlier), 1) <= 1000 <= round(sum(earlier) + last, 1)

    @pytest.mark.parametrize("board", ["virtual:bootloader_version=3", "sim:rig virtual --stdio"])
    def test_it_says_when_the_pages_cannot_be_read(self, board):
        status, said = run(board, cycles=4)
        assert status == 0
        assert "save pages never read" in said
        assert "not checked, in 1 test: save pages" in said

    def test_an_unplugged_board_carries_on_where_it_was(self):
        status, said = run("virtual:unplug_after=700,replug_s=0.1", cycles=12)
        assert (status, [each["cycle"] for each in recorded()]) == (0, [*range(1, 13)])
        assert "ran again after a rig fault" in said

    def test_a_hang_is_played_again_and_not_stepped_over(self):
        status, said = run("virtual", cycles=300, faults=("hang-on-single-die",))
        assert status == 1
        assert "the firmware hangs" in said

    @pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
    @pytest.mark.parametrize(
        ("name", "status"), [("SIGINT", 130), ("SIGTERM", 130), ("SIGKILL", -9)]
    )
    def test_an_interruption_loses_nothing(self, name, status):
        command = [*RIG, "soak", "--cycles", "5000", "--board", KEEPS_FLASH]
        with subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            # A job in the background of a shell inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            deadline = time.monotonic() + 60
            while len(recorded()) < 3 and time.monotonic() < deadline:
                time.sleep(0.1)
            os.killpg(process.pid, getattr(signal, name))
            said = process.communicate(timeout=60)[0].decode()
        assert (process.returncode, "Traceback" in said) == (status, False)
        assert ("to carry on" in said) == (status == 130)
        goal = len(recorded()) + 3
        assert run(cycles=goal, resume=True)[0] == 0
        assert [each["cycle"] for each in recorded()] == [*range(1, goal + 1)]
