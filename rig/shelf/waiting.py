"""The queue for boards, shared by every run on this host: first come, first served.

A waiter keeps a queued file fresh. One that is killed or suspended loses its place by itself.
"""

import json
import os
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rig.files.storage import rig_home
from rig.shelf.errors import using_rig_home

_VERSION = 1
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
