"""Gathers a run's results in the process that owns the terminal, and ends it with its verdict."""

import signal
import threading
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from rig.plugin.bench import Bench, as_usage_error
from rig.plugin.ending import Ending
from rig.plugin.firmware import chosen_image
from rig.plugin.hosts import uses_only_other_hosts
from rig.plugin.outcomes import Outcome, show_on_report
from rig.plugin.preparing import Plan
from rig.plugin.terminal import say
from rig.report.commands import shell_line
from rig.report.digest import Digest
from rig.report.plain import from_plain, to_plain
from rig.report.records import About
from rig.report.text import printable, summary_lines
from rig.report.writer import RunWriter, check_reports_dir
from rig.shelf.health import Health, merge_health
from rig.verdict import Result, RigError, Verdict

_KEY: "pytest.StashKey[Recorder]" = pytest.StashKey()
_COLOURS = {Verdict.PASSED: "green", Verdict.FAILED: "red", Verdict.RIG_ERROR: "yellow"}


class Recorder:
    @classmethod
    def of(cls, config: pytest.Config) -> "Recorder":
        if _KEY not in config.stash:
            config.stash[_KEY] = cls(config)
            config.pluginmanager.register(config.stash[_KEY])
        return config.stash[_KEY]

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.plans: dict[str, Plan] = {}  # By host. This one is "".
        self.ending = Ending()
        self._command = shell_line(["pytest", *map(str, config.invocation_params.args)])
        self._reports_dir = _reports_dir(config)
        self._runs_kept = _runs_kept(config)
        self._health: dict[str, Health] = {}  # By worker.
        self._header: list[str] = []
        self._writer: RunWriter | None = None
        _treat_termination_as_ctrl_c(config)

    def announce_boards(self) -> None:
        """Checks the run's options and files before anything is collected."""
        chosen_image(self.config)
        if uses_only_other_hosts(self.config):
            self._header = ["boards: each host's own"]
            return
        bench = Bench.of(self.config)
        _ = bench.tuning
        try:
            self._header = [f"boards: {bench.shelf.source}", *bench.shelf.notices()]
        except RigError as error:
            self._header = [f"boards: none, since {error.cause}"]

    def receive(self, sender: str, topic: str, message: Any) -> None:
        if topic == "say":
            say(self.config, message)
        elif topic == "health":
            self._health[sender] = message
        elif topic == "bad file":
            self.ending.bad_input = True
        elif topic == "plan":
            plan = self.plans[sender] = from_plain(Plan, message)
            if plan.source and (sender or not self._header):
                say(self.config, f"boards{sender and f' on {sender}'}: {plan.source}")

    def stop_if_refused(self, session: pytest.Session) -> None:
        """A run that cannot start says why as its first test's result, which CI will show."""
        for host, plan in self.plans.items():
            where = f"on {host}: " if host else ""
            if plan.bad_input:
                raise pytest.UsageError(where + plan.bad_input)
            if plan.refusal:
                test_id, test = next(iter(plan.tests.items()))
                location = (test.file, None, test.name)
                report = pytest.TestReport(test_id, location, {}, "failed", None, "setup")
                self.stand_in(report, plan.verdict, summary=where + plan.refusal)
                self.config.hook.pytest_runtest_logreport(report=report)
                session.shouldfail = "the run could not start"
                raise session.Failed(session.shouldfail)

    def stand_in(self, report: pytest.TestReport, verdict: Verdict, **facts: Any) -> None:
        """Gives a result to a report that no worker wrote, if its test uses the rig."""
        if test := next(iter(self.plans.values())).tests.get(report.nodeid):
            result = Result(report.nodeid, test.name, verdict, test.file, test.line, **facts)
            result.again = Bench.of(self.config).again(test.address, "")
            report.rig = to_plain(Outcome(result))  # type: ignore[attr-defined]
            show_on_report(result, report, test.file)

    def pytest_report_header(self) -> list[str]:
        return [f"rig: {printable(line)}" for line in self._header]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # Taken off, since pytest keeps every report to the end and this holds the pictures.
        plain = vars(report).pop("rig", None)
        if plain is None:
            ours = any(report.nodeid in plan.tests for plan in self.plans.values())
            self.ending.note_other(report, uses_rig=ours)
            return
        outcome = from_plain(Outcome, plain)
        self.ending.bad_input |= outcome.bad_input
        entry = self._started().add(outcome.result)
        if entry.in_trouble:
            report.longrepr = self._started().describe(entry)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.ending.note_interruption(excinfo.value)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        yield  # The boards are handed back, and the workers' last words come in.
        run = None
        if self._writer or (self.plans and self.ending.interruption):
            writer = self._started()
            writer.run.about.notices += self.ending.notices()
            health = merge_health(self._health.values())
            run = writer.finish(health, self.ending.why(session, writer.run))
        session.exitstatus = self.ending.status(session, run)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, None, None]:
        yield  # Last, so that a long list of failures cannot push it off the screen.
        if self._writer:
            *lines, verdict = summary_lines(self._writer.run)
            terminalreporter.write_sep("=", "rig")
            for line in (*lines, *self._writer.closing_lines()):
                terminalreporter.write_line(line)
            colour = _COLOURS[Digest(self._writer.run).verdict]
            terminalreporter.write_line(verdict, bold=True, **{colour: True})

    def _started(self) -> RunWriter:
        if self._writer is None:
            self._writer = RunWriter(self._reports_dir, self._about(), self._runs_kept)
        return self._writer

    def _about(self) -> About:
        plans = sorted(self.plans.items())
        return About(
            command=self._command,
            source="; ".join(f"{host}: {it.source}" if host else it.source for host, it in plans),
            root=str(self.config.invocation_params.dir),
            seed=self.config.option.rig_seed,
            notices=list(dict.fromkeys(notice for _, plan in plans for notice in plan.notices)),
            planned=len(plans[0][1].tests) if plans else None,
        )


def _reports_dir(config: pytest.Config) -> Path:
    here = config.invocation_params.dir
    given: str | None = config.option.rig_reports
    folder = here / given if given else (config.rootpath if config.inipath else here) / "reports"
    with as_usage_error():
        check_reports_dir(folder)
    return folder


def _runs_kept(config: pytest.Config) -> int:
    text = str(config.getini("rig_keep_reports")).strip()
    if not (text.isascii() and text.isdigit() and 0 < len(text.lstrip("0")) < 10):
        raise pytest.UsageError(f"rig_keep_reports is a number of runs, 1 or more, not {text!r}")
    return int(text)


def _treat_termination_as_ctrl_c(config: pytest.Config) -> None:
    """A cancelled CI job then still hands its boards back and writes its report."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    if on_main_thread and signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        config.add_cleanup(_restore_termination)


def _restore_termination() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
