"""What one run has learnt about its boards, in a file that all its workers on this host share."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from enum import StrEnum

from filelock import FileLock

from rig.files.storage import rig_home, safe_name
from rig.shelf.config import BoardEntry
from rig.shelf.errors import using_rig_home

_VERSION = 1
_KEPT_S = 14 * 24 * 3600
_LOCK_WAIT_S = 30.0


class Topic(StrEnum):
    QUARANTINED = "quarantined"
    RECOVERED = "recovered"
    CAMERA_MISSING = "camera missing"
    GAME = "game"  # The cause is the id of the game that the board runs.
    LEAN = "lean"
    FULL = "full"
    LOSES_SAVES = "loses saves"
    SAVES_NOTHING = "saves nothing"


@dataclass(frozen=True)
class Event:
    topic: str
    key: str
    board: str
    cause: str
    detail: str  # The action that worked, or else the remedy.
    time: float


class ShelfJournal:
    def __init__(self, run_id: str) -> None:
        self._file = rig_home() / "runs" / f"{safe_name(run_id)}.jsonl"
        self._guard = threading.Lock()
        self._bytes_read = 0
        self._events: list[Event] = []
        self._first: dict[tuple[str, str], Event] = {}

    def record(self, topic: Topic, entry: BoardEntry, cause: str = "", detail: str = "") -> None:
        event = Event(topic, entry.key, entry.name, cause, detail, time.time())
        # The leading newline parts it from half a line that a killed worker may have left.
        line = "\n" + json.dumps({"version": _VERSION, **asdict(event)}) + "\n"
        with using_rig_home():
            if not self._file.exists():
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._forget_old_runs()
            lock = FileLock(self._file.with_suffix(".lock"), timeout=_LOCK_WAIT_S)
            with lock, self._file.open("ab") as stream:
                stream.write(line.encode())

    def first(self, topic: Topic, entry: BoardEntry) -> Event | None:
        self._catch_up()
        return self._first.get((topic, entry.key))

    def events(self, topic: Topic) -> list[Event]:
        self._catch_up()
        return [event for event in self._events if event.topic == topic]

    def _catch_up(self) -> None:
        with self._guard:
            try:
                with self._file.open("rb") as stream:
                    stream.seek(self._bytes_read)
                    news = stream.read()
            except (FileNotFoundError, NotADirectoryError):
                return
            whole_lines = news[: news.rfind(b"\n") + 1]
            self._bytes_read += len(whole_lines)
            for line in whole_lines.splitlines():
                with suppress(ValueError):
                    fields = json.loads(line)
                    del fields["version"]
                    event = Event(**fields)
                    self._events.append(event)
                    self._first.setdefault((event.topic, event.key), event)

    def _forget_old_runs(self) -> None:
        for file in self._file.parent.iterdir():
            with suppress(OSError):
                if time.time() - file.stat().st_mtime > _KEPT_S:
                    file.unlink()
