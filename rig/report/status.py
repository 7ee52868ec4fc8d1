"""A run's verdict as an exit status."""

from rig.report.records import INTERRUPTED, Run
from rig.verdict import ExitStatus, Verdict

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
