"""Taking and keeping boards, without starving any other run that wants them.

A waiter keeps a queued file fresh. One that is killed or suspended loses its place by itself.

A process keeps a board open between tests, since opening one is slow. It gives the board up as soon
as it is idle and wanted, or between two tests once another has waited a turn. Nobody keeps a wanted
board while waiting for another, so there can be no deadlock.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from rig.files.storage import rig_home, safe_name
from rig.shelf.board import Board
from rig.shelf.config import BoardEntry
from rig.shelf.errors import BoardsBusy, using_rig_home
from rig.verdict import RigError

_VERSION = 1


class BoardLock:
    def __init__(self, key: str) -> None:
        self._folder = rig_home() / "locks"
        self._note = self._folder / f"{safe_name(key)}.holder"
        self._lock = FileLock(self._folder / f"{safe_name(key)}.lock", thread_local=False)

    def take(self) -> bool:
        """Take the lock if it is free, without waiting."""
        if not self._try():
            return False
        note = {
            "version": _VERSION,
            "pid": os.getpid(),
            "program": os.environ.get("PYTEST_XDIST_WORKER") or _program_name(),
            "since": time.strftime("%Y-%m-%d %H:%M:%S"),
        }
        with suppress(OSError):  # The note is only a courtesy.
            self._note.write_text(json.dumps(note), encoding="utf-8")
        return True

    def release(self) -> None:
        self._lock.release()

    def holder(self) -> str | None:
        """Who has the board, in words. None if it is free."""
        if self._try():
            self.release()
            return None
        try:
            note = json.loads(self._note.read_bytes())
            return f"{note['program']} (pid {note['pid']}) since {note['since']}"
        except (OSError, ValueError, LookupError, TypeError):
            return "another run"

    def _try(self) -> bool:
        with using_rig_home():
            self._folder.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                return False
        return True


def _program_name() -> str:
    program = Path(sys.argv[0])
    return program.parent.name if program.stem == "__main__" else program.stem


_STALE_AFTER_S = 3.0
_LITTER_AFTER_S = 600.0


@dataclass(frozen=True)
class Waiter:
    place: str  # Sorts in order of arrival.
    wanted: frozenset[str]
    due: float  # From this time on, even a busy holder gives way between tests.


class QueuePlace:
    """A place in the queue. It has no file until `stand` is first called."""

    def __init__(self, patience_s: float) -> None:
        self.place = f"{time.time_ns():020d}-{os.urandom(4).hex()}"
        self._due = time.time() + patience_s
        self._file = _folder() / f"{self.place}.json"
        self._wanted: list[str] | None = None

    def stand(self, wanted: Collection[str]) -> None:
        with using_rig_home():
            if self._wanted == sorted(wanted) and self._file.exists():
                self._file.touch()
                return
            self._wanted = sorted(wanted)
            queued = {"version": _VERSION, "wanted": self._wanted, "due": self._due}
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.write_text(json.dumps(queued), encoding="utf-8")

    def leave(self) -> None:
        with suppress(OSError):  # Left behind, it goes stale.
            self._file.unlink()

    def wanted_ahead(self) -> set[str]:
        """The boards that somebody who came earlier is waiting for."""
        return {key for waiter in waiters() if waiter.place < self.place for key in waiter.wanted}


def waiters() -> list[Waiter]:
    return [waiter for file in _folder().glob("*.json") if (waiter := _read(file))]


def _read(file: Path) -> Waiter | None:
    try:
        age_s = abs(time.time() - file.stat().st_mtime)
        if age_s > _LITTER_AFTER_S:
            file.unlink()
        if age_s > _STALE_AFTER_S:
            return None
        queued = json.loads(file.read_bytes())
        return Waiter(file.stem, frozenset(queued["wanted"]), float(queued["due"]))
    except (OSError, ValueError, LookupError, TypeError):
        return None  # Half written, or its owner has just been served.


def _folder() -> Path:
    return rig_home() / "waiting"


TURN_S = 5.0
IDLE_AFTER_S = 0.5
_POLL_S = 0.05


@dataclass
class _Holding:
    board: Board
    lock: BoardLock | None
    idle_since: float | None = None


class BoardPool:
    def __init__(self, make_board: Callable[[BoardEntry], Board]) -> None:
        self._make_board = make_board
        self._guard = threading.RLock()
        self._held: dict[str, _Holding] = {}
        self._closed = threading.Event()
        self._keeper: threading.Thread | None = None

    def borrow(
        self,
        choose: Callable[[], Sequence[BoardEntry]],
        wait_s: float,
        is_cancelled: Callable[[], bool] = lambda: False,
    ) -> Board:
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
                    if board := self._reuse(entries) or self._take_free(entries, queued):
                        return board
                if is_cancelled():
                    raise BoardsBusy("the run was cancelled while it waited for a board")
                if time.monotonic() >= deadline:
                    raise _gave_up(entries, wait_s)
                self._give_way()
                if wanted := [entry.key for entry in entries if entry.exclusive]:
                    queued.stand(wanted)
                time.sleep(_POLL_S)
        finally:
            queued.leave()

    def give_back(self, board: Board, *, keep: bool = True) -> None:
        with self._guard:
            holding = self._held.get(board.entry.key)
            if holding is None or holding.board is not board:
                return
            holding.idle_since = time.monotonic()
            if not keep:
                self._let_go(board.entry.key)

    def close(self) -> None:
        self._closed.set()
        with self._guard, ExitStack() as stack:
            for key in list(self._held):
                stack.callback(self._let_go, key)

    def _reuse(self, entries: Sequence[BoardEntry]) -> Board | None:
        held = filter(None, (self._held.get(entry.key) for entry in entries))
        idle = [holding for holding in held if holding.idle_since is not None]
        if not idle:
            return None
        latest = max(idle, key=lambda holding: holding.idle_since or 0.0)
        latest.idle_since = None
        return latest.board

    def _take_free(self, entries: Sequence[BoardEntry], queued: QueuePlace) -> Board | None:
        spoken_for = queued.wanted_ahead() if any(e.exclusive for e in entries) else set()
        for entry in entries:
            if entry.key in self._held or (entry.exclusive and entry.key in spoken_for):
                continue
            board = self._make_board(entry)
            lock = BoardLock(entry.key) if entry.exclusive else None
            if lock is None or lock.take():
                self._held[entry.key] = _Holding(board, lock)
                if lock and self._keeper is None:
                    self._keeper = threading.Thread(target=self._watch, name="shelf", daemon=True)
                    self._keeper.start()
                return board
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
            holding.board.close()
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
