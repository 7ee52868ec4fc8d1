"""What a test raised, in the judge's terms."""

import pytest

from rig.verdict import BadInput, FirmwareFailure, RigError, RigProblem, Skip


def as_rig_problem(error: BaseException) -> BaseException:
    """Only a check that fails blames the firmware. A test that breaks has not judged it."""
    if isinstance(error, BadInput):
        return RigError(f"bad input: {error}")
    if isinstance(error, RigProblem | KeyboardInterrupt | pytest.exit.Exception):
        return error
    if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
        return Skip(str(error.msg or "skipped"))
    if isinstance(error, AssertionError) or _is_failed_check(error):
        summary, _, rest = str(error).strip().partition("\n")
        return FirmwareFailure(summary or "an assertion failed", notes=[rest] if rest else [])
    return RigError(f"the test itself broke: {type(error).__name__}: {error}")


def _is_failed_check(error: BaseException) -> bool:
    # pytest-timeout ends a test with pytest.fail too, and a slow host is no firmware bug.
    return isinstance(error, pytest.fail.Exception) and not str(error).startswith("Timeout")


def is_foreign(error: BaseException | None) -> bool:
    """Whether it is a bug in the test or the rig, which a traceback helps to find."""
    return isinstance(error, Exception) and not isinstance(error, RigProblem | AssertionError)
