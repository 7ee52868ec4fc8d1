"""The count of every save that the rig has caused on one board."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from filelock import FileLock, Timeout

from rig.files.storage import rig_home, safe_name, write_atomically
from rig.files.text import read_text
from rig.shelf.errors import using_rig_home
from rig.verdict import BadInput, RigError

VERSION = 1
_RUNS_KEPT = 100
_LOCK_WAIT_S = 30.0


@dataclass
class Counts:
    lifetime: int = 0
    by_run: dict[str, int] = field(default_factory=dict)  # The latest to save comes last.

    def of_run(self, run_id: str) -> int:
        return self.by_run.get(run_id, 0)

    def add_one(self, run_id: str) -> None:
        self.lifetime += 1
        self.by_run[run_id] = self.by_run.pop(run_id, 0) + 1
        self.by_run = dict(list(self.by_run.items())[-_RUNS_KEPT:])


class Ledger:
    def __init__(self, key: str) -> None:
        self._key = key
        self.file = rig_home() / "wear" / f"{safe_name(key)}.json"

    def read(self) -> Counts:
        """The counts so far. The file is only ever replaced whole, so this needs no lock."""
        with using_rig_home():
            if not (self.file.exists() or self.file.is_symlink()):
                return Counts()
        try:
            written = json.loads(read_text(self.file))
        except BadInput as problem:
            raise self._damaged(problem.cause) from None
        except (ValueError, RecursionError):
            raise self._damaged("it is not JSON") from None
        return self._check(written)

    @contextmanager
    def changing(self) -> Iterator[Counts]:
        """Lend the counts under a lock, and have them safely on disk before returning."""
        with using_rig_home():
            self.file.parent.mkdir(parents=True, exist_ok=True)
            try:
                with FileLock(self.file.with_suffix(".lock"), timeout=_LOCK_WAIT_S):
                    counts = self.read()
                    yield counts
                    write_atomically(self.file, self._encode(counts))
            except Timeout:
                raise RigError(
                    f"another process has kept {self.file} locked for {_LOCK_WAIT_S:g} s",
                    "look for a suspended run",
                ) from None

    def _encode(self, counts: Counts) -> bytes:
        ledger = {
            "version": VERSION,
            "board": self._key,
            "saves": counts.lifetime,
            "runs": counts.by_run,
        }
        return json.dumps(ledger, indent=1).encode() + b"\n"

    def _check(self, written: object) -> Counts:
        if not isinstance(written, dict) or not _is_count(written.get("version")):
            raise self._damaged("it has no version")
        if written["version"] > VERSION:
            raise BadInput(
                f"this wear ledger is version {written['version']}, and this rig reads version "
                f"{VERSION}; upgrade chyacht-rig",
                self.file,
            )
        if written.get("board", self._key) != self._key:
            raise self._damaged("it is another board's")
        runs = written.get("runs", {})
        if not isinstance(runs, dict) or not all(
            map(_is_count, [written.get("saves"), *runs.values()])
        ):
            raise self._damaged("a count is missing or is not a whole number")
        if sum(runs.values()) > written["saves"]:
            raise self._damaged("its runs add up to more than its total")
        return Counts(written["saves"], runs)

    def _damaged(self, how: str) -> BadInput:
        return BadInput(
            f"the wear ledger is damaged ({how}), so nothing will be saved on this board. Restore "
            f'it, or replace it with {{"version": {VERSION}, "saves": N}}, where N is the count '
            "in the last report",
            self.file,
        )


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0
