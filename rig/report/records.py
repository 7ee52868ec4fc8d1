"""What a report is made of."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from rig.shelf.health import merge_health
from rig.verdict import ExitStatus, Result, Verdict

MOST_STEPS_KEPT = 200
INTERRUPTED = "it was interrupted"
JUDGED = (Verdict.PASSED, Verdict.FAILED)
TROUBLE = (Verdict.FAILED, Verdict.RIG_ERROR)


@dataclass
class About:
    """What is known of a run before it starts."""

    kind: str = "pytest"  # Runs are compared only with others of their kind.
    command: str = ""
    source: str = ""  # Which boards, in words.
    root: str = "."  # The folder that the results' file names start from.
    seed: int | None = None
    notices: list[str] = field(default_factory=list)
    planned: int | None = None  # How many results a whole run gives.


@dataclass
class Series:
    """A plot, with one line for each board or quantity."""

    title: str
    x_label: str
    y_label: str
    lines: dict[str, list[tuple[float, float]]]


@dataclass(frozen=True)
class StoredAttachment:
    path: str  # From the run's folder, with forward slashes.
    caption: str


@dataclass(frozen=True)
class SourceLine:
    number: int
    text: str


@dataclass(frozen=True)
class SoakFigures:
    """What one board's soak has done, resumptions included."""

    first_cycle: int
    hard_every: int
    cycles: int  # Only the good ones.
    hard_resets: int
    page_reads: int
    ticks: int
    duration_s: float


@dataclass
class Turn:
    """When a test that saves last met a board, since a night has room for only a few."""

    test: str
    board: str
    saves: int
    last: str = ""  # The date. Empty if it never has.
    verdict: Verdict | None = None  # Of that night.
    tonight: bool = False


@dataclass
class Entry(Result):
    """A result whose attachments have been written to the run's folder."""

    files: list[StoredAttachment] = field(default_factory=list, metadata={"alias": "evidence"})
    excerpt: list[SourceLine] = field(default_factory=list)
    before: Verdict | None = None  # In the last run that this result can be compared with.
    before_run: str = ""  # That run's folder.
    soak: SoakFigures | None = None

    @property
    def in_trouble(self) -> bool:
        return self.verdict in TROUBLE

    @property
    def picture(self) -> StoredAttachment | None:
        return next((it for it in self.files if it.path.endswith((".png", ".gif", ".jpg"))), None)

    @property
    def newly_failing(self) -> bool:
        return self.verdict is Verdict.FAILED and self.before is Verdict.PASSED

    @property
    def fixed(self) -> bool:
        return self.verdict is Verdict.PASSED and self.before is Verdict.FAILED


@dataclass
class Run:
    about: About
    started: str  # ISO 8601, with the host's offset.
    duration_s: float = 0.0
    stopped: str = ""  # Why it ended early.
    compared_with: str = ""  # The folder of the last run like it.
    # The shelf's Health, which pydantic cannot check before Python 3.12.
    health: Any = field(default_factory=lambda: merge_health([]))
    series: list[Series] = field(default_factory=list)
    results: list[Entry] = field(default_factory=list)
    unrun: list[str] = field(default_factory=list)  # The ids of planned tests with no result.
    expects_diff: str = ""  # What --rig-update-expects changed.
    goldens_unused: list[str] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        """The page, the summary and the exit status all follow this."""
        counts = self.counts()
        if counts[Verdict.FAILED]:
            return Verdict.FAILED
        is_whole = not (self.stopped or self.not_run or counts[Verdict.RIG_ERROR])
        return Verdict.PASSED if is_whole and counts[Verdict.PASSED] else Verdict.RIG_ERROR

    def counts(self) -> Counter[Verdict]:
        return Counter(entry.verdict for entry in self.results)

    @property
    def not_run(self) -> int:
        return max(len(self.unrun), (self.about.planned or 0) - len(self.results))

    @property
    def only_virtual(self) -> bool:
        """Boards were used, and none of them ran the real firmware."""
        used = [entry.virtual for entry in self.results if entry.board]
        return bool(used) and all(used)


_STATUSES = {
    Verdict.PASSED: ExitStatus.PASSED,
    Verdict.FAILED: ExitStatus.FIRMWARE_FAILED,
    Verdict.RIG_ERROR: ExitStatus.RIG_ERROR,
}
_CTRL_C = 130  # As a shell reports it.


def exit_status(run: Run) -> ExitStatus:
    return _STATUSES[run.verdict]


def job_exit_status(run: Run) -> int:
    """A failure that was found before Ctrl-C still counts."""
    interrupted = run.stopped == INTERRUPTED and run.verdict is not Verdict.FAILED
    return _CTRL_C if interrupted else exit_status(run)
