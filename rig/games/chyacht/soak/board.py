"""One board's share of a soak, and how far each board has got."""

import time
from collections.abc import Callable, Sequence
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from rig.games.chyacht import GAME_IDS
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.soak.cycles import SaveCycles
from rig.games.chyacht.soak.journal import CycleRecord, FailureRecord, SoakJournal
from rig.games.chyacht.soak.plan import SoakPlan
from rig.report.causes import headline
from rig.report.records import Entry, SoakFigures
from rig.report.summary import counted
from rig.report.text import printable
from rig.runner.runner import Case, run_test
from rig.shelf.config import BoardEntry, Kind
from rig.shelf.shelf import Shelf
from rig.verdict import Needs, Result, Retry, Skip, Verdict

# Makes the command line for a plan on the boards that these options select.
Command = Callable[[SoakPlan, Sequence[str]], str]


class BoardSoak:
    def __init__(
        self,
        entry: BoardEntry,
        plan: SoakPlan,
        journal: SoakJournal,
        is_stopped: Callable[[], bool],
    ) -> None:
        self.name = entry.name
        self.plan = plan
        self.statistics = journal.statistics[entry.name]
        self._entry = entry
        self._journal = journal
        self._is_stopped = is_stopped

    @property
    def fraction_done(self) -> float:
        return self.plan.fraction_done(self.statistics.cycles, self.statistics.seconds)

    @property
    def has_work_left(self) -> bool:
        return self.fraction_done < 1 and self.statistics.failure is None

    def run(self, shelf: Shelf, command: Command) -> Entry:
        result = self._result(shelf, command)
        statistics = self.statistics
        figures = SoakFigures(
            self.plan.first_cycle,
            self.plan.hard_every,
            cycles=statistics.cycles,
            hard_resets=statistics.hard_resets,
            page_reads=statistics.page_checks,
            ticks=statistics.ticks,
            duration_s=round(statistics.seconds, 3),
        )
        return Entry(**vars(result), soak=figures)

    def _result(self, shelf: Shelf, command: Command) -> Result:
        needs = self._needs()
        name = f"soak on {self.name}"
        case = Case(f"soak[{self.name}]", name, needs=needs, only=self.name, seed=self.plan.seed)
        if self.statistics.failure:
            return self._earlier_failure(case, self.statistics.failure)
        result = self._run_while_it_advances(shelf, case)
        cycle = self._next_cycle
        first_cycle = self._repeat_from()
        result.again = command(self.plan.spanning(first_cycle, cycle), self._options)
        if result.verdict is Verdict.FAILED:
            if self._game_from > first_cycle:
                last_game = command(self.plan.spanning(self._game_from, cycle), self._options)
                result.notes.append(f"its last game alone, in fewer saves: {last_game}")
            self._journal.append(FailureRecord(self.name, cycle, headline(result), result.again))
        return result

    def _needs(self) -> Needs:
        return Needs(saves=int(self.has_work_left), game_ids=GAME_IDS)

    def _repeat_from(self) -> int:
        return self.plan.first_cycle

    @property
    def _options(self) -> Sequence[str]:
        return self._entry.again_options

    @property
    def _next_cycle(self) -> int:
        return self.plan.first_cycle + self.statistics.cycles

    @property
    def _game_from(self) -> int:
        return self.statistics.game_from or self.plan.first_cycle

    def _run_while_it_advances(self, shelf: Shelf, case: Case) -> Result:
        """The runner forgives a test only a few rig faults, and a night's soak may meet more."""
        earlier: Result | None = None
        while True:
            cycles_before = self.statistics.cycles
            result = run_test(shelf, self._soak, case)
            if earlier:
                _carry_over(earlier, result)
            if result.verdict is not Verdict.RIG_ERROR or self.statistics.cycles == cycles_before:
                return result
            earlier = result

    def _soak(self, player: Player) -> None:
        cycles = SaveCycles(player, self.plan.seed, self._game_from)
        if self.has_work_left:
            # A cycle that was cut short is played again, since it may be the one that hangs.
            cycles.catch_up(self._next_cycle)
        while self.has_work_left:
            if self._is_stopped():
                raise Skip("the soak was stopped before its end")
            self._cycle(player, cycles)
        if not self.statistics.page_checks:
            cycles.note_unread_pages()

    def _cycle(self, player: Player, cycles: SaveCycles) -> None:
        connection, number = player.board.connection, cycles.next_cycle
        started_s, ticks_before = time.perf_counter(), connection.ticks
        hard = self.plan.is_hard(number)
        cycles.cycle(hard=hard)
        record = CycleRecord(
            self.name,
            number,
            ms=round((time.perf_counter() - started_s) * 1000, 1),
            ticks=connection.ticks - ticks_before,
            hard=hard and player.board.can_reset,
            pages=player.pages is not None,
            game_from=cycles.game_from,
        )
        self._journal.append(record)

    def _earlier_failure(self, case: Case, failure: FailureRecord) -> Result:
        """Resuming never turns a failure into a pass."""
        return Result(
            case.test_id,
            case.name,
            Verdict.FAILED,
            step=f"cycle {failure.cycle}",
            summary=failure.failure,
            notes=[
                "this was before the soak was resumed: its attachments are in that run's report"
            ],
            board=self.name,
            virtual=self._entry.virtual,
            simulated=self._entry.kind is Kind.SIMULATOR,
            seed=case.seed,
            again=failure.again,
        )


def _carry_over(earlier: Result, result: Result) -> None:
    """Add the costs and the troubles of an attempt that a rig error ended."""
    result.duration_s += earlier.duration_s
    result.ticks += earlier.ticks
    result.round_trips += earlier.round_trips
    result.findings.saves += earlier.findings.saves
    retries = earlier.findings.retries
    if result.summary != earlier.summary:
        retries.append(Retry(earlier.board, earlier.summary, "carrying on from that cycle"))
    result.findings.retries[:0] = retries
    result.attachments = result.attachments or (earlier.attachments if result.summary else [])


_FIRST_LOG_LINE_S = 2
_LOG_EVERY_S = 30
_BAR_WIDTH = 30


class Progress:
    """Bars on a terminal, and a line now and then in a log."""

    def __init__(self, soaks: Sequence[BoardSoak], console: Console) -> None:
        self._soaks = soaks
        self._console = console
        self._live = Live(console=console, auto_refresh=False, transient=True)
        self._log_at_s = time.monotonic() + _FIRST_LOG_LINE_S

    def show(self) -> None:
        if self._console.is_terminal:
            self._live.start()
            self._live.update(self._bars(), refresh=True)
        elif time.monotonic() >= self._log_at_s:
            self._log_at_s = time.monotonic() + _LOG_EVERY_S
            for soak in self._soaks:
                self._console.out(printable(f"{soak.name}: {standing(soak)}"), highlight=False)

    def close(self) -> None:
        self._live.stop()

    def _bars(self) -> Table:
        table = Table.grid(padding=(0, 2))
        for soak in self._soaks:
            bar = ProgressBar(total=1, completed=soak.fraction_done, width=_BAR_WIDTH)
            table.add_row(Text(printable(soak.name)), bar, Text(standing(soak)))
        return table


def standing(soak: BoardSoak) -> str:
    statistics, done = soak.statistics, soak.fraction_done
    text = f"{counted(statistics.cycles, 'cycle')}, {done:.0%}"
    if statistics.failure:
        return f"{text}, failed"
    if not 0 < done < 1:
        return text
    return f"{text}, about {_clock(statistics.seconds * (1 - done) / done)} to go"


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
