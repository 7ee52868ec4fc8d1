"""How much faster a shelf is than one board: `pytest -n auto` on paced virtual boards.

The time runs from the start of the first test to the end of the last, so start-up is left out.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import yaml

from rig.virtual.process import VirtualProcess, VirtualSettings

SCENARIO_FILE = Path(__file__).parents[2] / "scenarios" / "joker.yaml"
STOPWATCH = """
from pathlib import Path

import rig.runner.runner  # Imports are start-up too.

times = []

def pytest_runtest_logreport(report):
    times.extend([report.start, report.stop])

def pytest_terminal_summary(config):
    if not hasattr(config, "workerinput"):
        Path("span").write_text(f"{len(times) // 6} {max(times) - min(times)}")
"""


def time_shelf(boards: int, copies: int) -> tuple[int, float]:
    """The number of tests, and the seconds that they took."""
    with tempfile.TemporaryDirectory() as name, ExitStack() as running:
        folder = Path(name)
        for copy in range(copies):
            shutil.copy(SCENARIO_FILE, folder / f"copy{copy}.yaml")
        files = sorted(file.name for file in folder.iterdir())
        entries = []
        for number in range(boards):
            process = running.enter_context(VirtualProcess(VirtualSettings(paced=True)))
            entries.append({"name": f"board-{number}", "port": process.port()})
        (folder / "shelf.yaml").write_text(yaml.safe_dump({"boards": entries}), encoding="utf-8")
        (folder / "conftest.py").write_text(STOPWATCH, encoding="utf-8")
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "-n", "auto", *files],
            cwd=folder,
            env={**os.environ, "RIG_HOME": str(folder / "home")},
            capture_output=True,
            text=True,
            timeout=3600,
            check=False,
        )
        if done.returncode:
            raise SystemExit(done.stdout + done.stderr)
        tests, seconds = (folder / "span").read_text().split()
    return int(tests), float(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, nargs="+", default=[1, 4, 8])
    parser.add_argument("--copies", type=int, default=8, help="of the joker scenarios")
    options = parser.parse_args()
    print("boards  tests  seconds  speed-up")
    first_s = None
    for boards in options.boards:
        tests, seconds = time_shelf(boards, options.copies)
        first_s = first_s or seconds
        print(f"{boards:>6}  {tests:>5}  {seconds:>7.1f}  {first_s / seconds:>8.2f}", flush=True)


if __name__ == "__main__":
    main()
