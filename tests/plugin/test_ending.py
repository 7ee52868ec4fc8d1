import os
import re
import shlex
import signal
import sys
import time
from contextlib import closing

import pytest

from rig.protocol.connection import Connection
from rig.protocol.links.serial_port import SerialLink
from rig.report.writer import rebuild
from rig.virtual.process import VirtualProcess, VirtualSettings
from tests.report.samples import passed, write_run

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
WAITS = """
import pathlib, time

def test_waits(player):
    player.new_game()
    pathlib.Path("started").touch()
    time.sleep(200)
"""
BROKEN_TEARDOWN = """
import pytest

@pytest.fixture
def lamp():
    yield
    raise OSError("the lamp is stuck")

def test_it(lamp, player):
    pass
"""
LATE_CTRL_C = """
import signal

def pytest_sessionfinish():
    signal.raise_signal(signal.SIGINT)
"""


def latest(project):
    page = (project.path / "reports" / "latest.html").read_text("utf-8")
    return re.search("<h1>(.*)</h1>", page)[1], page


def runs_by_itself(port):
    with closing(Connection(SerialLink(port))) as connection:
        first = connection.screenshot().frame
        time.sleep(0.3)
        return connection.screenshot().frame > first


@pytest.fixture
def passed_before(project):
    write_run(project.path / "reports", passed())


@pytest.mark.slow
@pytest.mark.usefixtures("passed_before")
@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        ("typo.yaml", 2, "rolll"),
        ("typo.yaml scenarios --continue-on-collection-errors", 2, "rolll"),
        ("--rig-shelf=missing.yaml", 4, "missing.yaml"),
        ("--rig-shelf=missing.yaml -n auto", 4, "missing.yaml"),
        ("--rig-firmware=missing.bin", 4, "missing.bin"),
        ("scenarios/missing.yaml", 4, "missing.yaml"),
        ("-o rig_keep_reports=many", 4, "many"),
        ("-o rig_scenarios=missing", 4, "not a folder"),
        ("scenarios -k nothing", 5, "Nothing was tested"),
        ("test_lamp.py", 10, "the lamp is stuck"),
    ],
)
def test_a_run_that_goes_wrong_outside_a_test_is_the_latest(project, args, status, cause):
    project.write("typo.yaml", "scenarios: [{name: one, steps: [rolll]}]")
    if "lamp" in args:
        project.write("test_lamp.py", BROKEN_TEARDOWN)
    assert project.run(*args.split()).ret == status
    headline, page = latest(project)
    assert headline != "Passed"
    assert cause in page
    assert project.report["verdict"] == "rig error"


@pytest.mark.usefixtures("passed_before")
def test_a_kill_in_the_first_test_is_the_latest_and_lists_what_was_not_run(project):
    project.write("test_dies.py", "import os\ndef test_dies(player): os._exit(9)")
    assert project.run("test_dies.py", "scenarios").ret == 9
    assert latest(project)[0] == "This run has not finished"
    rebuild(project.report_folder)
    assert "<li>scenarios/joker.yaml::chance is the sum</li>" in latest(project)[1]
    assert len(project.report["unrun"]) == 3


def test_the_duration_includes_the_first_test(project):
    project.run("-k", "chance")
    assert project.report["duration_s"] >= project.results["chance is the sum"]["duration_s"]


def test_ctrl_c_as_the_run_ends_loses_nothing(project):
    project.write("conftest.py", LATE_CTRL_C)
    assert project.run().ret == 0
    assert latest(project)[0] == "Passed"


@posix
@pytest.mark.slow
@pytest.mark.parametrize("workers", ["0", "1"])
@pytest.mark.parametrize(
    ("send", "name"), [("kill", "SIGINT"), ("kill", "SIGTERM"), ("killpg", "SIGHUP")]
)
def test_any_cancelling_restores_the_board_and_reports(project, workers, send, name):
    project.write("test_waits.py", WAITS)
    with (
        VirtualProcess(VirtualSettings()) as board,
        project.start("test_waits.py", "-n", workers, f"--rig-board={board.port()}") as run,
    ):
        try:
            project.wait_for("started")
            for _ in range(3):  # An impatient user.
                getattr(os, send)(run.pid, getattr(signal, name))
                time.sleep(0.01)
            output, _ = run.communicate(timeout=60)
        finally:
            run.kill()
        assert runs_by_itself(board.port())
    assert "Stopped early: 1 not run (it was interrupted)" in output
    assert project.report["unrun"] == ["test_waits.py::test_waits"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "status"),
    [
        ("--rig-strict", 10),
        ("--rig-strict -k chance --rig-board virtual", 10),
        ("scenarios -c other/pytest.ini", 1),
        ("scenarios --rootdir=other", 1),
        ("--rig-each --rig-board virtual --rig-board virtual:fault=no-yacht-bonus", 1),
    ],
)
def test_the_printed_command_repeats_the_failure(project, args, status):
    project.write("other/pytest.ini", "[pytest]\nrig_scenarios = ../scenarios")
    project.write("other/firmware.yaml", "yacht_bonus: 50")
    assert project.run(*args.split(), "--rig-reports=reports").ret == status
    first = next(it for it in project.report["results"] if "again" in it)
    assert project.run(*shlex.split(first["again"])[1:], "--rig-reports=reports").ret == status
    assert project.report["results"][0]["summary"] == first["summary"]
