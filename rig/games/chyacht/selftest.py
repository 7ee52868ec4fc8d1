"""`rig selftest`: proof that the scenarios fail on planted faults, and only on those."""

import multiprocessing
import os
import random
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from rig.camera.goldens import Goldens
from rig.files.project import find_project
from rig.files.words import fold, unknown
from rig.games.chyacht.virtual.faults import FAULTS
from rig.games.chyacht.virtual.faults.family import FaultKind, PlantedFault
from rig.player import PlayerSettings
from rig.report.commands import shell_line
from rig.report.summary import counted
from rig.report.text import format_failure, place, printable
from rig.runner.runner import Case, run_test
from rig.scenario.loading import load_scenarios
from rig.scenario.scenario import Scenario, run_scenario
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import BadInput, ExitStatus, Result, RigError, Verdict
from rig.virtual.process import VirtualProcess


def choose_faults(words: Sequence[str]) -> list[PlantedFault]:
    """Each word is a fault's name or a kind. No words at all choose every fault."""
    chosen: set[str] = set()
    for word in words:
        named = {it.name for it in FAULTS.values() if fold(word) in (fold(it.name), fold(it.kind))}
        if not named:
            problem = unknown("fault or kind", word, [*FaultKind, *FAULTS])
            raise BadInput(f"{problem} (`rig selftest --list` shows them all)")
        chosen |= named
    return [fault for fault in FAULTS.values() if fault.name in chosen or not words]


def list_faults(faults: Sequence[PlantedFault]) -> Iterator[str]:
    width = max(len(fault.name) for fault in faults)
    for kind in dict.fromkeys(fault.kind for fault in faults):
        yield str(kind)
        for fault in faults:
            if fault.kind is kind:
                note = " (intermittent)" if fault.intermittent else ""
                yield f"  {fault.name:<{width}}  {fault.description}{note}"


class Suite:
    """The goldens and firmware.yaml are those of the folder's project, else of its parent."""

    def __init__(self, folder: Path) -> None:
        project = find_project(folder)
        self.root = project.root if project.settings_file else folder.resolve().parent
        with self.open_board() as shelf:
            games = shelf.games
        files = sorted(path for pattern in ("*.yaml", "*.yml") for path in folder.glob(pattern))
        self.scenarios = [each for path in files for each in load_scenarios(path, games)]
        if not self.scenarios:
            raise BadInput(
                "there are no scenarios here; `rig init` lays down the shipped ones", folder
            )
        goldens = Goldens(self.root / "fixtures" / "goldens", "virtual")
        self._settings = PlayerSettings(goldens)

    def open_board(self, *faults: str) -> Shelf:
        """One virtual board, whatever else is on the project's shelf."""
        return open_shelf(ShelfRequest(("virtual",), root=str(self.root), faults=faults))

    def likeliest_first(self, stems: tuple[str, ...]) -> list[Scenario]:
        def rank(scenario: Scenario) -> int:
            stem = scenario.file.stem if scenario.file else ""
            return stems.index(stem) if stem in stems else len(stems)

        return sorted(self.scenarios, key=rank)

    def run(self, scenario: Scenario, shelf: Shelf) -> Result:
        case = Case(
            scenario_id(scenario),
            scenario.name,
            _shown(scenario),
            scenario.line,
            scenario.needs,
            seed=scenario.seed,
        )
        result = run_test(shelf, partial(run_scenario, scenario), case, self._settings)
        result.attachments = []  # pytest gives them; here they would only fill the memory.
        return result


@cache
def load_suite(folder: Path) -> Suite:
    """Each worker reads the files once."""
    return Suite(folder)


def scenario_id(scenario: Scenario) -> str:
    return f"{_shown(scenario)}::{scenario.name}"


def _shown(scenario: Scenario) -> str:
    return os.fspath(scenario.file or "").replace(os.sep, "/")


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
            if result.verdict is Verdict.FAILED or result.changed_build:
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
    with shelf.claim(shelf.entries[0].name) as board:
        assert board.device.process
        return board.device.process


def _copy_flash(source: VirtualProcess, target: VirtualProcess) -> None:
    for page, data in enumerate(source.pages()):
        target.overwrite_page(page, data)


_NAME_WIDTH = max(map(len, FAULTS))
_MOST_SHOWN = 3


def describe_hunt(hunt: Hunt) -> Iterator[str]:
    name = f"{hunt.fault:<{_NAME_WIDTH}}"
    if hunt.catch:
        yield printable(f"caught    {name}  {place(hunt.catch)}: {hunt.catch.name}")
        return
    tried = counted(hunt.scenarios_tried, "scenario")
    yield f"SURVIVED  {name}  {FAULTS[hunt.fault].description} ({tried} tried)"
    yield from _details(hunt.rig_errors, "--rig-fault", hunt.fault)


