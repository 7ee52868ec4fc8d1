"""The one verdict of a whole run."""

from collections.abc import Iterable

from rig.verdict import ExitStatus, Result, Verdict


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
