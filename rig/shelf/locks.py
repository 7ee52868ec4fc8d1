"""One holder a board, across every run on this host. The system frees a dead holder's lock."""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from rig.files.storage import rig_home, safe_name
from rig.shelf.errors import using_rig_home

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
