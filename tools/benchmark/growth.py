"""Time and memory against the number of scenarios, and the cost of the report. Unix only."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def measure(arguments: list[str], folder: Path) -> tuple[float, float]:
    """The seconds that a command takes, and its peak memory in MB."""
    started = time.perf_counter()
    command = [sys.executable, "-m", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`{' '.join(arguments)}` failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def write_scenarios(path: Path, count: int) -> None:
    scenarios = [
        {"name": f"a turn from seed {n}", "game": {"seed": n}, "steps": ["roll", "score:chance"]}
        for n in range(count)
    ]
    path.write_text(json.dumps({"scenarios": scenarios}, indent=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[500, 2000, 5000])
    print("scenarios  seconds  ms each  peak MB  report: seconds     MB")
    for count in parser.parse_args().counts:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_scenarios(folder / "many.yaml", count)
            run_s, peak_mb = measure(["pytest", "-q", "many.yaml"], folder)
            report_s, _ = measure(["rig", "report"], folder)
            size_mb = sum(it.stat().st_size for it in folder.glob("reports/*/*")) / 1e6
        print(
            f"{count:>9}{run_s:>9.1f}{1000 * run_s / count:>9.1f}{peak_mb:>9.0f}"
            f"{report_s:>17.1f}{size_mb:>7.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
