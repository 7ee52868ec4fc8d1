"""The time, ticks and memory of a long soak on the virtual board.

python -m tools.benchmark.soak [CYCLES]

Memory is read from /proc, so it is measured on Linux only.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rig.games.chyacht.soak.journal import SoakJournal

_SAMPLE_EVERY_S = 1.0


def resident_mb(pid: int) -> float:
    """Of a process and all its descendants."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for each in lists for child in each.read_text().split()]
    except OSError:
        return 0.0
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(map(resident_mb, children))


def run_soak(cycles: int, folder: Path) -> list[float]:
    """Gives the memory in use, second by second."""
    command = [sys.executable, "-m", "rig", "soak", "--board", "virtual", "--cycles", str(cycles)]
    samples = []
    environment = os.environ | {"RIG_HOME": str(folder / "home")}
    with subprocess.Popen(command, cwd=folder, env=environment) as soak:
        while soak.poll() is None:
            samples.append(resident_mb(soak.pid))
            time.sleep(_SAMPLE_EVERY_S)
    if soak.returncode:
        sys.exit(f"the soak ended with status {soak.returncode}")
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cycles", nargs="?", type=int, default=10_000)
    cycles = parser.parse_args().cycles
    with tempfile.TemporaryDirectory() as folder:
        started_s = time.monotonic()
        memory_mb = run_soak(cycles, Path(folder))
        wall_s, times = time.monotonic() - started_s, os.times()
        journal = SoakJournal.at(SoakJournal.newest_in(Path(folder) / "reports"))
        journal.load()
    [tally] = journal.statistics.values()
    cpu_s = times.children_user + times.children_system
    print(f"{tally.cycles:,} cycles in {wall_s:.0f} s, with {cpu_s:.0f} s of CPU in rig and board")
    print(f"{tally.ticks / tally.cycles:.0f} ticks a cycle")
    for percent in (10, 30, 50, 70, 90):
        sample = memory_mb[len(memory_mb) * percent // 100]
        print(f"memory of rig and board, {percent}% of the way: {sample:.1f} MB")


if __name__ == "__main__":
    main()
