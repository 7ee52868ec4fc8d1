"""A whole soak: the refusals, the cost, every board at once, and the report."""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from rich.console import Console

from rig.files.project import REPORTS, find_project
from rig.games.chyacht import GAME_IDS
from rig.games.chyacht.soak.board import BoardSoak, Progress
from rig.games.chyacht.soak.journal import VERSION, Heading, SoakJournal, SoakStatistics
from rig.games.chyacht.soak.plan import SoakPlan, default_hard_every, parse_duration_s
from rig.jobs.cancelling import GRACE_S
from rig.player import DEFAULT_SEED
from rig.report.commands import request_options, shell_line
from rig.report.records import INTERRUPTED, About, Series, job_exit_status
from rig.report.text import printable, summary_lines
from rig.report.writer import RunWriter
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import BadInput, Needs, Result


@dataclass(frozen=True)
class SoakOrder:
    """None stands for an option that was not given."""

    request: ShelfRequest
    cycles: int | None = None
    duration: str | None = None
    hard_every: int | None = None
    seed: int | None = None
    first_cycle: int | None = None
    reports: Path = Path(REPORTS)
    resume: bool = False
    resume_from: Path | None = None

    def new_plan(self) -> SoakPlan:
        return SoakPlan(
            self.cycles,
            None if self.duration is None else parse_duration_s(self.duration),
            default_hard_every(self.cycles) if self.hard_every is None else self.hard_every,
            DEFAULT_SEED if self.seed is None else self.seed,
            1 if self.first_cycle is None else self.first_cycle,
        )

    def resumed_plan(self, plan: SoakPlan) -> SoakPlan:
        """A new length replaces the old one. What decides the play cannot change."""
        for option, asked, fixed in (
            ("--seed", self.seed, plan.seed),
            ("--first-cycle", self.first_cycle, plan.first_cycle),
            ("--hard-every", self.hard_every, plan.hard_every),
        ):
            if asked not in (None, fixed):
                raise BadInput(f"this soak began with {option} {fixed}, and must resume with it")
        if self.cycles is None and self.duration is None:
            return plan
        asked_for = self.new_plan()
        return replace(plan, cycles=asked_for.cycles, duration_s=asked_for.duration_s)

    def resumed_request(self, heading: Heading) -> ShelfRequest:
        """The same boards, unless others are named. Permission to save is never remembered."""
        request = replace(self.request, faults=self.request.faults or heading.faults)
        if request.boards or request.shelf_file:
            return request
        return replace(request, boards=heading.boards, shelf_file=heading.shelf_file)

    def command(self, plan: SoakPlan, board_options: Sequence[str] = ()) -> str:
        words = ["rig", "soak"]
        words += ["--cycles", str(plan.cycles)] if plan.cycles else []
        words += ["--duration", f"{math.ceil(plan.duration_s)}s"] if plan.duration_s else []
        words += ["--first-cycle", str(plan.first_cycle)] if plan.first_cycle > 1 else []
        words += ["--hard-every", str(plan.hard_every), "--seed", str(plan.seed)]
        return shell_line([*words, *request_options(self.request, board_options)])

    def resume_command(self, journal: Path) -> str:
        words = ["rig", "soak", "--resume-from", str(journal)]
        if self.reports.absolute() != find_project().reports.absolute():
            words += ["--reports", str(self.reports)]
        words += ["--allow-flash"] if self.request.allow_flash else []
        return shell_line([*words, *(["--over-budget"] if self.request.over_budget else [])])


_REFRESH_S = 0.25


def run_soak(order: SoakOrder, console: Console) -> int:
    """Run it, and give the exit status."""
    with RunWriter(order.reports, About("soak")) as writer:
        return _soak(order, console, writer)


def _soak(order: SoakOrder, console: Console, writer: RunWriter) -> int:
    if not (order.resume or order.resume_from):
        plan = order.new_plan()
        with open_shelf(order.request) as shelf:
            job = _SoakRun(order, plan, shelf, SoakJournal.new_in(order.reports), console)
            job.state_cost()
            with job.journal.held():
                return job.run(writer)
    journal = SoakJournal.at(order.resume_from or SoakJournal.newest_in(order.reports))
    with journal.held():
        heading = journal.load()
        order = replace(order, request=order.resumed_request(heading))
        plan = order.resumed_plan(heading.plan)
        with open_shelf(order.request) as shelf:
            _require_same_boards(shelf, heading, journal)
            job = _SoakRun(order, plan, shelf, journal, console)
            job.state_cost()
            return job.run(writer)


