"""The record of a test's attempts, and the result that is made of it."""

import shlex
from dataclasses import dataclass, field

from rig.jobs.judge.case import Case
from rig.shelf.entries import Kind
from rig.shelf.lease import Lease
from rig.verdict import (
    Attachment,
    Findings,
    FirmwareFailure,
    Result,
    RigError,
    RigProblem,
    Skip,
    Verdict,
)


@dataclass
class Record:
    """The board, findings and evidence are the latest attempt's. The costs are of them all."""

    board: str = ""
    virtual: bool = False
    firmware: str = ""
    again: str = ""
    findings: Findings = field(default_factory=Findings)
    attachments: list[Attachment] = field(default_factory=list)
    ticks: int = 0
    round_trips: int = 0
    saves: int = 0
    simulated: bool = False

    def open_attempt(self, lease: Lease) -> None:
        self.board, self.virtual, self.firmware = lease.name, lease.virtual, lease.firmware
        self.simulated = lease.entry.kind is Kind.SIMULATOR
        self.again = shlex.join(lease.again_options)
        self.findings = Findings(retries=self.findings.retries)
        self.attachments = []
        self.ticks -= lease.connection.ticks
        self.round_trips -= lease.connection.round_trips

    def close_attempt(self, lease: Lease) -> None:
        self.ticks += lease.connection.ticks
        self.round_trips += lease.connection.round_trips

    def result(self, case: Case, problem: RigProblem | None, duration_s: float) -> Result:
        self.findings.saves = self.saves
        result = Result(
            case.test_id,
            case.name,
            _verdict(problem),
            file=case.file,
            line=case.line,
            board=self.board,
            virtual=self.virtual,
            simulated=self.simulated,
            firmware=self.firmware,
            seed=case.seed,
            duration_s=duration_s,
            ticks=self.ticks,
            round_trips=self.round_trips,
            again=self.again,
            findings=self.findings,
        )
        if problem:
            self._explain(result, problem)
        return result

    def _explain(self, result: Result, problem: RigProblem) -> None:
        if self.findings.steps:
            step = self.findings.steps[-1]
            result.step, result.line = step.text, step.line or result.line
        # A problem that came to light before or after the attempt brings its own.
        late = [
            each for each in getattr(problem, "attachments", ()) if each not in self.attachments
        ]
        result.attachments = late + self.attachments
        if isinstance(problem, FirmwareFailure):
            result.summary = problem.summary
            result.mismatches, result.notes = problem.mismatches, problem.notes
        elif isinstance(problem, RigError):
            result.summary = problem.cause
            result.notes = [f"remedy: {problem.remedy}"] if problem.remedy else []
        else:
            result.summary = str(problem)


def _verdict(problem: RigProblem | None) -> Verdict:
    if problem is None:
        return Verdict.PASSED
    if isinstance(problem, FirmwareFailure):
        return Verdict.FAILED
    return Verdict.SKIPPED if isinstance(problem, Skip) else Verdict.RIG_ERROR
