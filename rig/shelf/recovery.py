"""Getting a board back after a fault by the gentlest means, or else putting it in quarantine."""

import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from rig.files.words import without_passwords
from rig.protocol import commands
from rig.protocol.errors import Hang, LostPort, PortRefused, Silence
from rig.protocol.replies import printable
from rig.shelf.board import Board
from rig.shelf.config import BoardEntry, Kind
from rig.shelf.errors import NotOurs
from rig.shelf.journal import ShelfJournal, Topic
from rig.shelf.reset import reset
from rig.verdict import BoardFault, FirmwareFailure, NeedsReset

LIMIT_S = 60.0
_REMEDY = "run the board's `power_cycle` command by hand"


def cycle_power(entry: BoardEntry, limit_s: float = LIMIT_S) -> None:
    program = entry.power_cycle[0]
    # A file, since a pipe would be kept open by anything that the command leaves running.
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.run(
                entry.power_cycle,
                cwd=entry.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=limit_s,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            raise BoardFault(f"{program} did not finish within {limit_s:g} s", _REMEDY) from None
        except (OSError, ValueError) as error:
            raise BoardFault(f"cannot run {program}: {error}", _REMEDY) from None
        if status:
            output.seek(max(0, output.tell() - 4096))
            said = "".join(f": {printable(line)}" for line in output.read().splitlines()[-1:])
            raise BoardFault(
                f"{program} exited with status {status}{without_passwords(said)}", _REMEDY
            )


RESYNCHRONISING = "resynchronising"
RESET = "a reset"
RESTART = "starting it again"
POWER_CYCLE = "the power command"

_BOUNCES = 2
_LEAVE_ALONE = (NotOurs, PortRefused)


@dataclass
class Recovery:
    action: str | None = None  # None if nothing worked.
    setbacks: dict[str, BoardFault | FirmwareFailure] = field(default_factory=dict)  # By action.
    # The game itself had stopped, on hardware that a reset then showed to be sound.
    game_was_stuck: bool = False

    @property
    def strain(self) -> int:
        """How much this counts against a board. Lost replies are common, and cheap to action."""
        return 1 if self.action == RESYNCHRONISING else 3

    @property
    def crash_in_the_test(self) -> FirmwareFailure | None:
        """What asking `!` brought to light, before anything was reset."""
        setback = self.setbacks.get(RESYNCHRONISING)
        return setback if isinstance(setback, FirmwareFailure) else None


def recover(board: Board, fault: BoardFault | FirmwareFailure) -> Recovery:
    """A board that recovers is left idle."""
    return _Ladder(board, fault).climb()


class _Ladder:
    def __init__(self, board: Board, fault: BoardFault | FirmwareFailure) -> None:
        self._board = board
        self._fault = fault
        self._recovery = Recovery()
        self._has_cycled_power = False

    def climb(self) -> Recovery:
        if isinstance(self._fault, NotOurs):
            return self._recovery
        for action, attempt in self._rungs():
            try:
                self._despite_bounces(attempt)
            except (BoardFault, FirmwareFailure) as setback:
                self._recovery.setbacks[action] = setback
                if isinstance(setback, _LEAVE_ALONE):
                    break
            else:
                self._recovery.action = action
                break
        return self._recovery

    def _despite_bounces(self, attempt: Callable[[], None]) -> None:
        """A loose cable can drop a board again just as it has answered."""
        connection = self._board.connection
        for _ in range(_BOUNCES):
            round_trips = connection.round_trips
            try:
                return attempt()
            except LostPort:
                if connection.round_trips == round_trips or not self._comes_back():
                    raise
        return attempt()

    def _comes_back(self) -> bool:
        board = self._board
        board.disconnect()
        deadline = time.monotonic() + board.deadlines.greeting_s
        while board.entry.can_reset and time.monotonic() < deadline:
            if board.device.locate():
                return True
            time.sleep(board.device.poll_s)
        return False

    def _rungs(self) -> Iterator[tuple[str, Callable[[], None]]]:
        board = self._board
        if self._worth_asking():
            yield RESYNCHRONISING, self._resynchronise
        if board.entry.kind is Kind.SIMULATOR or self._board.device.has_died():
            yield RESTART, self._restart
        elif board.device.locate():
            yield RESET, self._reset
        if board.entry.power_cycle:
            yield POWER_CYCLE, self._cycle_power

    def _worth_asking(self) -> bool:
        if isinstance(self._fault, FirmwareFailure | NeedsReset) or self._board.device.has_died():
            return False
        if self._board.entry.kind is Kind.SIMULATOR:
            return self._board.ready and not isinstance(self._fault, LostPort)
        # One that has never answered on this port has had all the time that it needs.
        return self._board.ready or not isinstance(self._fault, Silence)

    def _resynchronise(self) -> None:
        """Greeting it also asks `!` of a game that no longer answers its own commands."""
        self._board.connect(wait=True)
        self._board.connection.send(commands.buttons(0), commands.ticks(1))
        self._board.restore()

    def _reset(self) -> None:
        ignored_b = reset(self._board).needed_touch
        self._recovery.game_was_stuck = self._would_not_tick() or (self._was_silent() and ignored_b)

    def _restart(self) -> None:
        self._board.close()
        self._board.connect()
        self._recovery.game_was_stuck = self._would_not_tick() or self._was_silent()

    def _cycle_power(self) -> None:
        self._board.disconnect()
        if not self._has_cycled_power:  # After a bounce it only needs finding again.
            self._has_cycled_power = True
            cycle_power(self._board.entry)
        try:
            self._resynchronise()
        except (Silence, Hang, NeedsReset, FirmwareFailure):
            # With its battery in, only USB has restarted. It may also be at the bootloader's menu.
            reset(self._board)

    def _would_not_tick(self) -> bool:
        return isinstance(self._recovery.setbacks.get(RESYNCHRONISING), Hang)

    def _was_silent(self) -> bool:
        return isinstance(self._recovery.setbacks.get(RESYNCHRONISING), Silence)


# A board that recovers every time, and yet never sees a test to its end, is no use either.
MOST_STRAIN = 30

Trouble = BoardFault | FirmwareFailure


@dataclass
class _Streak:
    """The faults since a board last saw a test through."""

    faults: list[Trouble] = field(default_factory=list)
    strain: int = 0


class QuarantinePolicy:
    def __init__(self, journal: ShelfJournal) -> None:
        self._journal = journal
        self._streaks: defaultdict[str, _Streak] = defaultdict(_Streak)

    def treat(self, board: Board, fault: Trouble) -> Recovery:
        """Recover the board, or else put it in quarantine."""
        streak = self._streaks[board.entry.key]
        recovery = recover(board, fault)
        streak.faults.append(fault)
        streak.strain += recovery.strain
        if recovery.action and streak.strain < MOST_STRAIN:
            self._journal.record(Topic.RECOVERED, board.entry, _cause(fault), recovery.action)
            return recovery
        first, count = streak.faults[0], len(streak.faults)
        sequel = f"{count} faults in a row" if recovery.action else _sequel(first, recovery)
        cause = f"{_cause(first)} ({sequel})" if sequel else _cause(first)
        remedy = _remedy(first, recovery)
        self._journal.record(Topic.QUARANTINED, board.entry, cause, remedy)
        board.disconnect()
        recovery.action = None
        return recovery

    def vouch_for(self, board: Board) -> None:
        """It has seen a test through to a verdict."""
        self._streaks.pop(board.entry.key, None)

    def is_quarantined(self, board: Board) -> bool:
        return self._journal.first(Topic.QUARANTINED, board.entry) is not None


def _cause(fault: Trouble) -> str:
    return fault.summary if isinstance(fault, FirmwareFailure) else fault.cause


def _sequel(first: Trouble, recovery: Recovery) -> str:
    """What was tried, and how each attempt ended if that says anything new."""
    told = {_cause(first)}
    parts = []
    for action, setback in recovery.setbacks.items():
        news = "" if _cause(setback) in told else f": {_cause(setback)}"
        told.add(_cause(setback))
        parts.append(f"{action} did not help{news}")
    return "; ".join(parts)


def _remedy(first: Trouble, recovery: Recovery) -> str:
    """The last thing to go wrong is the first to put right."""
    faults = [first, *recovery.setbacks.values()]
    remedies = [fault.remedy for fault in faults if isinstance(fault, BoardFault) and fault.remedy]
    return remedies[-1] if remedies else "switch the board off and on"
