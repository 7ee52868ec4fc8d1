"""How soon `rig --help` answers, and what the plugin adds to a pytest run that does not use it."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 11
JOKER = Path(__file__).parents[2] / "scenarios" / "joker.yaml"
COMMANDS = {
    "rig --help": ["rig", "--help"],
    "an unrelated test, with the plugin": ["pytest", "test_other.py"],
    "an unrelated test, without": ["pytest", "test_other.py", "-p", "no:rig"],
    "pytest joker.yaml": ["pytest", "joker.yaml"],
}


def seconds(arguments: list[str], folder: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", *arguments], cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_other.py").write_text("def test_other():\n    assert 1 + 1 == 2\n")
        Path(folder, "joker.yaml").write_bytes(JOKER.read_bytes())
        # By turns, so that a machine that speeds up or slows down treats all alike.
        rounds = [[seconds(it, folder) for it in COMMANDS.values()] for _ in range(ROUNDS)]
    for name, times in zip(COMMANDS, zip(*rounds, strict=True), strict=True):
        print(f"{name:<38}{1000 * statistics.median(times):6.0f} ms, median of {ROUNDS}")


if __name__ == "__main__":
    main()
