"""The errors and result records that every part of the rig shares.

A field's `alias` is its key in `results.json`.
"""

import dataclasses
import sysconfig
import traceback
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from pathlib import PurePath


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    RIG_ERROR = "rig error"
    SKIPPED = "skipped"


class ExitStatus(IntEnum):
    PASSED = 0
    FIRMWARE_FAILED = 1
    BAD_INPUT = 2
    RIG_ERROR = 10


@dataclass(frozen=True)
class Mismatch:
    """One value that is not what it should be."""

    field: str
    expected: str
    actual: str
    why: str = ""
    source: str = dataclasses.field(default="board says", metadata={"alias": "witness"})

    @property
    def witness(self) -> str:
        """The first release's name for `source`."""
        return self.source

    def __str__(self) -> str:
        why = f"   ({self.why})" if self.why else ""
        return f"{self.field:<7} expected {self.expected}, {self.source} {self.actual}{why}"


@dataclass(frozen=True)
class Attachment:
    """A file kept with a result. It travels as bytes, since a worker may be on another host."""

    filename: str
    caption: str
    data: bytes = field(repr=False)


class RigProblem(Exception):
    """Anything that the rig reports as a message, without a traceback."""

    exit_status = ExitStatus.RIG_ERROR


class FirmwareFailure(RigProblem, AssertionError):
    """The firmware was judged, and is wrong."""

    exit_status = ExitStatus.FIRMWARE_FAILED

    def __init__(
        self,
        summary: str,
        mismatches: Iterable[Mismatch] = (),
        *,
        notes: Iterable[str] = (),
        attachments: Iterable[Attachment] = (),
    ) -> None:
        super().__init__(summary)
        self.summary = summary
        self.mismatches = list(mismatches)
        self.notes = list(notes)
        self.attachments = list(attachments)

    def __str__(self) -> str:
        return "\n  ".join([self.summary, *map(str, self.mismatches), *self.notes])


class ModelMismatch(FirmwareFailure):
    """The board's state is not what the rig's own rules predict."""


class StaleValues(FirmwareFailure):
    """A test's literal values are wrong, and the board and the rules agree on the right ones."""

    def __init__(
        self, summary: str, mismatches: Iterable[Mismatch], agreed: dict[tuple[str, ...], str]
    ) -> None:
        super().__init__(summary, mismatches)
        self.agreed = agreed  # As a scenario would write them, by their keys in the step.


class WrongPicture(FirmwareFailure):
    """A screenshot is not its golden."""


class LostSave(FirmwareFailure):
    """What was loaded is not the last save: a firmware bug, or a worn-out chip."""


