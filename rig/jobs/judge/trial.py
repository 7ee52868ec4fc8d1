"""One test's attempts, from its first lease to its result."""

import time
from collections.abc import Callable
from dataclasses import replace

from rig.jobs.judge.case import Case
from rig.jobs.judge.evidence import gather_attachments
from rig.jobs.judge.results import Record
from rig.jobs.judge.retrying import Again, Retrying
from rig.jobs.judge.worn_flash import find_worn_chip
from rig.player.player import Player
from rig.player.settings import PlayerSettings
from rig.protocol.errors import Crash, SimulatorBug
from rig.shelf.lease import Lease
from rig.shelf.shelf import Shelf
from rig.verdict import (
    BadInput,
    BoardFault,
    FirmwareFailure,
    LostSave,
    Result,
    Retry,
    RigError,
    RigProblem,
    Skip,
    as_rig_bug,
)

Outcome = RigProblem | None  # None is a pass.
Settings = PlayerSettings | Callable[[Lease], PlayerSettings]


def judge(shelf: Shelf, test: Callable[[Player], None], case: Case, settings: Settings) -> Result:
    """BadInput, Ctrl-C and foreign exceptions propagate, once the board is restored."""
    trial = Trial(shelf, case, settings)
    while True:
        error = None
        try:
            test(trial.begin())
        except BaseException as raised:
            error = raised
        if result := trial.end(error):
            trial.close()
            return result


class Trial:
    """Call `begin`, run the test, and give `end` whatever was raised, until there is a result."""

    def __init__(self, shelf: Shelf, case: Case, settings: Settings) -> None:
        self._shelf = shelf
        self._case = case
        self._settings = settings
        self._retrying = Retrying(shelf, case.needs, case.only)
        self._started = time.monotonic()
        self._record = Record(board=case.only or "")
        self._lease: Lease | None = None
        self._player: Player | None = None
        self._restored_at: int | None = None  # The round trips made by then.

    def begin(self) -> Player:
        self._player = None
        self._lease = lease = self._retrying.lease()
        self._record.open_attempt(lease)
        lease.connection.start_log()
        if self._retrying.needs.camera:
            lease.calibrate()
        self._player = Player(lease, self._settings_for(lease), self._record.findings)
        return self._player

    def end(self, error: BaseException | None, *, may_retry: bool = True) -> Result | None:
        """The result, or None if the test must run again. The last lease lasts until `close`.

        A test that may not be retried has fixtures yet to tear down, so its board is left as it is.
        """
        lease = self._lease
        if lease is None:
            return self._result(_as_outcome(error))
        self._restored_at = None
        try:
            outcome = _as_outcome(error) or self._finish()
            self._record.close_attempt(lease)
            if outcome and not isinstance(outcome, Skip):
                self._record.attachments = gather_attachments(lease, outcome)
            decision = self._clear_up(lease, outcome, restore=may_retry)
            if isinstance(decision, LostSave):
                decision = self._blame_lost_save(lease, decision)
        except BaseException:
            self._lease = None
            with lease:
                lease.try_to_restore()
            raise
        self._record.saves += lease.saves
        if may_retry:
            self._restored_at = lease.connection.round_trips
        if not isinstance(decision, Again):
            return self._result(decision)
        if not may_retry:
            return self._result(decision.fault)
        retry = Retry(lease.name, decision.fault.cause, decision.recovery)
        self._record.findings.retries.append(retry)
        self.close()
        return None

    def close(self) -> None:
        """End the lease. Raises if the firmware has crashed since the test's result."""
        lease, self._lease = self._lease, None
        if lease is None:
            return
        with lease:
            is_used = lease.connection.round_trips != self._restored_at
            if is_used and lease.is_held and (crash := _or_recover(lease, lease.restore)):
                raise crash

    def _settings_for(self, lease: Lease) -> PlayerSettings:
        given = self._settings
        settings = given if isinstance(given, PlayerSettings) else given(lease)
        return replace(settings, shake_variant=settings.shake_variant + self._retrying.reshakes)

    def _finish(self) -> Outcome:
        try:
            if self._player:
                self._player.finish()
        except (RigProblem, AssertionError) as problem:
            return _as_outcome(problem)
        return None

    def _clear_up(self, lease: Lease, outcome: Outcome, *, restore: bool) -> Outcome | Again:
        """Leave the board fit for the next test, and decide what becomes of this one."""
        if isinstance(outcome, BoardFault):
            step = len(self._record.findings.steps)
            return self._retrying.after_board_fault(lease, outcome, lease.recover(outcome), step)
        lease.vouch()
        if isinstance(outcome, Crash | SimulatorBug):
            lease.recover(outcome)
            return outcome
        late_failure = _or_recover(lease, lease.restore if restore else lease.connect)
        if late_failure and not isinstance(outcome, FirmwareFailure):
            return late_failure
        if isinstance(outcome, RigError):
            return self._retrying.after_rig_error(lease, outcome)
        return outcome

    def _blame_lost_save(self, lease: Lease, failure: LostSave) -> LostSave | Again:
        if worn := find_worn_chip(self._shelf, lease, self._settings_for(lease)):
            return Again(worn, "quarantine")
        if lease.entry.physical and len(self._shelf.entries) == 1:
            failure.notes.append("with no other board to compare, worn flash cannot be ruled out")
        return failure

    def _result(self, outcome: Outcome) -> Result:
        if isinstance(outcome, Skip) and self._shelf.request.strict:
            strict = self._shelf.request.option("strict")
            outcome = RigError(f"skipped, which {strict} forbids: {outcome}")
        return self._record.result(self._case, outcome, time.monotonic() - self._started)


def _as_outcome(error: BaseException | None) -> Outcome:
    """Raises whatever is no verdict on the firmware or the rig."""
    if error is None or (isinstance(error, RigProblem) and not isinstance(error, BadInput)):
        return error
    if isinstance(error, AssertionError):
        return as_rig_bug(error) or FirmwareFailure(str(error) or "an assertion failed")
    raise error


def _or_recover(lease: Lease, action: Callable[[], None]) -> FirmwareFailure | None:
    """A rig fault here changes no verdict, since the test is over. A crash is still a crash."""
    try:
        action()
    except BoardFault as fault:
        return lease.recover(fault).crash_in_the_test
    except FirmwareFailure as failure:
        lease.recover(failure)
        return failure
    return None
