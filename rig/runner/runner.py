"""One test's attempts, from its first lease to its result."""

import shlex
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from rig.camera.errors import PanelFault
from rig.player import BasicPlayer, PlayerSettings
from rig.protocol.errors import Crash, SimulatorBug
from rig.runner.retry import Again, RetryPolicy
from rig.shelf.board import Board
from rig.shelf.config import Kind
from rig.shelf.shelf import Lease, Shelf
from rig.verdict import (
    Attachment,
    BadInput,
    BoardFault,
    CameraFault,
    ChangedBuild,
    FirmwareFailure,
    LostSave,
    Needs,
    Result,
    Retry,
    RigError,
    RigProblem,
    Skip,
    Verdict,
    as_rig_bug,
)

Outcome = RigProblem | None  # None is a pass.
Settings = PlayerSettings | Callable[[Board], PlayerSettings]

_SCREENSHOT_SCALE = 3


@dataclass(frozen=True)
class Case:
    """What the runner is told of a test."""

    test_id: str
    name: str
    file: str = ""
    line: int | None = None
    needs: Needs = field(default_factory=Needs)
    only: str | None = None  # The name of the one board that it must run on.
    seed: int | None = None


def run_test(
    shelf: Shelf, test: Callable[[Any], None], case: Case, settings: Settings | None = None
) -> Result:
    """`test` is given the player of the board's game.

    BadInput, Ctrl-C and foreign exceptions propagate, once the board is restored.
    """
    runner = Runner(shelf, case, settings or PlayerSettings())
    while True:
        error = None
        try:
            test(runner.begin())
        except BaseException as raised:
            error = raised
        if result := runner.end(error):
            runner.close()
            return result


