"""Taking and keeping boards, without starving anybody else who wants them.

A process keeps a board open between tests, since opening one is slow. It gives the board up as soon
as it is idle and wanted, or between two tests once another has waited a turn. Nobody keeps a wanted
board while waiting for another, so there can be no deadlock.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from rig.shelf.entries import BoardEntry
from rig.shelf.errors import BoardsBusy
from rig.shelf.locks import BoardLock
from rig.shelf.station import Station
from rig.shelf.waiting import QueuePlace, waiters
from rig.verdict import RigError

TURN_S = 5.0
IDLE_AFTER_S = 0.5
_POLL_S = 0.05


@dataclass
class _Holding:
    station: Station
    lock: BoardLock | None
    idle_since: float | None = None


class BoardPool:
    def __init__(self, make_station: Callable[[BoardEntry], Station]) -> None:
        self._make_station = make_station
        self._guard = threading.RLock()
        self._held: dict[str, _Holding] = {}
        self._closed = threading.Event()
        self._keeper: threading.Thread | None = None

    def borrow(self, choose: Callable[[], Sequence[BoardEntry]], wait_s: float) -> Station:
        """One of the boards that `choose` allows. It is asked afresh while waiting."""
        deadline = time.monotonic() + wait_s
        queued = QueuePlace(TURN_S)
        try:
            self._give_way(only_if_due=True)
            while True:
                entries = choose()
                with self._guard:
                    if self._closed.is_set():
                        raise RigError("the run is over, and its shelf is closed")
                    if station := self._reuse(entries) or self._take_free(entries, queued):
                        return station
                if time.monotonic() >= deadline:
                    raise _gave_up(entries, wait_s)
                self._give_way()
                if wanted := [entry.key for entry in entries if entry.exclusive]:
                    queued.stand(wanted)
                time.sleep(_POLL_S)
        finally:
            queued.leave()

    def give_back(self, station: Station, *, keep: bool = True) -> None:
        with self._guard:
            holding = self._held.get(station.entry.key)
            if holding is None or holding.station is not station:
                return
            holding.idle_since = time.monotonic()
            if not keep:
                self._let_go(station.entry.key)

    def close(self) -> None:
        self._closed.set()
        with self._guard, ExitStack() as stack:
            for key in list(self._held):
                stack.callback(self._let_go, key)

    def _reuse(self, entries: Sequence[BoardEntry]) -> Station | None:
        held = filter(None, (self._held.get(entry.key) for entry in entries))
        idle = [holding for holding in held if holding.idle_since is not None]
        if not idle:
            return None
        latest = max(idle, key=lambda holding: holding.idle_since or 0.0)
        latest.idle_since = None
        return latest.station

    def _take_free(self, entries: Sequence[BoardEntry], queued: QueuePlace) -> Station | None:
        spoken_for = queued.wanted_ahead() if any(e.exclusive for e in entries) else set()
        for entry in entries:
            if entry.key in self._held or (entry.exclusive and entry.key in spoken_for):
                continue
            station = self._make_station(entry)
            lock = BoardLock(entry.key) if entry.exclusive else None
            if lock is None or lock.take():
                self._held[entry.key] = _Holding(station, lock)
                if lock and self._keeper is None:
                    self._keeper = threading.Thread(target=self._watch, name="shelf", daemon=True)
                    self._keeper.start()
                return station
        return None

    def _watch(self) -> None:
        # The main thread may be busy for long with tests that need no board.
        while not self._closed.wait(IDLE_AFTER_S / 2):
            self._give_way(idle_for_s=IDLE_AFTER_S)

    def _give_way(self, *, idle_for_s: float = 0.0, only_if_due: bool = False) -> None:
        with self._guard:
            cutoff = time.monotonic() - idle_for_s
            idle = {
                key
                for key, holding in self._held.items()
                if holding.lock and holding.idle_since is not None and holding.idle_since <= cutoff
            }
            for waiter in waiters() if idle else ():
                if waiter.due <= time.time() or not only_if_due:
                    for key in idle & waiter.wanted & set(self._held):
                        self._let_go(key)

    def _let_go(self, key: str) -> None:
        holding = self._held.pop(key)
        try:
            holding.station.close()
        finally:
            if holding.lock:
                holding.lock.release()


def _gave_up(entries: Sequence[BoardEntry], wait_s: float) -> BoardsBusy:
    holders = "; ".join(
        f"{entry.name} is held by {BoardLock(entry.key).holder() or 'another test'}"
        for entry in entries
    )
    return BoardsBusy(
        f"no board came free in {wait_s / 60:g} minutes: {holders}",
        "end the other run, or raise `wait_minutes` in the shelf file",
    )
