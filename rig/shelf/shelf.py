"""The boards of a run, lent one test at a time."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from rig.player.known_state import probe_full_build
from rig.shelf.entries import BoardEntry, Kind
from rig.shelf.health import Health, take_stock
from rig.shelf.journal import ShelfJournal, Topic
from rig.shelf.lease import Lease
from rig.shelf.lender import BoardPool
from rig.shelf.matching import Matcher
from rig.shelf.notices import notices
from rig.shelf.outfitting import Outfitter
from rig.shelf.recovery import RESYNCHRONISING
from rig.shelf.request import ShelfRequest
from rig.shelf.selection import Selection, select_boards
from rig.shelf.warden import QuarantinePolicy
from rig.shelf.wear import Wear
from rig.verdict import BoardFault, FirmwareFailure, Needs

NO_NEEDS = Needs()


def open_shelf(request: ShelfRequest) -> "Shelf":
    """Check the request and choose its boards. None is touched until it is leased."""
    return Shelf(request, select_boards(request))


class Shelf:
    def __init__(self, request: ShelfRequest, selection: Selection) -> None:
        self.request = request
        self.entries = selection.entries
        self.source = selection.source
        outfitter = Outfitter(request, selection)
        self.config_file: Path | None = outfitter.config_file
        self.config = outfitter.config
        self.journal = ShelfJournal(request.run_id)
        self._wear = Wear(request)
        self._quarantine = QuarantinePolicy(self.journal)
        self._matcher = Matcher(self.entries, request, self.journal, self._wear)
        self._pool = BoardPool(outfitter.station)
        self._wait_s = selection.wait_minutes * 60

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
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

    def suitable(self, needs: Needs, only: str | None = None) -> list[BoardEntry]:
        """The boards that could be leased, as far as is known. Raises as `lease` does."""
        return self._matcher.suitable(needs, only)

    def lease(
        self, needs: Needs = NO_NEEDS, only: str | None = None, avoid: Collection[str] = ()
    ) -> Lease:
        """A live board that meets the needs. This waits its turn, and passes over dead boards."""
        while True:  # Each pass that fails takes one board out of the choice.
            lease = self._borrow(lambda: self._matcher.suitable(needs, only, avoid), self._wait_s)
            try:
                if self._make_ready(lease, needs):
                    return lease
            except BaseException:
                with lease:
                    lease.try_to_restore()
                raise
            lease.release()

    def claim(self, name: str, *, wait: bool = True) -> Lease:
        """Sole use of a board in whatever state it is, with its port not yet opened."""
        entry = self._matcher.named(name)
        return self._borrow(lambda: [entry], self._wait_s if wait else 0)

    def _borrow(self, choose: Callable[[], Sequence[BoardEntry]], wait_s: float) -> Lease:
        station = self._pool.borrow(choose, wait_s)

        def give_back() -> None:
            self._pool.give_back(station, keep=not self._quarantine.is_quarantined(station))

        return Lease(station, self._quarantine, self._wear, give_back)

    def _make_ready(self, lease: Lease, needs: Needs) -> bool:
        was_running = lease.ready
        if not self._wake(lease):
            return False
        round_trips = lease.connection.round_trips
        if not self._has_the_build(lease, needs):
            return False
        if needs.fresh_start and (was_running or lease.connection.round_trips != round_trips):
            lease.blank_flash()
            return self._wake(lease)
        return True

    def _wake(self, lease: Lease) -> bool:
        # Its last holder may have put it in quarantine while this process was taking the lock.
        if self.journal.first(Topic.QUARANTINED, lease.entry):
            return False
        try:
            if not lease.ready:
                lease.connect()
        except (BoardFault, FirmwareFailure) as fault:
            recovery = lease.recover(fault)
            # A crash from before this run is nobody's verdict, but a simulator has no such past.
            if isinstance(fault, FirmwareFailure) and lease.entry.kind is Kind.SIMULATOR:
                raise _at_start(lease, fault) from None
            for action, setback in recovery.setbacks.items():
                at_every_boot = action != RESYNCHRONISING and not recovery.action
                if at_every_boot and isinstance(setback, FirmwareFailure):
                    raise _at_start(lease, setback) from None
            return recovery.action is not None
        return True

    def _has_the_build(self, lease: Lease, needs: Needs) -> bool:
        if not (needs.saves or needs.full_build) or self.journal.first(Topic.FULL, lease.entry):
            return True
        try:
            is_full = probe_full_build(lease.connection, self.config)
            lease.restore()
        except (BoardFault, FirmwareFailure) as fault:
            recovery = lease.recover(fault)
            failure = fault if isinstance(fault, FirmwareFailure) else recovery.crash_in_the_test
            if failure:  # It may not happen again in the test.
                lease.vouch()
                raise failure from None
            return recovery.action is not None  # The player skips on a lean build too.
        self.journal.record(Topic.FULL if is_full else Topic.LEAN, lease.entry)
        return is_full


def _at_start(lease: Lease, failure: FirmwareFailure) -> FirmwareFailure:
    summary = f"{lease.name}, as it started: {failure.summary}"
    return FirmwareFailure(summary, notes=failure.notes, attachments=failure.attachments)
