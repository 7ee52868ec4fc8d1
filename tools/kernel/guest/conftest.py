import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from rig.camera.camera import calibration_file
from rig.files.storage import write_atomically
from rig.virtual.process import VirtualProcess, VirtualSettings
from tools.kernel.guest.usb import FIRST_SERIAL, Gadget

RUN_PATIENCE_S = 1200
# An emulated CPU is some forty times slower than a real one.
SHELF_DEFAULTS = {
    "flash_writes": True,
    "reply_seconds": 20,
    "boot_seconds": 30,
    "camera_seconds": 90,
}


class RigSession:
    """Virtual boards behind USB gadgets, and the rig run against them as a user would run it."""

    def __init__(self, gadgets, folder, cleanup):
        self.first, self.second, self.stranger = gadgets
        self.folder = folder
        self._cleanup = cleanup

    def plug_in(self, gadget):
        gadget.plug()
        self._cleanup.callback(gadget.unplug)

    def start_board(self, gadget, **settings):
        self.plug_in(gadget)
        wiring = {"tty": gadget.tty, "gadget": gadget.folder, "serial": gadget.serial}
        process = VirtualProcess(VirtualSettings(away_s=0.3, **wiring, **settings))
        return self._cleanup.enter_context(process)

    def use_the_hosts_calibration(self):
        made = Path(os.environ["RIG_GUEST_RESULTS"], "calibration.npz")
        write_atomically(calibration_file(FIRST_SERIAL), made.read_bytes())

    def shelve(self, gadget, **keys):
        shelf = SHELF_DEFAULTS | {"boards": [{"name": "one", "serial": gadget.serial, **keys}]}
        (self.folder / "shelf.yaml").write_text(yaml.safe_dump(shelf))

    def run(self, module, *arguments):
        done = subprocess.run(
            [sys.executable, "-m", module, *arguments],
            cwd=self.folder,
            env=os.environ | {"COLUMNS": "200"},
            capture_output=True,
            text=True,
            timeout=RUN_PATIENCE_S,
        )
        print(done.stdout, done.stderr)
        Path(os.environ["RIG_GUEST_RESULTS"], f"{self.folder.name}.log").write_text(
            done.stdout + done.stderr
        )
        return done

    def play(self, steps):
        """Run one scenario, and give the exit status and its record in results.json."""
        scenario = {"scenarios": [{"name": "on real drivers", "steps": steps}]}
        (self.folder / "scenario.yaml").write_text(yaml.safe_dump(scenario))
        reports = Path(os.environ["RIG_GUEST_RESULTS"], self.folder.name)
        done = self.run("pytest", "scenario.yaml", f"--rig-reports={reports}")
        (result,) = json.loads(max(reports.glob("2*/results.json")).read_text())["results"]
        return done.returncode, result


@pytest.fixture(scope="session")
def gadgets():
    if "RIG_GUEST_RESULTS" not in os.environ:
        pytest.skip("this needs the guest of `python -m tools.kernel`")
    return (
        Gadget(0, FIRST_SERIAL),
        Gadget(1, "CG00000000000000000000BBBB"),
        Gadget(2, "CG00000000000000000000CCCC", product="Thermometer"),
    )


@pytest.fixture
def bench(gadgets, tmp_path, monkeypatch):
    monkeypatch.setenv("RIG_HOME", str(tmp_path / "home"))
    with ExitStack() as cleanup:
        yield RigSession(gadgets, tmp_path, cleanup)
