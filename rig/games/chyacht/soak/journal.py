"""The file that a soak appends to after every cycle, and that --resume reads back."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from rig.files.storage import write_atomically
from rig.files.words import check_version
from rig.games.chyacht.soak.plan import SoakPlan
from rig.verdict import BadInput, RigError

MOST_POINTS = 200


@dataclass(frozen=True)
class CycleRecord:
    board: str
    cycle: int
    ms: float
    ticks: int
    hard: bool  # The chip was really reset.
    pages: bool  # The save pages were read and checked.
    game_from: int  # The cycle on which the next cycle's game began, or will begin.


@dataclass(frozen=True)
class FailureRecord:
    board: str
    cycle: int
    failure: str
    again: str


@dataclass
class SoakStatistics:
    cycles: int = 0
    seconds: float = 0.0
    ticks: int = 0
    hard_resets: int = 0
    page_checks: int = 0
    game_from: int | None = None
    failure: FailureRecord | None = None
    # Running totals of cycles, seconds and ticks, thinned as the soak grows.
    _marks: list[tuple[int, float, int]] = field(default_factory=lambda: [(0, 0.0, 0)])
    _cycles_a_mark: int = 1

    def add(self, record: CycleRecord) -> None:
        self.cycles += 1
        self.seconds += record.ms / 1000
        self.ticks += record.ticks
        self.hard_resets += record.hard
        self.page_checks += record.pages
        self.game_from = record.game_from
        if self.cycles % self._cycles_a_mark == 0:
            self._marks.append((self.cycles, self.seconds, self.ticks))
        if len(self._marks) > MOST_POINTS:
            self._marks = self._marks[::2]
            self._cycles_a_mark *= 2

    def means(self) -> list[tuple[int, float, float]]:
        """For each stretch of the soak: its last cycle, and the ms and ticks that a cycle took."""
        size = self._cycles_a_mark
        return [
            (end[0], round((end[1] - start[1]) * 1000 / size, 1), round((end[2] - start[2]) / size))
            for start, end in zip(self._marks, self._marks[1:], strict=False)
        ]


VERSION = 1
FOLDER = "soaks"
_LONGEST_LINE_BYTES = 1_000_000
_MOST_CYCLES_IN_A_GAME = 4 * 13 * 4  # Seats, turns, and three rolls and a score.
_MOST_MS_OR_TICKS = 10**10


@dataclass(frozen=True)
class Heading:
    """The first line. A resumed soak adds another, which replaces it."""

    version: int
    plan: SoakPlan
    names: tuple[str, ...]
    boards: tuple[str, ...]  # These three are the options that chose the boards.
    shelf_file: str | None
    faults: tuple[str, ...]


Record = Heading | CycleRecord | FailureRecord
_RECORD: TypeAdapter[Record] = TypeAdapter(Record)


class SoakJournal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.heading: Heading | None = None
        self.statistics: dict[str, SoakStatistics] = {}
        self._whole_bytes = 0
        self._mutex = threading.Lock()

    @classmethod
    def new_in(cls, reports: Path) -> "SoakJournal":
        started = f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%fZ}"
        return cls(reports / FOLDER / f"{started}-{os.getpid()}.jsonl")

    @classmethod
    def at(cls, path: Path) -> "SoakJournal":
        if not path.is_file():
            raise BadInput("there is no such file to resume from", path)
        return cls(path)

    @staticmethod
    def newest_in(reports: Path) -> Path:
        paths = sorted((reports / FOLDER).glob("*.jsonl"))
        if not paths:
            raise BadInput("there is no soak here to resume", reports / FOLDER)
        return paths[-1]

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep any other soak off this file. The lock dies with the process."""
        lock = FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=0)
        with self._writing():
            try:
                lock.acquire()
            except Timeout:
                raise BadInput("this soak is still running in another process", self.path) from None
        try:
            yield
        finally:
            lock.release()

    def load(self) -> Heading:
        """Read the whole file. Only a last line that a crash cut short is forgiven."""
        try:
            with self.path.open("rb") as stream:
                for number, line in enumerate(_whole_lines(stream), 1):
                    if line.strip():
                        self._take(self._parse(line, number))
                    self._whole_bytes += len(line)
        except OSError as error:
            raise BadInput(f"cannot read this file: {error.strerror}", self.path) from None
        if self.heading is None:
            raise self._damaged("it has no heading", 1)
        return self.heading

    def begin(self, heading: Heading) -> None:
        if self.heading is None:
            with self._writing():
                write_atomically(self.path, _line(heading))
            self._take(heading)
            return
        with self._writing():
            os.truncate(self.path, self._whole_bytes)
        self.append(heading)

    def append(self, record: Record) -> None:
        with self._mutex:
            with self._writing(), self.path.open("ab") as stream:
                stream.write(_line(record))
            self._take(record)

    def _take(self, record: Record) -> None:
        if isinstance(record, Heading):
            self.heading = record
            self.statistics = {
                name: self.statistics.get(name, SoakStatistics()) for name in record.names
            }
        elif isinstance(record, CycleRecord):
            self.statistics[record.board].add(record)
        else:
            self.statistics[record.board].failure = record

    def _parse(self, line: bytes, number: int) -> Record:
        line = line.removeprefix(b"\xef\xbb\xbf")
        try:
            record = _RECORD.validate_json(line, strict=True)
        except ValidationError:
            self._refuse_if_newer(line)
            raise self._damaged("this line is not a soak's record", number) from None
        if isinstance(record, Heading):
            self._refuse_if_newer(line)
        elif self.heading is None:
            raise self._damaged("it has no heading", number)
        elif record.board not in self.statistics:
            raise self._damaged("this line is for a board that the heading does not name", number)
        elif record.cycle != self.heading.plan.first_cycle + self.statistics[record.board].cycles:
            raise self._damaged("a cycle is missing or repeated", number)
        elif isinstance(record, CycleRecord) and not _is_possible(record, self.heading.plan):
            raise self._damaged("this cycle's figures are impossible", number)
        return record

    def _refuse_if_newer(self, line: bytes) -> None:
        try:
            version = json.loads(line)["version"]
        except (ValueError, LookupError, TypeError, RecursionError):
            return
        if isinstance(version, int):
            check_version("soak file", version, VERSION, self.path)

    def _damaged(self, how: str, line: int) -> BadInput:
        return BadInput(
            f"the soak cannot be resumed, as its file is damaged: {how}. "
            "Mend it, or start a new soak without --resume",
            self.path,
            line,
        )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise RigError(
                f"cannot record the soak in {self.path}: {error.strerror}",
                "make room there, or choose another folder with --reports",
            ) from None


def _is_possible(record: CycleRecord, plan: SoakPlan) -> bool:
    earliest_game = max(plan.first_cycle, record.cycle - _MOST_CYCLES_IN_A_GAME)
    is_timed = 0 <= record.ms < _MOST_MS_OR_TICKS and 0 <= record.ticks < _MOST_MS_OR_TICKS
    return is_timed and earliest_game <= record.game_from <= record.cycle + 1


def _line(record: Record) -> bytes:
    return json.dumps(asdict(record), separators=(",", ":")).encode() + b"\n"


def _whole_lines(stream: BinaryIO) -> Iterator[bytes]:
    while line := stream.readline(_LONGEST_LINE_BYTES):
        if line.endswith(b"\n") or len(line) == _LONGEST_LINE_BYTES:
            yield line
