"""Verdicts under seeded link faults, against the verdicts of the same boards on a sound link.

Half of the boards have a planted bug, so that a false pass can show as well as a false failure.
"""

import argparse
import itertools
import os
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import yaml

from rig.player import PlayerSettings
from rig.runner.runner import Case, run_test
from rig.scenario.loading import load_scenarios
from rig.scenario.scenario import Scenario, run_scenario
from rig.shelf.config import ShelfRequest
from rig.shelf.devices import VirtualDevice
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import Result, Verdict

SCENARIOS = Path(__file__).parents[2] / "scenarios"
REPLY_S = 0.4
MOST_QUIET_RUNS = 200
MOST_BOARDS = 10  # In quarantine, for one file.
_SEEDS_APART = 100_000
BOARDS = (
    ("", "joker.yaml"),
    ("", "save_mid_turn.yaml"),
    ("", "reboot_continue.yaml"),
    ("", "dealer.yaml"),
    ("no-yacht-bonus", "joker.yaml"),
    ("save-forgets-holds", "save_mid_turn.yaml"),
    ("save-lost-on-reset", "reboot_continue.yaml"),
    ("crash-on-yacht-bonus", "joker.yaml"),
)


@dataclass
class SoakStatistics:
    injected: Counter[str] = field(default_factory=Counter)
    truths: Counter[Verdict] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    retries: int = 0
    longest_s: float = 0.0
    wrong: list[str] = field(default_factory=list)
    quarantines: list[str] = field(default_factory=list)
    runs_since_a_fault: int = 0

    @property
    def gave_up(self) -> bool:
        return self.runs_since_a_fault >= MOST_QUIET_RUNS or len(self.quarantines) >= MOST_BOARDS

    def count_faults(self, injected: Counter[str]) -> None:
        if injected.total() > self.injected.total():
            self.runs_since_a_fault = 0
        self.injected = injected

    def add(self, truth: Result, result: Result) -> None:
        self.runs_since_a_fault += 1
        outcome = _compare(truth, result)
        self.truths[truth.verdict] += 1
        self.outcomes[outcome] += 1
        self.retries += len(result.findings.retries)
        self.longest_s = max(self.longest_s, result.duration_s)
        if outcome.startswith("false"):
            self.wrong.append(f"{outcome}: {result.name}: {result.step}: {result.summary}")


def _compare(truth: Result, result: Result) -> str:
    if (result.verdict, result.line) == (truth.verdict, truth.line):
        return "true verdict"
    if result.verdict is Verdict.RIG_ERROR:
        return "rig error"
    return "false failure" if result.verdict is Verdict.FAILED else "false pass"


def torment(bug: str, file: str, faults: int, share: float, seed: int) -> SoakStatistics:
    """Run one file's scenarios round and round until they have met so many faults.

    A board that goes into quarantine is replaced. It gives up when the faults stop coming.
    """
    scenarios = [it for it in load_scenarios(SCENARIOS / file) if not it.needs.camera]
    tally = SoakStatistics()
    with tempfile.TemporaryDirectory() as folder:
        with _shelf(Path(folder, "sound.yaml"), bug, {}) as shelf:
            truths = [(scenario, _run(shelf, scenario)) for scenario in scenarios]
        failing = [pair for pair in truths if pair[1].verdict is Verdict.FAILED]
        if bool(failing) != bool(bug):
            raise SystemExit(f"{file} has {len(failing)} failures with the bug '{bug}'")
        runs = itertools.cycle(failing or truths)
        while (earlier := tally.injected).total() < faults and not tally.gave_up:
            link_seed = seed + _SEEDS_APART * len(tally.quarantines)
            noise = {"link_faults": share, "link_seed": link_seed, "stall_s": 2 * REPLY_S}
            with _shelf(Path(folder, "noisy.yaml"), bug, noise) as shelf:
                while tally.injected.total() < faults and not tally.gave_up:
                    scenario, truth = next(runs)
                    tally.add(truth, result := _run(shelf, scenario))
                    if shelf.exhausted:
                        tally.quarantines.append(f"quarantined in {result.name}: {result.summary}")
                        break
                    tally.count_faults(earlier + _injected(shelf))
    return tally


def _shelf(file: Path, bug: str, noise: dict[str, float]) -> Shelf:
    board = {"name": "board", "virtual": {"fault": bug, "socket": False, **noise}, "camera": "none"}
    deadlines = {"reply_seconds": REPLY_S} if noise else {}
    file.write_text(yaml.safe_dump({"boards": [board], **deadlines}), encoding="utf-8")
    return open_shelf(ShelfRequest(shelf_file=str(file), root=str(file.parent)))


def _run(shelf: Shelf, scenario: Scenario) -> Result:
    case = Case(scenario.name, scenario.name, line=scenario.line, needs=scenario.needs)
    return run_test(shelf, partial(run_scenario, scenario), case, PlayerSettings())


def _injected(shelf: Shelf) -> Counter[str]:
    with shelf.claim("board") as lease:
        assert isinstance(lease.device, VirtualDevice)
        return Counter(lease.device.process.link_faults())


def report(statistics: list[SoakStatistics]) -> str:
    injected = sum((tally.injected for tally in statistics), Counter())
    truths = sum((tally.truths for tally in statistics), Counter())
    outcomes = sum((tally.outcomes for tally in statistics), Counter())
    kinds = ("true verdict", "rig error", "false pass", "false failure")
    lines = [
        f"{injected.total()} link faults: "
        + ", ".join(f"{count} {kind}" for kind, count in sorted(injected.items())),
        f"{truths.total()} scenario runs: {truths[Verdict.PASSED]} should pass, "
        f"{truths[Verdict.FAILED]} should fail",
        *(f"  {kind:<14}{outcomes[kind]:>5}" for kind in kinds),
        f"{sum(tally.retries for tally in statistics)} retries; "
        f"the longest run took {max(tally.longest_s for tally in statistics):.1f} s",
    ]
    if short := sum(tally.gave_up for tally in statistics):
        lines.append(f"{short} of the boards gave up short of their faults: try another --share")
    return "\n".join(
        lines + [line for tally in statistics for line in tally.quarantines + tally.wrong]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=1000, help="how many to inject")
    parser.add_argument("--share", type=float, default=0.005, help="of replies that are spoilt")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.faults < 1 or not 0 < options.share <= 1:
        parser.error("--faults must be 1 or more, and --share above 0 and at most 1")
    each = -(-options.faults // len(BOARDS))
    with tempfile.TemporaryDirectory() as home, ThreadPoolExecutor(len(BOARDS)) as pool:
        os.environ["RIG_HOME"] = home
        jobs = [
            pool.submit(torment, bug, file, each, options.share, options.seed * 100 + number)
            for number, (bug, file) in enumerate(BOARDS)
        ]
        statistics = [job.result() for job in jobs]
    print(report(statistics))
    raise SystemExit(any(tally.wrong or tally.gave_up for tally in statistics))


if __name__ == "__main__":
    main()
