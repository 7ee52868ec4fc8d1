"""How a pytest run that used the rig ended, and its exit status."""

from dataclasses import dataclass

import pytest

from rig.report.records import Run
from rig.report.status import exit_status
from rig.verdict import ExitStatus, Verdict

_BY_HAND = "it was interrupted"


@dataclass
class Ending:
    bad_input: bool = False
    interruption: str = ""
    _on_request: bool = False  # By -x or for want of boards, which xdist ends like a Ctrl-C.
    _other_failed: bool = False
    _other_passed: bool = False

    def note_other(self, report: pytest.TestReport) -> None:
        """A test that does not use the rig, or a fixture's teardown."""
        self._other_failed |= report.failed
        self._other_passed |= report.passed and report.when == "call"

    def note_interruption(self, error: BaseException) -> None:
        by_hand = type(error) is KeyboardInterrupt or "keyboard-interrupt" in str(error)
        self._on_request = not by_hand and isinstance(error, KeyboardInterrupt)
        self.interruption = _BY_HAND if by_hand else str(error)

    def why(self, session: pytest.Session, run: Run) -> str:
        """Why tests were left unrun. Empty if none were."""
        if session.exitstatus == pytest.ExitCode.INTERNAL_ERROR:
            return "pytest itself broke"
        if not run.not_run:
            return ""
        return str(
            session.shouldfail or session.shouldstop or self.interruption or "it ended early"
        )

    def status(self, session: pytest.Session, run: Run | None) -> int:
        ran_its_course = session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        if run is None:
            return int(
                ExitStatus.BAD_INPUT if ran_its_course and self.bad_input else session.exitstatus
            )
        if not (ran_its_course or self._on_request):
            return int(session.exitstatus)
        counts = run.counts()
        if counts[Verdict.FAILED] or self._other_failed:
            return int(ExitStatus.FIRMWARE_FAILED)
        if self.bad_input:
            return int(ExitStatus.BAD_INPUT)
        if not counts[Verdict.RIG_ERROR] and (session.exitstatus or self._other_passed):
            return int(session.exitstatus)
        return int(ExitStatus.RIG_ERROR if run.stopped else exit_status(run.results))
