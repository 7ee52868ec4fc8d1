"""How soon `rig explore` finds each planted rule, money and save fault, and in how few steps."""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rig.games.chyacht.virtual.faults import FAULTS

KINDS = ("scoring", "jokers", "money", "dice", "house", "saves")


def hunt(fault: str, seed: str, folder: Path) -> str:
    command = [sys.executable, "-m", "rig", "explore", "--fault", fault, "--seed", seed]
    started = time.monotonic()
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    found = re.search(r"failed, after ([\d.]+) s", output)
    steps = re.search(r"wrote (\d+) step", output)
    if not (found and steps):
        return "NOT FOUND"
    repeats = "does not repeat" if "may be intermittent" in output else "repeats"
    elapsed_s = time.monotonic() - started
    return f"found in {found[1]:>4} s, done in {elapsed_s:4.1f} s, {steps[1]:>2} steps, {repeats}"


def main() -> None:
    """Arguments: a seed, then fault names or kinds."""
    seed, *chosen = sys.argv[1:] or ["1"]
    for fault in FAULTS.values():
        if {fault.name, str(fault.kind)} & set(chosen or KINDS):
            with tempfile.TemporaryDirectory() as folder:
                print(f"{fault.name:<30}{hunt(fault.name, seed, Path(folder))}", flush=True)


if __name__ == "__main__":
    main()
