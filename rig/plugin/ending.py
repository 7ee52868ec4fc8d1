"""How a pytest run that used the rig ended, and its exit status."""

import pytest

from rig.report.digest import counted
from rig.report.records import Run
from rig.report.status import exit_status
from rig.verdict import ExitStatus, Verdict


class Ending:
    def __init__(self) -> None:
        self.bad_input = False
        self.interruption = ""
        self._on_request = False  # By -x or for want of boards, which xdist ends like a Ctrl-C.
        self._others_failed = 0
        self._others_passed = 0
        self._broken_teardowns = 0

    def note_other(self, report: pytest.TestReport, *, uses_rig: bool) -> None:
        """A report that carries no verdict on a board."""
        if uses_rig and report.when == "teardown":
            self._broken_teardowns += report.failed
        else:
            self._others_failed += report.failed
            self._others_passed += report.passed and report.when == "call"

    def note_interruption(self, error: BaseException) -> None:
        by_hand = type(error) is KeyboardInterrupt or "keyboard-interrupt" in str(error)
        self._on_request = not by_hand and isinstance(error, KeyboardInterrupt)
        self.interruption = "it was interrupted" if by_hand else str(error)

    def notices(self) -> list[str]:
        """Why pytest may be red when the report is not."""
        counts = {"other test": self._others_failed, "fixture's teardown": self._broken_teardowns}
        return [
            f"{counted(count, what)} failed in this run: see pytest's own output"
            for what, count in counts.items()
            if count
        ]

    def why(self, session: pytest.Session, run: Run) -> str:
        """Why tests were left unrun. Empty if none were."""
        if session.exitstatus == pytest.ExitCode.INTERNAL_ERROR:
            return "pytest itself broke"
        reason = session.shouldfail or session.shouldstop or self.interruption
        return str(reason or "its workers were lost") if run.not_run else ""

    def status(self, session: pytest.Session, run: Run | None) -> int:
        pytests_own = int(session.exitstatus)
        ours_to_set = (ExitStatus.PASSED, ExitStatus.FIRMWARE_FAILED, ExitStatus.RIG_ERROR)
        if pytests_own not in ours_to_set and not self._on_request:
            return pytests_own
        verdicts = set(run.counts()) if run else set()
        if Verdict.FAILED in verdicts or self._others_failed:
            return int(ExitStatus.FIRMWARE_FAILED)
        if self.bad_input:
            return int(ExitStatus.BAD_INPUT)
        if run is None:
            return pytests_own
        if Verdict.RIG_ERROR in verdicts or self._broken_teardowns or run.stopped:
            return int(ExitStatus.RIG_ERROR)
        return pytests_own if pytests_own or self._others_passed else int(exit_status(run.results))