def describe_clean_run(run: CleanRun, folder: Path) -> Iterator[str]:
    count = counted(len(run.results), "scenario")
    if not run.alarms:
        yield f"clean     order {run.seed}: {count} passed"
        return
    yield f"ALARM     order {run.seed}: {len(run.alarms)} of {count} did not pass on a clean board"
    yield from _details(run.alarms)
    again = ["rig", "selftest", "--clean", "1", "--seed", str(run.seed), "--scenarios", str(folder)]
    yield f"  the same order again:  {shell_line(again)}"


def _details(results: Sequence[Result], *options: str) -> Iterator[str]:
    for result in results[:_MOST_SHOWN]:
        again = shell_line(["pytest", result.test_id, "--rig-board", "virtual", *options])
        yield from (f"  {it}" for it in format_failure(replace(result, again=again)).splitlines())
    if len(results) > _MOST_SHOWN:
        yield f"  and {len(results) - _MOST_SHOWN} more"


def conclude(hunts: Sequence[Hunt], runs: Sequence[CleanRun]) -> tuple[str, ExitStatus]:
    alarms = [result for run in runs for result in run.alarms]
    false_ids = {result.test_id for result in alarms}
    catches = [hunt.catch for hunt in hunts if hunt.catch]
    void = sum(catch.test_id in false_ids for catch in catches)
    parts = []
    if hunts:
        parts.append(f"{len(catches) - void} of {counted(len(hunts), 'fault')} caught")
    if void:
        parts.append(f"{void} more only by scenarios that do not pass on a clean board")
    if runs:
        passed = sum(not run.alarms for run in runs)
        parts.append(f"the clean board passed {passed} of {counted(len(runs), 'run')}")
    summary = "; ".join(parts)
    if len(catches) < len(hunts) or any(result.verdict is Verdict.FAILED for result in alarms):
        return f"Failed: {summary}", ExitStatus.FIRMWARE_FAILED
    if alarms:
        return f"Rig error: {summary}", ExitStatus.RIG_ERROR
    return f"Passed: {summary}", ExitStatus.PASSED


class Selftest:
    def __init__(self, folder: Path, workers: int | None, say: Callable[[str], None]) -> None:
        load_suite(folder)  # A bad file is refused before any board starts.
        self._folder = folder
        self._workers = workers or _usable_cores()
        self._say = say
        self._hunts: list[Hunt] = []
        self._runs: list[CleanRun] = []

    def plant(self, faults: Sequence[PlantedFault], seed: int) -> ExitStatus:
        """With only some faults chosen, the clean board runs just their catchers."""
        is_whole = len(faults) == len(FAULTS)
        with self._pool() as pool:
            clean = [pool.submit(run_clean, self._folder, seed)] if is_whole else []
            self._collect([*clean, *(pool.submit(hunt, self._folder, it.name) for it in faults)])
            catchers = frozenset(each.catch.test_id for each in self._hunts if each.catch)
            if catchers and not is_whole:
                self._collect([pool.submit(run_clean, self._folder, seed, catchers)])
        return self._conclude()

    def run_clean(self, times: int, first_seed: int) -> ExitStatus:
        with self._pool() as pool:
            seeds = range(first_seed, first_seed + times)
            self._collect([pool.submit(run_clean, self._folder, seed) for seed in seeds])
        return self._conclude()

    @contextmanager
    def _pool(self) -> Iterator[ProcessPoolExecutor]:
        others = set(multiprocessing.active_children())
        with ProcessPoolExecutor(self._workers, initializer=_ignore_ctrl_c) as pool:
            try:
                yield pool
            except BrokenProcessPool:
                raise RigError("a worker was killed", "try fewer, with --jobs") from None
            except BaseException:
                # A clean run takes minutes, and a virtual board dies with its worker.
                for worker in set(multiprocessing.active_children()) - others:
                    worker.terminate()
                raise

    def _collect(self, futures: Iterable[Future[Any]]) -> None:
        for future in as_completed(futures):
            outcome: Hunt | CleanRun = future.result()
            if isinstance(outcome, Hunt):
                self._hunts.append(outcome)
                self._say("\n".join(describe_hunt(outcome)))
            else:
                self._runs.append(outcome)
                self._say("\n".join(describe_clean_run(outcome, self._folder)))

    def _conclude(self) -> ExitStatus:
        summary, status = conclude(self._hunts, self._runs)
        self._say("virtual boards only: this tests the rig and its scenarios, and no firmware")
        self._say(summary)
        return status


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A forked worker inherits the command's handler.


def _usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
