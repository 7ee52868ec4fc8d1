"""One board's share of a soak."""

import threading
import time
from collections.abc import Callable, Sequence

from rig.jobs.judge import Case, judge
from rig.jobs.soak.journal import SoakJournal
from rig.jobs.soak.plan import SoakPlan
from rig.jobs.soak.tally import CycleRecord, FailureRecord
from rig.player import Player, PlayerSettings
from rig.player.cycles import SaveCycles
from rig.report.causes import headline
from rig.report.records import Entry, SoakFigures
from rig.shelf.entries import BoardEntry, Kind
from rig.shelf.shelf import Shelf
from rig.verdict import Needs, Result, Retry, Skip, Verdict

# Makes the command line for a plan on the boards that these options select.
Command = Callable[[SoakPlan, Sequence[str]], str]


class BoardSoak:
    def __init__(
        self, entry: BoardEntry, plan: SoakPlan, journal: SoakJournal, stop: threading.Event
    ) -> None:
        self.name = entry.name
        self.plan = plan
        self.statistics = journal.statistics[entry.name]
        self._entry = entry
        self._journal = journal
        self._stop = stop

    @property
    def fraction_done(self) -> float:
        return self.plan.fraction_done(self.statistics.cycles, self.statistics.seconds)

    @property
    def has_work_left(self) -> bool:
        return self.fraction_done < 1 and self.statistics.failure is None

    def run(self, shelf: Shelf, settings: PlayerSettings, command: Command) -> Entry:
        result = self._result(shelf, settings, command)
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

    def _result(self, shelf: Shelf, settings: PlayerSettings, command: Command) -> Result:
        needs = Needs(saves=int(self.has_work_left))
        name = f"soak on {self.name}"
        case = Case(f"soak[{self.name}]", name, needs=needs, only=self.name, seed=self.plan.seed)
        if self.statistics.failure:
            return self._earlier_failure(case, self.statistics.failure)
        result = self._judge_while_it_advances(shelf, case, settings)
        cycle = self._next_cycle
        result.again = command(self.plan.spanning(self.plan.first_cycle, cycle), self._options)
        if result.verdict is Verdict.FAILED:
            if self._game_from > self.plan.first_cycle:
                last_game = command(self.plan.spanning(self._game_from, cycle), self._options)
                result.notes.append(f"its last game alone, in fewer saves: {last_game}")
            self._journal.append(FailureRecord(self.name, cycle, headline(result), result.again))
        return result

    @property
    def _options(self) -> Sequence[str]:
        return self._entry.again_options

    @property
    def _next_cycle(self) -> int:
        return self.plan.first_cycle + self.statistics.cycles

    @property
    def _game_from(self) -> int:
        return self.statistics.game_from or self.plan.first_cycle

    def _judge_while_it_advances(
        self, shelf: Shelf, case: Case, settings: PlayerSettings
    ) -> Result:
        """The judge forgives a test only a few rig faults, and a night's soak may meet more."""
        earlier: Result | None = None
        while True:
            cycles_before = self.statistics.cycles
            result = judge(shelf, self._soak, case, settings)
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
            if self._stop.is_set():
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