class Runner:
    """Call `begin`, run the test, and give `end` whatever was raised, until there is a result."""

    def __init__(self, shelf: Shelf, case: Case, settings: Settings) -> None:
        self._shelf = shelf
        self._settings = settings
        self._policy = RetryPolicy(shelf, case.needs, case.only)
        self._started = time.monotonic()
        # Its board, findings and attachments are the latest attempt's. Its costs are of them all.
        self._result = Result(case.test_id, case.name, Verdict.PASSED, case.file, case.line)
        self._result.board, self._result.seed = case.only or "", case.seed
        self._saves = 0
        self._lease: Lease | None = None
        self._player: BasicPlayer | None = None
        self._restored_at: int | None = None  # The round trips made by then.

    def begin(self) -> BasicPlayer:
        self._player = None
        self._lease = self._policy.lease()
        board, result = self._lease.board, self._result
        result.board, result.virtual, result.firmware = board.name, board.virtual, board.firmware
        result.simulated = board.entry.kind is Kind.SIMULATOR
        result.again = shlex.join(board.entry.again_options)
        result.findings, result.attachments = result.findings.for_next_attempt(), []
        self._count_costs(board, -1)
        board.connection.start_log()
        if self._policy.needs.camera:
            board.calibrate()
        given = self._settings
        settings = given if isinstance(given, PlayerSettings) else given(board)
        settings = replace(settings, variant=settings.variant + self._policy.variant)
        self._player = board.game.player(board, settings, result.findings)
        return self._player

    def end(self, error: BaseException | None, *, may_retry: bool = True) -> Result | None:
        """The result, or None if the test must run again. The last lease lasts until `close`.

        A test that may not be retried has fixtures yet to tear down, so its board is left as it is.
        """
        lease = self._lease
        if lease is None:
            return self._conclude(_as_outcome(error))
        board, self._restored_at = lease.board, None
        try:
            outcome = self._with_deferred(_as_outcome(error) or self._finish())
            self._count_costs(board, +1)
            if outcome and not isinstance(outcome, Skip):
                self._result.attachments = _attachments(board, outcome)
            if isinstance(outcome, FirmwareFailure) and not isinstance(
                outcome, Crash | SimulatorBug
            ):
                outcome = self._looked_into(board, outcome)
            decision = self._clear_up(board, outcome, restore=may_retry)
            if isinstance(decision, LostSave):
                decision = self._blame_lost_save(lease, decision)
            elif isinstance(decision, PanelFault) and may_retry:
                decision = self._policy.after_panel_fault(board, decision)
        except BaseException:
            self._lease = None
            if lease.is_held:
                with lease:
                    board.try_to_restore()
            raise
        self._result.findings.prints = board.connection.prints.take()
        if may_retry:
            self._restored_at = board.connection.round_trips
        if not isinstance(decision, Again):
            return self._conclude(decision)
        if not may_retry:
            return self._conclude(decision.fault)
        self._result.findings.retries.append(
            Retry(board.name, decision.fault.cause, decision.action)
        )
        self.close()
        return None

    def close(self) -> None:
        """End the lease. Raises if the firmware has crashed since the test's result."""
        lease, self._lease = self._lease, None
        if lease is None or not lease.is_held:
            return
        with lease as board:
            is_used = board.connection.round_trips != self._restored_at
            if is_used and board.ready and (crash := self._or_recover(board, board.restore)):
                raise crash

    def _count_costs(self, board: Board, sign: int) -> None:
        """The board's counters are taken off as an attempt begins, and added as it ends."""
        self._result.ticks += sign * board.connection.ticks
        self._result.round_trips += sign * board.connection.round_trips
        self._saves += sign * board.saves

    def _finish(self) -> Outcome:
        try:
            if self._player:
                self._player.finish()
        except (RigProblem, AssertionError) as problem:
            return _as_outcome(problem)
        return None

    def _with_deferred(self, outcome: Outcome) -> Outcome:
        """Only a failure, or a fault that a retry may cure, outranks a deferred error."""
        deferred = self._result.findings.deferred
        if not deferred or isinstance(outcome, BoardFault | CameraFault):
            return outcome
        if not isinstance(outcome, FirmwareFailure):
            return deferred[0]
        outcome.notes += [f"not judged: {error.cause}" for error in deferred]
        return outcome

    def _looked_into(self, board: Board, failure: FirmwareFailure) -> RigProblem:
        try:
            outcome = board.game.look_into(board, failure)
        except RigProblem as problem:
            outcome = problem
        if outcome is not failure:
            kept = self._result.attachments
            self._result.attachments = [it for it in kept if it not in failure.attachments]
        return outcome

    def _clear_up(self, board: Board, outcome: Outcome, *, restore: bool) -> Outcome | Again:
        """Leave the board fit for the next test, and decide what becomes of this one."""
        shelf = self._shelf
        if isinstance(outcome, BoardFault):
            recovery, step = shelf.recover(board, outcome), len(self._result.findings.steps)
            return self._policy.after_board_fault(board, outcome, recovery, step)
        shelf.vouch_for(board)
        if isinstance(outcome, Crash | SimulatorBug):
            shelf.recover(board, outcome)
            return outcome
        late_failure = self._or_recover(board, board.restore if restore else board.connect)
        if late_failure and not isinstance(outcome, FirmwareFailure):
            return late_failure
        if isinstance(outcome, RigError):
            return self._policy.after_rig_error(board, outcome)
        return outcome

    def _or_recover(self, board: Board, action: Callable[[], None]) -> FirmwareFailure | None:
        """A rig fault here changes no verdict, since the test is over. A crash is still a crash."""
        try:
            action()
        except BoardFault as fault:
            return self._shelf.recover(board, fault).crash_in_the_test
        except FirmwareFailure as failure:
            self._shelf.recover(board, failure)
            return failure
        return None

    def _blame_lost_save(self, lease: Lease, failure: LostSave) -> LostSave | Again:
        board, saves_before = lease.board, lease.board.saves
        worn = board.game.find_worn_flash(self._shelf, lease)
        self._saves += board.saves - saves_before
        if worn:
            return Again(worn, "quarantine")
        if board.entry.physical and len(self._shelf.entries) == 1:
            failure.notes.append("with no other board to compare, worn flash cannot be ruled out")
        return failure

    def _conclude(self, problem: Outcome) -> Result:
        result, request = self._result, self._shelf.request
        result.duration_s = time.monotonic() - self._started
        result.findings.saves = self._saves
        result.attachments += result.findings.attachments
        if trial := self._policy.panel_trial:
            outcome, problem = problem, trial.verdict(problem)
            if problem is not outcome:
                result.board = trial.suspect.name
        if problem is None:
            return result
        if isinstance(problem, Skip) and request.strict:
            problem = RigError(f"skipped, which {request.option('strict')} forbids: {problem}")
        if result.findings.steps:
            step = result.findings.steps[-1]
            result.step, result.line = step.text, step.line or result.line
        # A problem that came to light before or after the attempt brings its own.
        own = getattr(problem, "attachments", ())
        result.attachments[:0] = [each for each in own if each not in result.attachments]
        if isinstance(problem, FirmwareFailure):
            result.verdict, result.summary = Verdict.FAILED, problem.summary
            result.mismatches, result.notes = problem.mismatches, problem.notes
        elif isinstance(problem, RigError):
            result.verdict, result.summary = Verdict.RIG_ERROR, problem.cause
            result.notes = [f"remedy: {problem.remedy}"] if problem.remedy else []
            result.changed_build = isinstance(problem, ChangedBuild)
        else:
            result.verdict = Verdict.SKIPPED if isinstance(problem, Skip) else Verdict.RIG_ERROR
            result.summary = str(problem)
        return result


def _as_outcome(error: BaseException | None) -> Outcome:
    """Raises whatever is no verdict on the firmware or the rig."""
    if error is None or (isinstance(error, RigProblem) and not isinstance(error, BadInput)):
        return error
    if isinstance(error, AssertionError):
        return as_rig_bug(error) or FirmwareFailure(str(error) or "an assertion failed")
    raise error


def _attachments(board: Board, problem: BaseException) -> list[Attachment]:
    """Call this before the board is recovered or restored, which would change its screen."""
    connection = board.connection
    records = [Attachment("serial.log", "The serial log", connection.log().encode())]
    if board.game.has_replay:
        trace = connection.trace(virtual=board.virtual).encode()
        records.append(Attachment("test.trace", "The trace, for rig replay", trace))
    if board.ready and not isinstance(problem, BoardFault):
        from rig.camera.pictures import encode_png

        with suppress(RigProblem):
            png = encode_png(board.game.last_screen(connection).picture, _SCREENSHOT_SCALE)
            records.insert(
                0, Attachment("last-screen.png", "The screen when the test stopped", png)
            )
    return [*getattr(problem, "attachments", ()), *records]
