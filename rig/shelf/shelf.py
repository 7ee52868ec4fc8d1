"""The boards of a run, lent one test at a time."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Self

from rig import built_in
from rig.game import Games
from rig.shelf.board import Board, make_device
from rig.shelf.config import BoardEntry, Kind, ShelfRequest
from rig.shelf.health import Health, take_stock
from rig.shelf.journal import ShelfJournal, Topic
from rig.shelf.matching import Matcher
from rig.shelf.pool import BoardPool
from rig.shelf.recovery import RESYNCHRONISING, QuarantinePolicy, Recovery, Trouble
from rig.shelf.reset import reset
from rig.shelf.selection import Selection, notices, select_boards
from rig.shelf.wear import Wear
from rig.verdict import BadInput, BoardFault, FirmwareFailure, Needs

NO_NEEDS = Needs()


def open_shelf(request: ShelfRequest) -> "Shelf":
    """Check the request and choose its boards. None is touched until it is leased."""
    return Shelf(request, select_boards(request))


class Lease:
    """Sole use of a board, until `release` or the end of a `with` block."""

    def __init__(self, board: Board, give_back: Callable[[Board], None]) -> None:
        self.board = board
        self.is_held = True
        self._give_back = give_back

    def __enter__(self) -> Board:
        return self.board

    def __exit__(self, *_: object) -> None:
        self.release()

    def release(self) -> None:
        """Give up the board as it is. Whoever has played on it restores it first."""
        if self.is_held:
            self.is_held = False
            self._give_back(self.board)


class Shelf:
    def __init__(self, request: ShelfRequest, selection: Selection) -> None:
        self.request = request
        self.entries = selection.entries
        self.source = selection.source
        config_file = Path(request.config_file) if request.config_file else None
        self.games = Games(Path(request.root), config_file)
        self.journal = ShelfJournal(request.run_id)
        self._faults = _planted_faults(request, self.entries)
        self._deadlines = selection.deadlines
        self._wear = Wear(request)
        self._quarantine = QuarantinePolicy(self.journal)
        self._matcher = Matcher(self.entries, request, self.journal, self._wear)
        self._pool = BoardPool(self._make_board)
        self._wait_s = selection.wait_minutes * 60
        self.is_cancelled: Callable[[], bool] = lambda: False  # True ends any wait for a board.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

    @property
    def workers(self) -> int | None:
        """How many workers it can keep busy. None if each brings its own virtual board."""
        return len(self.entries) if all(entry.exclusive for entry in self.entries) else None

    @property
    def exhausted(self) -> bool:
        return self._matcher.refusal_of_the_run() is not None

    def notices(self) -> list[str]:
        return notices(self.entries, self.request)

    def health(self) -> Health:
        return take_stock(self.entries, self.journal, self._wear)

    def check_cost(self, saves: int | None, *, each: bool = False) -> str:
        """What so many saves will cost, in words. Raises if a budget or a ledger forbids them."""
        return self._wear.check_cost(self._matcher.usable(), saves, each)

    def limit_saves(self, name: str, saves: int) -> None:
        """Allow this run fewer saves on a board than its budget does."""
        self._wear.limit(self._matcher.named(name), saves)

    def affords_a_save(self, entry: BoardEntry) -> bool:
        return self._wear.affords(entry, 1)

    def suitable(self, needs: Needs, only: str | None = None) -> list[BoardEntry]:
        """The boards that could be leased, as far as is known. Raises as `lease` does."""
        return self._matcher.suitable(needs, only)

    def lease(
        self, needs: Needs = NO_NEEDS, only: str | None = None, avoid: Collection[str] = ()
    ) -> Lease:
        """A live board that meets the needs. This waits its turn, and passes over dead boards."""

        def choose() -> list[BoardEntry]:
            return self._matcher.suitable(needs, only, avoid)

        while True:  # Each pass that fails takes one board out of the choice.
            lease = self._borrow(choose, self._wait_s)
            try:
                if self._make_ready(lease.board, needs, choose):
                    return lease
            except BaseException:
                with lease as board:
                    board.try_to_restore()
                raise
            lease.release()

    def claim(self, name: str, *, wait: bool = True) -> Lease:
        """Sole use of a board in whatever state it is, with its port not yet opened."""
        entry = self._matcher.named(name)
        return self._borrow(lambda: [entry], self._wait_s if wait else 0)

    def recover(self, board: Board, fault: Trouble) -> Recovery:
        """Climb the recovery ladder. A board that it does not cure goes into quarantine."""
        return self._quarantine.treat(board, fault)

    def vouch_for(self, board: Board) -> None:
        """Note that the board has seen a piece of work through, which forgives earlier faults."""
        self._quarantine.vouch_for(board)

    def _make_board(self, entry: BoardEntry) -> Board:
        device = make_device(entry, self._faults, self.games.config_file)
        return Board(entry, device, self._deadlines, self.games, self._wear)

    def _borrow(self, choose: Callable[[], Sequence[BoardEntry]], wait_s: float) -> Lease:
        return Lease(self._pool.borrow(choose, wait_s, self.is_cancelled), self._give_back)

    def _give_back(self, board: Board) -> None:
        board.connection.before_input = None
        self._pool.give_back(board, keep=not self._quarantine.is_quarantined(board))

    def _make_ready(
        self, board: Board, needs: Needs, choose: Callable[[], list[BoardEntry]]
    ) -> bool:
        was_running = board.ready
        if not self._wake(board, board.connect if not was_running else None):
            return False
        if not self.journal.first(Topic.GAME, board.entry):
            self.journal.record(Topic.GAME, board.entry, board.game.id)
        if board.entry not in choose():  # Its game is known now.
            return False
        round_trips = board.connection.round_trips
        if not self._has_the_build(board, needs):
            return False
        is_used = was_running or board.connection.round_trips != round_trips
        must_restart = not board.game.has_known_state
        if board.device.forgets_flash and is_used and (needs.fresh_start or must_restart):
            board.close()
            return self._wake(board, board.connect)
        if must_restart and not board.device.forgets_flash:
            return self._wake(board, lambda: reset(board))
        return True

    def _wake(self, board: Board, start: Callable[[], object] | None) -> bool:
        # Its last holder may have put it in quarantine while this process was taking the lock.
        if self.journal.first(Topic.QUARANTINED, board.entry):
            return False
        try:
            if start:
                start()
        except (BoardFault, FirmwareFailure) as fault:
            recovery = self.recover(board, fault)
            # A crash from before this run is nobody's verdict, but a simulator has no such past.
            if isinstance(fault, FirmwareFailure) and board.entry.kind is Kind.SIMULATOR:
                raise _at_start(board, fault) from None
            for action, setback in recovery.setbacks.items():
                at_every_boot = action != RESYNCHRONISING and not recovery.action
                if at_every_boot and isinstance(setback, FirmwareFailure):
                    raise _at_start(board, setback) from None
            return recovery.action is not None
        return True

    def _has_the_build(self, board: Board, needs: Needs) -> bool:
        if not (needs.saves or needs.full_build) or self.journal.first(Topic.FULL, board.entry):
            return True
        try:
            is_full = board.game.is_full_build(board.connection)
            board.restore()
        except (BoardFault, FirmwareFailure) as fault:
            recovery = self.recover(board, fault)
            failure = fault if isinstance(fault, FirmwareFailure) else recovery.crash_in_the_test
            if failure:  # It may not happen again in the test.
                self.vouch_for(board)
                raise failure from None
            return recovery.action is not None  # The player skips on a lean build too.
        topic = Topic.FULL if is_full else Topic.LEAN
        self.journal.record(topic, board.entry, detail=board.game.full_build_flag)
        return is_full


def _planted_faults(request: ShelfRequest, entries: Sequence[BoardEntry]) -> tuple[str, ...]:
    faults = tuple(built_in("virtual.faults").find_fault(name).name for name in request.faults)
    if faults and not any(entry.virtual for entry in entries):
        option = request.option("fault")
        raise BadInput(f"{option} plants bugs in virtual boards, and this run has none")
    return faults


def _at_start(board: Board, failure: FirmwareFailure) -> FirmwareFailure:
    summary = f"{board.name}, as it started: {failure.summary}"
    return FirmwareFailure(summary, notes=failure.notes, attachments=failure.attachments)
