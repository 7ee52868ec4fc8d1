"""One test's time with a board, from its lease to its verdict, retries included."""

import contextlib
import inspect
import traceback
import unittest
from typing import TYPE_CHECKING, Any, NoReturn

import pytest

from rig.player import BasicPlayer
from rig.plugin.items import ScenarioItem, case_of
from rig.plugin.session import RigSession
from rig.plugin.timeouts import timer_stopped
from rig.runner.runner import Runner
from rig.verdict import (
    BadInput,
    FirmwareFailure,
    Result,
    RigError,
    RigProblem,
    Skip,
    TimedOut,
    Verdict,
    as_rig_bug,
)

if TYPE_CHECKING:
    from rig.camera.camera import Camera
    from rig.protocol.connection import Connection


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


class BoardTest:
    def __init__(self, item: pytest.Function) -> None:
        self.item = item
        self.result: Result | None = None
        self.error: BaseException | None = None
        # Another fixture that holds the player would go on using the board that failed.
        self.repeatable = True
        rig_session = RigSession.of(item.config)
        self._runner = Runner(rig_session.shelf, case_of(item), rig_session.settings_for)
        self._player: BasicPlayer | None = None
        self._connection: Connection | None = None
        self._handed_out: set[str] = set()
        self.in_body = False
        self._subtest_errors: list[BaseException] = []
        self._round_trips = 0

    def handle(self, name: str) -> Any:
        """The value of the fixture `player`, `board` or `camera`."""
        self._handed_out.add(name)
        self.repeatable &= name in inspect.signature(self.item.function).parameters
        return {"player": self.player, "board": self._board, "camera": self._camera}[name]()

    def player(self) -> BasicPlayer:
        while self._player is None:
            try:
                with timer_stopped(self.item):
                    self._player = self._begin()
            except RigProblem as problem:
                if self.in_body:
                    raise
                if self.conclude(problem, may_retry=True):
                    self._announce()
        return self._player

    def body_starts(self) -> None:
        self.in_body = True
        if self._connection and self._connection.round_trips != self._round_trips:
            self.repeatable = False  # A fixture has used the board.

    def subtest_ended(self, error: BaseException, report: pytest.TestReport) -> None:
        """pytest swallows a subtest's error. The first of them is the whole test's verdict."""
        if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
            self.player().findings.not_applicable("a subtest", error.msg or "it was skipped")
            return
        self._subtest_errors.append(error)
        problems = [as_rig_problem(each) for each in self._subtest_errors]
        if not all(isinstance(each, FirmwareFailure | Skip) for each in problems) or isinstance(
            problems[-1], Skip
        ):
            report.outcome = "skipped"
            report.longrepr = (str(self.item.path), 1, "Skipped: see the result of the whole test")

    def body_ended(self, error: BaseException | None) -> None:
        """Runs the test again for as long as the runner asks, then raises unless it passed."""
        __tracebackhide__ = True
        if error is None and isinstance(self.item.instance, unittest.TestCase):
            self.in_body = False
            return  # unittest keeps its error back until the report is made.
        while not self.conclude(error, may_retry=self.repeatable):
            try:
                self.item.funcargs.update({name: self.handle(name) for name in self._handed_out})
                self.item.runtest()
                error = None
            except BaseException as raised:
                error = raised
        self.in_body = False
        if self.result and self.result.verdict is not Verdict.PASSED:
            self._announce()

    def conclude(self, error: BaseException | None, *, may_retry: bool = False) -> Result | None:
        """None means that the test must run again."""
        errors, self._subtest_errors = [*self._subtest_errors, *filter(None, [error])], []
        if not isinstance(error, KeyboardInterrupt | pytest.exit.Exception):
            error = min(errors, key=lambda it: isinstance(as_rig_problem(it), Skip), default=None)
        self.error = error
        self._player = None
        with timer_stopped(self.item):
            self.result = self._runner.end(error and as_rig_problem(error), may_retry=may_retry)
        return self.result

    def close(self) -> None:
        """The user's own fixtures have been torn down by now, so the lease can end."""
        if self._player:  # Ctrl-C came while another fixture was being set up.
            with contextlib.suppress(KeyboardInterrupt):
                self.conclude(KeyboardInterrupt())
        self._runner.close()

    def _begin(self) -> BasicPlayer:
        player = self._runner.begin()
        if "camera" in self.item.fixturenames:
            player.board.camera()  # If it must be calibrated, that comes before any handing out.
        self._connection = player.board.connection
        if "board" in self.item.fixturenames:
            player.start()
        self._round_trips = self._connection.round_trips
        return player

    def _board(self) -> "Connection":
        return self.player().board.connection

    def _camera(self) -> "Camera":
        if camera := self.player().board.camera():
            return camera
        raise Skip("this test looks through a camera, and its board has none")

    def _announce(self) -> NoReturn:
        __tracebackhide__ = True
        assert self.result
        if self.result.verdict is Verdict.SKIPPED:
            pytest.skip(self.result.summary)
        # --pdb and xfail(raises=...) want a Python test's own exception.
        if self.error and not isinstance(self.item, ScenarioItem):
            raise self.error
        pytest.fail(self.result.summary, pytrace=False)