class RigError(RigProblem):
    """The board, cable, camera or set-up is at fault, and the firmware was not judged."""

    def __init__(
        self, cause: str, remedy: str = "", *, attachments: Iterable[Attachment] = ()
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.attachments = list(attachments)

    def __str__(self) -> str:
        return f"{self.cause}\n  remedy: {self.remedy}" if self.remedy else self.cause


class BoardFault(RigError):
    """A rig error that recovering the board, or taking another, may cure."""


class TimedOut(BoardFault):
    """The test's time ran out. Recovering the board shows whether it hung, or was only slow."""


class NeedsReset(BoardFault):
    """The game answers, but is in a state that only a real reset ends."""


class CameraFault(RigError):
    """The camera is lost, frozen, out of focus or facing something else."""


class CameraMoved(CameraFault):
    """The panel is no longer where the calibration says: calibrate, then run the test again."""


class Inconclusive(RigError):
    """A check could not tell. The test runs again with the player's next variant."""

    variation = "another variant"  # For the report.


class ChangedBuild(RigError):
    """The build no longer looks or steers as the rig expects, by a bug or by design.

    No retry can help. Results with the same `cause` are reported once, before all else, with the
    first picture among the attachments.
    """


class WrongGame(RigError):
    """The board runs another game than the one that the test or the command is for."""

    def __init__(self, wanted: Iterable[str], running: str) -> None:
        super().__init__(
            f"this is for the game {' or '.join(sorted(wanted))}, and {running}",
            "choose another board, or flash a debug build of that game with `rig flash`",
        )


class Skip(RigProblem):
    """A check that should have been made was not, so the test neither passes nor fails."""


class BadInput(RigProblem, ValueError):
    """A file, option or move that the user must correct."""

    exit_status = ExitStatus.BAD_INPUT

    def __init__(
        self, cause: str, file: PurePath | str | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class IllegalMove(BadInput):
    """The move cannot be made. Nothing has changed."""


def as_rig_bug(error: BaseException) -> RigError | None:
    """A failed assertion of the rig's own, or of a library that it called, judges no firmware."""
    if not isinstance(error, AssertionError) or isinstance(error, RigProblem):
        return None
    libraries = tuple(map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        module = frame.f_globals.get("__name__", "")
        package = module.partition(".")[0]
        if package == "rig":
            return RigError(
                f"a bug in the rig: an assertion failed in {module}, line {line}: {error}".rstrip(
                    ": "
                ),
                "report it with this test's trace",
            )
        if package == "_pytest" or not frame.f_code.co_filename.startswith(libraries):
            break
    return None


@dataclass(frozen=True)
class Needs:
    """What a test asks of a board."""

    saves: int = 0  # Flash writes expected. Any at all need a full build and permission.
    full_build: bool = False  # Options or statistics, without saving.
    hard_reset: bool = False
    camera: bool = False  # A board with a camera is preferred; one without uses screenshots.
    labels: frozenset[str] = frozenset()
    game_ids: frozenset[str] = frozenset()  # The games that it can run on. Empty means any.
    fresh_start: bool = False  # A board whose flash is only in memory starts again, blank.


@dataclass(frozen=True)
class StepRecord:
    text: str
    line: int | None = None


@dataclass(frozen=True)
class SkippedCheck:
    """A check that does not apply to this kind of board."""

    check: str
    reason: str


@dataclass(frozen=True)
class FrameTimes:
    """The board's own figures for one throw."""

    mean_us: int
    worst_us: int
    late_frames: int
    frames: int
    stack_bytes: int


@dataclass(frozen=True)
class Retry:
    """An earlier attempt that a rig fault cut short."""

    board: str
    cause: str
    recovery: str = ""


@dataclass
class Print:
    """Lines that the firmware sent beside its replies, alike but for their numbers."""

    text: str  # The first of them.
    count: int = 0


@dataclass(frozen=True)
class StaleValue:
    """A literal in a scenario, on whose right value the board and the rules agree."""

    step: int  # Its place among all of the scenario's steps, those inside others too.
    step_text: str
    keys: tuple[str, ...]
    values: tuple[str, ...]  # More than one if a repeat's passes differ. Empty text: it held.


@dataclass
class Findings:
    """What a test notes as it goes, whatever its verdict."""

    steps: list[StepRecord] = field(default_factory=list)
    not_checked: list[SkippedCheck] = field(default_factory=list, metadata={"alias": "unmade"})
    retries: list[Retry] = field(default_factory=list)
    tumbles: list[str] = field(default_factory=list)  # A fingerprint for each throw that was seen.
    frame_times: list[FrameTimes] = field(default_factory=list)
    goldens_written: list[str] = field(default_factory=list)
    saves: int = 0
    prints: list[Print] = field(default_factory=list)
    goldens_used: list[str] = field(default_factory=list)  # Noted only while they are updated.
    stale_values: list[StaleValue] = field(default_factory=list)

    def __post_init__(self) -> None:
        # These are not fields, so they are never stored.
        self.deferred: list[RigError] = []
        self.attachments: list[Attachment] = []  # For the result, even if it is a pass.

    @property
    def unmade(self) -> list[SkippedCheck]:
        """The first release's name for `not_checked`."""
        return self.not_checked

    def not_applicable(self, check: str, reason: str) -> None:
        not_checked = SkippedCheck(check, reason)
        if not_checked not in self.not_checked:
            self.not_checked.append(not_checked)

    def for_next_attempt(self) -> "Findings":
        """A golden that has been written stays written, and will not differ a second time."""
        findings = Findings(retries=self.retries, goldens_written=self.goldens_written)
        findings.attachments = self.attachments
        return findings

    def defer(self, error: RigError) -> None:
        """A check could not be judged. The test goes on, and ends as this unless it fails."""
        if all(error.cause != earlier.cause for earlier in self.deferred):
            self.deferred.append(error)


@dataclass
class Result:
    """The outcome of one test on one board."""

    test_id: str
    name: str
    verdict: Verdict
    file: str = ""
    line: int | None = None  # Of the step that ended it, else of the test.
    step: str = ""
    summary: str = ""
    mismatches: list[Mismatch] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    board: str = ""
    virtual: bool = False
    firmware: str = ""
    seed: int | None = None
    duration_s: float = 0.0
    ticks: int = 0
    round_trips: int = 0
    again: str = ""
    findings: Findings = field(default_factory=Findings)
    attachments: list[Attachment] = field(default_factory=list)
    simulated: bool = False  # The board was a program on the host.
    changed_build: bool = False  # It is a rig error, and that is a ChangedBuild.
