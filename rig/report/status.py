"""The one verdict of a whole run."""

from collections.abc import Iterable

from rig.verdict import ExitStatus, Result, Verdict

_INTERRUPTED = 130  # As a shell reports Ctrl-C.


def exit_status(results: Iterable[Result], strict: bool = False) -> ExitStatus:
    seen = {(result.verdict, result.virtual) for result in results}
    verdicts = {verdict for verdict, _ in seen}
    if Verdict.FAILED in verdicts:
        return ExitStatus.FIRMWARE_FAILED
    if Verdict.RIG_ERROR in verdicts or Verdict.PASSED not in verdicts:
        return ExitStatus.RIG_ERROR
    if strict and seen != {(Verdict.PASSED, False)}:
        return ExitStatus.RIG_ERROR
    return ExitStatus.PASSED


def job_exit_status(results: Iterable[Result], *, interrupted: bool) -> int:
    """A failure that was found before Ctrl-C still counts."""
    status = exit_status(results)
    return _INTERRUPTED if interrupted and status is not ExitStatus.FIRMWARE_FAILED else status
