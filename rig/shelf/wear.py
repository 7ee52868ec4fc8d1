"""Flash wear: each board's ledger of saves, and the budgets that hold a run to it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypedDict

from filelock import FileLock, Timeout

from rig.files.storage import rig_home, safe_name, write_atomically
from rig.files.text import read_text
from rig.files.words import check_version
from rig.shelf.config import BoardEntry, Budget, ShelfRequest
from rig.shelf.errors import OverBudget, using_rig_home
from rig.verdict import BadInput, RigError, Skip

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
        check_version("wear ledger", written["version"], VERSION, self.file)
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


class WearRow(TypedDict):
    board: str
    run: int
    lifetime: int
    run_budget: int
    lifetime_budget: int


class Wear:
    def __init__(self, request: ShelfRequest) -> None:
        self._request = request
        self._limits: dict[str, int] = {}

    def limit(self, entry: BoardEntry, saves: int) -> None:
        """Allow this run fewer saves on a board than its budget does."""
        self._limits[entry.key] = saves

    def may_write(self, entry: BoardEntry) -> bool:
        return entry.flash_writes or self._request.allow_flash

    def affords(self, entry: BoardEntry, saves: int) -> bool:
        if entry.budget is None or self._request.over_budget:
            return True
        return saves <= self._room(entry, Ledger(entry.key).read())

    def count_save(self, entry: BoardEntry) -> None:
        """Call this before the write, so that a crash can only make the count too high."""
        if not self.may_write(entry):
            raise self.no_permission_to_write([entry])
        if entry.budget is None:
            return
        with Ledger(entry.key).changing() as counts:
            if self._room(entry, counts) < 1 and not self._request.over_budget:
                raise self.refusal([entry], 1)
            counts.add_one(self._request.run_id)

    def check_cost(self, entries: Sequence[BoardEntry], saves: int | None, each: bool) -> str:
        """Refuse a run that cannot fit, else say what it will cost. Empty if nothing will wear."""
        writable = [entry for entry in entries if self.may_write(entry)]
        wearing = [entry for entry in writable if entry.budget]
        if saves == 0 or not wearing:
            return ""
        rooms = [self._room(entry, Ledger(entry.key).read()) for entry in wearing]
        if saves is not None and not self._request.over_budget:
            short = [entry for entry, room in zip(wearing, rooms, strict=True) if room < saves]
            if short and (each or (len(wearing) == len(writable) and sum(rooms) < saves)):
                raise self.refusal(short, saves)
        left = ", ".join(
            f"{room:,} on {entry.name}" for entry, room in zip(wearing, rooms, strict=True)
        )
        cost = "an unknown number of saves" if saves is None else f"about {count_saves(saves)}"
        spread = "" if len(writable) == 1 else " on each board" if each else " in all"
        lifted = " (lifted for this run)" if self._request.over_budget else ""
        return f"flash wear: this run makes {cost}{spread}; the budget allows {left}{lifted}"

    def no_permission_to_write(self, entries: Sequence[BoardEntry]) -> Skip:
        names = ", ".join(entry.name for entry in entries)
        return Skip(
            f"saving would overwrite the save on {names} and wear the flash: pass "
            f"{self._request.option('allow-flash')}, or set `flash_writes: true` on the shelf"
        )

    def refusal(self, entries: Sequence[BoardEntry], saves: int) -> OverBudget:
        standing = "; ".join(describe_wear(row) for entry in entries if (row := self.row(entry)))
        return OverBudget(
            f"{count_saves(saves)} more would pass the flash wear budget ({standing})",
            f"save less, raise `wear` in the shelf file, or pass "
            f"{self._request.option('over-budget')}",
        )

    def row(self, entry: BoardEntry) -> WearRow | None:
        if entry.budget is None:
            return None
        counts = Ledger(entry.key).read()
        return WearRow(
            board=entry.name,
            run=counts.of_run(self._request.run_id),
            lifetime=counts.lifetime,
            run_budget=self._budget(entry).per_run,
            lifetime_budget=entry.budget.lifetime,
        )

    def _budget(self, entry: BoardEntry) -> Budget:
        assert entry.budget
        limit = self._limits.get(entry.key, entry.budget.per_run)
        return replace(entry.budget, per_run=min(limit, entry.budget.per_run))

    def _room(self, entry: BoardEntry, counts: Counts) -> int:
        budget = self._budget(entry)
        this_run = budget.per_run - counts.of_run(self._request.run_id)
        return max(0, min(this_run, budget.lifetime - counts.lifetime))


def count_saves(saves: int) -> str:
    return "1 save" if saves == 1 else f"{saves:,} saves"


def describe_wear(row: WearRow) -> str:
    return (
        f"{row['board']}: {count_saves(row['run'])} in this run of {row['run_budget']:,} allowed, "
        f"{row['lifetime']:,} in its life of {row['lifetime_budget']:,}"
    )
