"""How a pytest run that used the rig ended, and its exit status."""

from collections.abc import Generator

import pytest

from rig.jobs.cancelling import Cancellation
from rig.report.records import INTERRUPTED, Run, exit_status
from rig.report.summary import counted
from rig.verdict import ExitStatus, Verdict

_KEY: "pytest.StashKey[CancellableSession]" = pytest.StashKey()


class CancellableSession(Cancellation):
    """For the controller and for each worker, since a signal may reach any or all of them."""

    @classmethod
    def of(cls, config: pytest.Config) -> "CancellableSession":
        if _KEY not in config.stash:
            self = config.stash[_KEY] = cls().__enter__()
            config.add_cleanup(self.__exit__)
            config.pluginmanager.register(self)
            if channel := getattr(config, "workerinput", {}).get("rig", {}).get("channel"):
                # The controller has hung up. Left to xdist, this worker would play on for 5 s.
                channel.setcallback(lambda _: self.cancel(), endmarker=None)
        return config.stash[_KEY]

    def pytest_runtest_setup(self) -> None:
        self.release()  # An earlier test may have caught a signal of its own.

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:
            self.hold()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self) -> Generator[None, None, None]:
        self.hold()
        return (yield)


class Ending:
    def __init__(self) -> None:
        self.bad_input = False
        self.interruption = ""
        self._on_request = False  # By -x or for want of boards, which xdist ends like a Ctrl-C.
        self._others_failed = 0
        self._others_passed = 0

    @property
    def others_ran(self) -> bool:
        return bool(self._others_failed or self._others_passed)

    def note_other(self, report: pytest.TestReport) -> None:
        """A report that carries no verdict on a board."""
        self._others_failed += report.failed
        self._others_passed += report.passed and report.when == "call"

    def note_interruption(self, error: BaseException) -> None:
        by_hand = type(error) is KeyboardInterrupt or "keyboard-interrupt" in str(error)
        self._on_request = not by_hand and isinstance(error, KeyboardInterrupt)
        self.interruption = INTERRUPTED if by_hand else str(error)

    def notices(self) -> list[str]:
        """Why pytest may be red when the report is not."""
        failed = counted(self._others_failed, "other test")
        return [f"{failed} failed in this run: see pytest's own output"] * bool(self._others_failed)

    def why(self, session: pytest.Session, run: Run) -> str:
        """Why the run ended early. Empty if it did not."""
        if session.exitstatus == pytest.ExitCode.INTERNAL_ERROR:
            return "pytest itself broke"
        if self.interruption and not self._on_request:
            return self.interruption
        reason = session.shouldfail or session.shouldstop or self.interruption
        return str(reason or "its workers were lost") if run.not_run else ""

    def status(self, session: pytest.Session, run: Run | None) -> int:
        pytests_own = int(session.exitstatus)
        ours_to_set = (ExitStatus.PASSED, ExitStatus.FIRMWARE_FAILED, ExitStatus.RIG_ERROR)
        if pytests_own not in ours_to_set and not self._on_request:
            return pytests_own
        if self._others_failed or (run and run.verdict is Verdict.FAILED):
            return int(ExitStatus.FIRMWARE_FAILED)
        if self.bad_input:
            return int(ExitStatus.BAD_INPUT)
        if run is None or run.verdict is Verdict.PASSED:
            return pytests_own
        if self._only_left_out(run):
            return pytests_own
        return int(exit_status(run))

    def _only_left_out(self, run: Run) -> bool:
        """The rig's tests were all skipped, beside others that passed."""
        whole = not (run.stopped or run.not_run)
        return whole and bool(self._others_passed) and set(run.counts()) == {Verdict.SKIPPED}
