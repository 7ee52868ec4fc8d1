"""A project with a simulator and one board, which the rig takes for a physical one."""

import os
import signal
import subprocess
import sys

import pytest
import yaml

from rig.report.results_file import load_run
from rig.report.writer import find_run
from rig.virtual.board import RELEASE_MARK
from rig.virtual.process import VirtualProcess, VirtualSettings
from tests.shelf.checkout import write

ON_WINDOWS = os.name == "nt"
IMAGES = {
    kind: (b"\x6f\0\0\0" + mark).ljust(40_000, b"\1")
    for kind, mark in (("debug", b"debug"), ("release", RELEASE_MARK))
}
# A stage whose name is in the file `hold` stops there, so that a test can cancel it.
HOLD = """
import pathlib, sys, time
def hold(stage):
    if pathlib.Path("hold").read_text() == stage:
        pathlib.Path("held").touch()
        time.sleep(600)
"""
BUILD = f"""{HOLD}
hold(sys.argv[1])
if pathlib.Path("broken").exists():
    sys.exit("Save.cpp:1:1: error: broken")
"""
PYTHON_TEST = f"""{HOLD}
def test_greeting(player):
    hold("tests on " + player.board.name)
    assert not pathlib.Path("wrong").exists()
"""
SCENARIOS = {
    "scenarios": [
        {"name": f"save {n}", "steps": [{"roll": [n] * 5}, "save", "continue"] * 3}
        for n in (1, 2, 3)
    ]
}


class Desk:
    def __init__(self, folder, board):
        self.folder, self.board, self.nights = folder, board, []
        builds = {
            kind: {"command": [sys.executable, "build.py", kind], "output": f"{kind}.bin"}
            for kind in IMAGES
        }
        for kind, image in IMAGES.items():
            (folder / f"{kind}.bin").write_bytes(image)
        for name, text in {
            "pytest.ini": "[pytest]\nrig_scenarios = scenarios\n",
            "rig-build.yaml": yaml.safe_dump(builds),
            "build.py": BUILD,
            "hold": "",
            "scenarios/test_greeting.py": PYTHON_TEST,
            "scenarios/saves.yaml": yaml.safe_dump(SCENARIOS),
        }.items():
            write(folder / name, text)
        self.shelve(self.entry())

    def entry(self, **more):
        return {"name": "desk", "port": self.board.port(), "flash_writes": True} | more

    def shelve(self, *boards):
        write(self.folder / "shelf.yaml", yaml.safe_dump({"boards": list(boards)}))

    def start(self, *options):
        group = subprocess.CREATE_NEW_PROCESS_GROUP if ON_WINDOWS else 0
        command = [sys.executable, "-m", "rig", "nightly", str(self.folder), *options]
        night = subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            creationflags=group,
            start_new_session=True,
        )
        self.nights.append(night)
        return night

    def finish(self, night, status):
        output = night.communicate(timeout=600)[0]
        assert night.returncode == status, output
        return load_run(find_run(self.folder / "reports"))

    def night(self, *options, status=0):
        return self.finish(self.start(*options), status)

    def cancel(self, night, *, whole_group):
        if ON_WINDOWS:
            night.send_signal(signal.CTRL_BREAK_EVENT)
        elif whole_group:
            os.killpg(night.pid, signal.SIGINT)
        else:
            night.terminate()


@pytest.fixture
def desk(tmp_path):
    """Windows has no pty, and a socket cannot carry the touch that a release build needs."""
    port = {} if ON_WINDOWS else {"release": True, "symlink": tmp_path / "port"}
    with VirtualProcess(VirtualSettings(paced=True, retime=0.2, **port)) as board:
        desk = Desk(tmp_path, board)
        yield desk
        for night in desk.nights:
            night.kill()
            night.communicate()
