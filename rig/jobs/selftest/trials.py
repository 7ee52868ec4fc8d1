"""The two kinds of work that a worker does: a hunt for one fault, and a run on a clean board."""

import random
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from rig.jobs.selftest.suite import load_suite, scenario_id
from rig.shelf.shelf import Shelf
from rig.shelf.virtual_device import VirtualDevice
from rig.verdict import Result, Verdict
from rig.virtual.faults import FAULTS, FaultKind
from rig.virtual.process import VirtualProcess


@dataclass
class Hunt:
    fault: str
    catch: Result | None = None
    scenarios_tried: int = 0
    rig_errors: list[Result] = field(default_factory=list)  # These are no catch.


@dataclass
class CleanRun:
    seed: int
    results: list[Result]

    @property
    def alarms(self) -> list[Result]:
        return [result for result in self.results if result.verdict is not Verdict.PASSED]


def hunt(folder: Path, fault_name: str) -> Hunt:
    suite, fault, outcome = load_suite(folder), FAULTS[fault_name], Hunt(fault_name)
    with ExitStack() as stack:
        faulty = stack.enter_context(suite.open_board(fault.name))
        clean = stack.enter_context(suite.open_board())
        for scenario in suite.likeliest_first(fault.likeliest):
            if fault.kind is FaultKind.SAVES and scenario.needs.saves:
                # Last night's run of the same scenario is what hides a lost write best.
                suite.run(scenario, clean)
                _copy_flash(_process_of(clean), _process_of(faulty))
            result = suite.run(scenario, faulty)
            outcome.scenarios_tried += 1
            if result.verdict is Verdict.FAILED:
                outcome.catch = result
                break
            if result.verdict is Verdict.RIG_ERROR:
                outcome.rig_errors.append(result)
            if faulty.exhausted:
                faulty = stack.enter_context(suite.open_board(fault.name))
    return outcome


def run_clean(folder: Path, seed: int, only: frozenset[str] | None = None) -> CleanRun:
    """Every scenario, or those with these ids, in the seed's order on one board."""
    suite = load_suite(folder)
    scenarios = [each for each in suite.scenarios if only is None or scenario_id(each) in only]
    random.Random(seed).shuffle(scenarios)
    with suite.open_board() as shelf:
        return CleanRun(seed, [suite.run(scenario, shelf) for scenario in scenarios])


def _process_of(shelf: Shelf) -> VirtualProcess:
    with shelf.claim(shelf.entries[0].name) as lease:
        assert isinstance(lease.device, VirtualDevice)
        return lease.device.process


def _copy_flash(source: VirtualProcess, target: VirtualProcess) -> None:
    pages = source.pages()
    target.overwrite_page(0, pages.a)
    target.overwrite_page(1, pages.b)
