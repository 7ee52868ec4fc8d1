"""A night's one report: a result for each build and upload, and those of the tests and soaks."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from rig.jobs.nightly.testing import Tested
from rig.report.records import INTERRUPTED, Run, job_exit_status
from rig.report.summary import Summary
from rig.report.text import MOST_CAUSES, markdown, printable
from rig.report.writer import RunWriter
from rig.shelf.config import BoardEntry
from rig.shelf.health import Health, merge_health
from rig.verdict import (
    Attachment,
    ExitStatus,
    FirmwareFailure,
    Result,
    RigError,
    RigProblem,
    Skip,
    Verdict,
)

_LAST_LINES = 10


def say(*lines: str) -> None:
    with suppress(OSError):  # The terminal may have gone, and the boards must still be restored.
        print(*map(printable, lines), sep="\n", flush=True)


class NightReport:
    def __init__(self, writer: RunWriter, is_cancelled: Callable[[], bool]) -> None:
        self.writer = writer
        self.health: list[Health] = []
        self._is_cancelled = is_cancelled
        self._mutex = threading.Lock()

    def update(
        self, *, notices: Sequence[str] = (), withdrawn: str = "", unrun: Sequence[str] = ()
    ) -> None:
        """Written at once, so that the report of a night that is killed is true too."""
        with self._mutex:
            run = self.writer.run
            kept = [it for it in dict.fromkeys([*run.about.notices, *notices]) if it != withdrawn]
            self.writer.plan(replace(run.about, notices=kept), [*run.unrun, *unrun])

    @contextmanager
    def step(
        self, name: str, board: BoardEntry | None = None, *, quiet: bool = False
    ) -> Iterator[Result]:
        """A problem becomes its result, and goes no further. A quiet step has no other result."""
        result = Result(f"{name}[{board.name}]" if board else name, name, Verdict.PASSED)
        result.board = board.name if board else ""
        started = time.monotonic()
        try:
            yield result
        except RigProblem as problem:
            _judge(result, problem)
        result.duration_s = time.monotonic() - started
        if not (quiet and result.verdict is Verdict.PASSED):
            self.writer.add(result)
            say(f"{name}{result.board and f' on {result.board}'}: {result.verdict}")

    def add_tests(self, name: str, tested: Tested) -> None:
        run = tested.run
        if run:
            for entry in run.results:
                self.writer.add(entry)
            self.update(notices=run.about.notices, unrun=run.unrun)
            self.health.append(run.health)
            say(f"{name}: {Summary(run).counts_text}")
        with self.step(name, quiet=True):
            _require_whole(tested, cancelled=self._is_cancelled())

    def finish(self) -> int:
        writer = self.writer
        run = writer.finish(merge_health(self.health), INTERRUPTED if self._is_cancelled() else "")
        *lines, verdict = writer.summary_lines()
        say(
            *(writer.describe(cause.entries[0]) for cause in Summary(run).causes[:MOST_CAUSES]),
            *(*lines, *writer.closing_lines(), verdict),
        )
        _tell_github(run)
        return job_exit_status(run)


def _judge(result: Result, problem: RigProblem) -> None:
    result.attachments = list(getattr(problem, "attachments", ()))
    if isinstance(problem, FirmwareFailure):
        result.verdict, result.summary = Verdict.FAILED, problem.summary
        result.mismatches, result.notes = problem.mismatches, problem.notes
    elif isinstance(problem, RigError):
        result.verdict, result.summary = Verdict.RIG_ERROR, problem.cause
        result.notes = [f"remedy: {problem.remedy}"] if problem.remedy else []
    else:
        result.verdict = Verdict.SKIPPED if isinstance(problem, Skip) else Verdict.RIG_ERROR
        result.summary = str(problem)


def _require_whole(tested: Tested, *, cancelled: bool) -> None:
    """Raises for whatever went wrong in pytest that its results do not show."""
    run, log = tested.run, [Attachment("pytest.log", "The output of pytest", tested.log)]
    last_lines = tested.log.decode(errors="replace").strip().splitlines()[-_LAST_LINES:]
    if run and tested.status == ExitStatus.FIRMWARE_FAILED and run.verdict is not Verdict.FAILED:
        raise FirmwareFailure("a test that uses no board failed", notes=last_lines, attachments=log)
    if cancelled or (run and run.verdict is Verdict.PASSED and tested.status == ExitStatus.PASSED):
        return
    if run and not run.stopped and any(entry.in_trouble for entry in run.results):
        return
    if run:
        cause = f"pytest ended early: {run.stopped}" if run.stopped else "no test was run"
    else:
        cause = "\n".join(["pytest ran no test on a board", *last_lines])
    raise RigError(cause, "run `pytest` by hand", attachments=log)


def _tell_github(run: Run) -> None:
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with suppress(OSError), open(summary, "a", encoding="utf-8") as stream:  # noqa: PTH123
            stream.write(markdown(run))