def _require_same_boards(shelf: Shelf, heading: Heading, journal: SoakJournal) -> None:
    names = [entry.name for entry in shelf.entries]
    if sorted(names) != sorted(heading.names):
        raise BadInput(
            f"this soak ran on {', '.join(heading.names)}, so it cannot resume on "
            f"{', '.join(names)}: name the same boards with --board or --shelf",
            journal.path,
        )


class _SoakRun:
    def __init__(
        self, order: SoakOrder, plan: SoakPlan, shelf: Shelf, journal: SoakJournal, console: Console
    ) -> None:
        self.journal = journal
        self._order = order
        self._plan = plan
        self._shelf = shelf
        self._console = console
        self._stop = threading.Event()

    def state_cost(self) -> None:
        """Or refuse, before anything is saved."""
        shelf = self._shelf
        done = min(
            self.journal.statistics.get(it.name, SoakStatistics()).cycles for it in shelf.entries
        )
        saves = None if self._plan.cycles is None else max(self._plan.cycles - done, 0)
        cost = shelf.check_cost(saves, each=True)
        shelf.suitable(Needs(saves=int(saves != 0), game_ids=GAME_IDS))
        resuming = f"resuming {self.journal.path}" if self.journal.heading else ""
        self._say(f"boards: {shelf.source}", resuming, cost)

    def run(self, writer: RunWriter) -> int:
        shelf, request = self._shelf, self._order.request
        names = tuple(entry.name for entry in shelf.entries)
        self.journal.begin(
            Heading(VERSION, self._plan, names, request.boards, request.shelf_file, request.faults)
        )
        soaks = [
            BoardSoak(entry, self._plan, self.journal, self._stop.is_set) for entry in shelf.entries
        ]
        writer.plan(self._about())
        self._run_all(soaks, writer)
        for series in _plots(soaks):
            writer.add_series(series)
        run = writer.finish(shelf.health(), INTERRUPTED if self._stop.is_set() else "")
        self._say(*(writer.describe(entry) for entry in run.results if entry.in_trouble))
        if any(each.has_work_left and each.statistics.cycles for each in soaks):
            self._say(f"to carry on: {self._order.resume_command(self.journal.path)}")
        self._say(*writer.closing_lines(), *summary_lines(run))
        return job_exit_status(run)

    def _about(self) -> About:
        shelf = self._shelf
        return About(
            "soak",
            self._order.command(self._plan),
            shelf.source,
            seed=self._plan.seed,
            notices=shelf.notices(),
            planned=len(shelf.entries),
        )

    def _run_all(self, soaks: Sequence[BoardSoak], writer: RunWriter) -> None:
        def run_one(each: BoardSoak) -> Result:
            try:
                return writer.add(each.run(self._shelf, self._order.command))
            except BaseException:
                self._stop.set()
                raise

        progress = Progress(soaks, self._console)
        futures: list[Future[Result]] = []
        try:
            futures.extend(_in_background(partial(run_one, each)) for each in soaks)
            while wait(futures, _REFRESH_S).not_done:
                progress.show()
        except KeyboardInterrupt:
            self._stop.set()
            self._say(f"stopping after the cycle under way; in {GRACE_S} s, Ctrl-C leaves at once")
        except BaseException:  # The terminal may have gone, and the boards must still be restored.
            self._stop.set()
            raise
        finally:
            while wait(futures, _REFRESH_S).not_done:  # Windows cannot interrupt an endless wait.
                pass
            progress.close()
        for future in futures:
            future.result()

    def _say(self, *lines: str) -> None:
        for line in filter(None, lines):
            self._console.out(printable(line), highlight=False)


def _in_background(work: Callable[[], Result]) -> Future[Result]:
    """An executor's threads would keep the process alive after a second Ctrl-C."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _plots(soaks: Sequence[BoardSoak]) -> list[Series]:
    means = {each.name: each.statistics.means() for each in soaks if each.statistics.cycles}
    if not means:
        return []
    times = {name: [(float(it[0]), it[1]) for it in points] for name, points in means.items()}
    ticks = {name: [(float(it[0]), it[2]) for it in points] for name, points in means.items()}
    return [
        Series("Time for a cycle", "cycles", "ms", times),
        Series("Ticks in a cycle", "cycles", "ticks", ticks),
    ]
