"""Running the project's tests for a night. pytest has a process of its own, so that whatever
becomes of it, the night lives to put the release build back."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter

from rig.jobs.nightly.building import POLL_S
from rig.jobs.nightly.turns import Turns
from rig.report.folders import run_folders
from rig.report.records import Entry, Run
from rig.report.results_file import load_run
from rig.shelf.config import ShelfRequest
from rig.verdict import Attachment, BadInput

FOLDER_VARIABLE = "RIG_NIGHT"
BRIEFING, COSTS, RUNNING = "briefing.json", "costs.json", "running.lock"
_PLUGIN = "rig.plugin.night"
_PATIENCE_S = 30  # For a cancelled pytest to end by itself.


@dataclass
class Allowance:
    saves: int
    turns: Turns
    saves_unseen: bool  # The rig has no model of the game, so every test counts as a save.


@dataclass
class Briefing:
    request: ShelfRequest
    allowances: dict[str, Allowance] = field(default_factory=dict)  # By board, if it has a limit.
    # By test. One that presses plain buttons, or is in Python, may save more than it declares.
    saves_seen: dict[str, int] = field(default_factory=dict)
    is_simulated: bool = False  # Tests that ask for a label or a camera are left to the boards.


Costs = dict[str, dict[str, int]]  # The saves of each test that takes turns, by board.
BRIEFING_FILE, COSTS_FILE = TypeAdapter(Briefing), TypeAdapter(Costs)


def turn_name(file: str, name: str) -> str:
    return f"{file}::{name}"


@dataclass
class Tested:
    status: int
    log: bytes
    run: Run | None
    costs: Costs


def run_pytest(
    root: Path, options: Sequence[str], briefing: Briefing, is_cancelled: Callable[[], bool]
) -> Tested:
    with tempfile.TemporaryDirectory(prefix="rig-night-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / BRIEFING).write_bytes(BRIEFING_FILE.dump_json(_from_anywhere(briefing)))
        command = [sys.executable, "-m", "pytest", "-p", _PLUGIN, "--rig-each"]
        command += [f"--rig-reports={folder / 'reports'}", *options]
        # pytest stops when this lock comes free, which it does however this process ends.
        with (folder / "pytest.log").open("wb") as log, FileLock(folder / RUNNING):
            process = subprocess.Popen(
                command,
                cwd=root,
                env=os.environ | {FOLDER_VARIABLE: name, "PYTHONIOENCODING": "utf-8"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
            while process.poll() is None and not is_cancelled():
                time.sleep(POLL_S)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_PATIENCE_S)
        process.kill()
        costs = folder / COSTS
        return Tested(
            process.wait(),
            (folder / "pytest.log").read_bytes(),
            _load_whole(folder / "reports"),
            COSTS_FILE.validate_json(costs.read_bytes()) if costs.exists() else {},
        )


def _from_anywhere(briefing: Briefing) -> Briefing:
    shelf_file = briefing.request.shelf_file
    shelf_file = shelf_file and str(Path(shelf_file).absolute())
    return replace(briefing, request=replace(briefing.request, shelf_file=shelf_file))


def _load_whole(reports: Path) -> Run | None:
    """With its attachments, since its folder is about to go."""

    def whole(entry: Entry, folder: Path) -> Entry:
        files = [(folder / it.path, it.caption) for it in entry.files]
        attachments = [Attachment(path.name, caption, path.read_bytes()) for path, caption in files]
        again = "pytest" if _PLUGIN in entry.again else entry.again
        return replace(entry, files=[], attachments=attachments, again=again)

    for folder in run_folders(reports):
        with suppress(BadInput):
            run = load_run(folder)
            return replace(run, results=[whole(entry, folder) for entry in run.results])
    return None
