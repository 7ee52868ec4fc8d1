"""The lines that `rig doctor`, `rig calibrate` and `rig init` print: each finding with its fix."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from rig.verdict import ExitStatus, RigError, RigProblem


class Severity(StrEnum):
    GOOD = "ok"
    ADVICE = "note"  # The rig works, and could work better.
    PROBLEM = "PROBLEM"


@dataclass(frozen=True)
class CheckResult:
    topic: str
    text: str
    severity: Severity = Severity.GOOD
    fix: str = ""
    status: ExitStatus = ExitStatus.RIG_ERROR  # What it means for the command, if it is a problem.

    @classmethod
    def advice(cls, topic: str, text: str, fix: str, *, needed: bool = True) -> Self:
        return cls(topic, text, Severity.ADVICE, fix) if needed else cls(topic, text)

    @classmethod
    def problem(cls, topic: str, text: str, fix: str) -> Self:
        return cls(topic, text, Severity.PROBLEM, fix)

    @classmethod
    def of(cls, topic: str, problem: RigProblem) -> Self:
        if isinstance(problem, RigError):
            return cls.problem(topic, problem.cause, problem.remedy)
        return cls(topic, str(problem), Severity.PROBLEM, status=problem.exit_status)

    def __str__(self) -> str:
        line = f"  {self.severity:<8}{self.topic:<13}{self.text}"
        return f"{line}\n{'fix: ':>23}{self.fix}" if self.fix else line


def show(heading: str, results: Iterable[CheckResult]) -> list[CheckResult]:
    """Print each result as it is made, since some take seconds."""
    print(heading, flush=True)
    shown = []
    for result in results:
        print(result, flush=True)
        shown.append(result)
    return shown


def exit_status(results: Iterable[CheckResult]) -> ExitStatus:
    statuses = [result.status for result in results if result.severity is Severity.PROBLEM]
    return min(statuses, default=ExitStatus.PASSED)
