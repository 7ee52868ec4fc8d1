"""What a test raised, in the judge's terms."""

import traceback
import unittest

import pytest

from rig.verdict import BadInput, FirmwareFailure, RigError, RigProblem, Skip, TimedOut, as_rig_bug


def as_rig_problem(error: BaseException) -> BaseException:
    """Only a check that fails blames the firmware. A test that breaks has not judged it."""
    if isinstance(error, BadInput):
        return RigError(f"bad input: {error}")
    if isinstance(error, RigProblem | KeyboardInterrupt | pytest.exit.Exception):
        return error
    if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
        return Skip(str(error.msg or "skipped"))
    if isinstance(error, unittest.SkipTest):
        return Skip(str(error))
    if _is_timeout(error):
        return TimedOut(f"the test ran out of time: {error}", "raise its `timeout`")
    if bug := as_rig_bug(error):
        return bug
    if isinstance(error, AssertionError | pytest.fail.Exception):
        summary, _, rest = str(error).strip().partition("\n")
        return FirmwareFailure(summary or "an assertion failed", notes=[rest] if rest else [])
    return RigError(f"the test itself broke: {type(error).__name__}: {error}")


def _is_timeout(error: BaseException) -> bool:
    """pytest-timeout ends a test with `pytest.fail`, so only the traceback tells the two apart."""
    modules = [
        frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)
    ]
    return isinstance(error, pytest.fail.Exception) and "pytest_timeout" in modules[-3:]


def is_foreign(error: BaseException | None) -> bool:
    """Whether it is a bug in the test or the rig, which a traceback helps to find."""
    return isinstance(error, Exception) and not isinstance(error, RigProblem | AssertionError)
