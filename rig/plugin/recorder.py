"""Gathers a run's results in the process that owns the terminal, and ends it with its verdict."""

import contextlib
import io
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from rig.files.project import default_reports, parse_runs_kept
from rig.files.words import without_passwords
from rig.plugin import updates
from rig.plugin.ending import CancellableSession, Ending
from rig.plugin.hosts import uses_only_other_hosts
from rig.plugin.outcomes import RERUN, Outcome, show_on_report
from rig.plugin.plan import Plan, PlannedTest, chosen_image
from rig.plugin.session import RigSession, as_usage_error, say
from rig.report.causes import headline
from rig.report.commands import shell_line
from rig.report.plain import from_plain, to_plain
from rig.report.records import About, Run
from rig.report.text import printable
from rig.report.writer import RunWriter, check_reports_dir
from rig.shelf.health import Health, merge_health
from rig.verdict import Result, Retry, RigError, Verdict

_KEY: "pytest.StashKey[Recorder]" = pytest.StashKey()
_COLOURS = {Verdict.PASSED: "green", Verdict.FAILED: "red", Verdict.RIG_ERROR: "yellow"}


class Recorder:
    @classmethod
    def of(cls, config: pytest.Config) -> "Recorder":
        if _KEY not in config.stash:
            config.stash[_KEY] = cls(config)
            config.pluginmanager.register(config.stash[_KEY], "rig-recorder")
        return config.stash[_KEY]

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.plans: dict[str, Plan] = {}  # By host. This one is "".
        self.ending = Ending()
        self._reports_dir = _reports_dir(config)
        with as_usage_error():
            self._runs_kept = parse_runs_kept(config.getini("rig_keep_reports"))
        self._health: dict[str, Health] = {}  # By worker.
        self._header: list[str] = []
        self._writer: RunWriter | None = None
        self._uncollected: list[pytest.CollectReport] = []
        self._reruns: dict[str, list[Retry]] = {}  # By test.
        self._headlines: list[tuple[pytest.TestReport, str]] = []
        CancellableSession.of(config)
        # Given one character that a Windows code page lacks, pytest escapes all, line ends too.
        if isinstance(sys.__stdout__, io.TextIOWrapper):
            sys.__stdout__.reconfigure(errors="backslashreplace")

    def announce_boards(self) -> None:
        """Checks the run's options and files before anything is collected."""
        chosen_image(self.config)
        if uses_only_other_hosts(self.config):
            self._header = ["boards: each host's own"]
            return
        rig_session = RigSession.of(self.config)
        _ = rig_session.games
        try:
            self._header = [f"boards: {rig_session.shelf.source}", *rig_session.shelf.notices()]
        except RigError as error:
            self._header = [f"boards: none, since {error.cause}"]

    def receive(self, sender: str, topic: str, message: Any) -> None:
        if topic == "say":
            say(self.config, message)
        elif topic == "health":
            self._health[sender] = message
        elif topic == "bad file":
            self.ending.bad_input = True
        elif topic == "flashing" and _runs_tests(self.config):
            self._started()
        elif topic == "plan":
            plan = self.plans[sender] = from_plain(Plan, message)
            if _runs_tests(self.config) and not self._started().run.results:
                self._started().plan(self._about(), plan.tests)
            if plan.source and (sender or not self._header):
                say(self.config, f"boards{sender and f' on {sender}'}: {plan.source}")

    def planned(self, test_id: str) -> PlannedTest | None:
        return next(filter(None, (plan.tests.get(test_id) for plan in self.plans.values())), None)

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
                # One test alone might not be refused, so the whole run is what repeats it.
                again = _command(self.config)
                self.stand_in(report, plan.verdict, summary=where + plan.refusal, again=again)
                self.config.hook.pytest_runtest_logreport(report=report)
                session.shouldfail = "the run could not start"
                raise session.Failed(session.shouldfail)

    def stand_in(self, report: pytest.TestReport, verdict: Verdict, **facts: Any) -> None:
        """Gives a result to a report that no worker wrote, if its test uses the rig."""
        if test := self.planned(report.nodeid):
            result = Result(report.nodeid, test.name, verdict, test.file, test.line, **facts)
            result.again = result.again or RigSession.of(self.config).again(test.address, "")
            report.rig = to_plain(Outcome(result))  # type: ignore[attr-defined]
            show_on_report(result, report, test.file)

    def pytest_report_header(self) -> list[str]:
        return [f"rig: {printable(line)}" for line in self._header]

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        return ("error", "E", "ERROR") if _is_rig_error(report) else None

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None, None, None]:
        self._record(report)
        when = report.when
        if _is_rig_error(report):
            report.when = "setup"  # pytest's JUnit writer knows no other kind of error.
        try:
            return (yield)
        finally:
            report.when = when

    def _record(self, report: pytest.TestReport) -> None:
        # Taken off, since pytest keeps every report to the end and this holds the pictures.
        plain = vars(report).pop("rig", None)
        if plain is None:
            self._note_other(report)
            return
        outcome = from_plain(Outcome, plain)
        result = outcome.result
        retries = result.findings.retries
        retries[:0] = self._reruns.pop(report.nodeid, [])
        if report.outcome == RERUN:
            rerun = Retry(result.board, headline(result), "pytest-rerunfailures")
            self._reruns[report.nodeid] = [*retries, rerun]
            return
        self.ending.bad_input |= outcome.bad_input
        entry = self._started().add(result)
        if entry.in_trouble:
            report.longrepr = self._started().describe(entry)
            self._headlines.append((report, printable(headline(entry))))
        if entry.changed_build:
            report.changed_build = entry.summary  # type: ignore[attr-defined]

    def _note_other(self, report: pytest.TestReport) -> None:
        test = self.planned(report.nodeid)
        if test is None:
            self.ending.note_other(report)
        elif report.when == "teardown" and report.failed:
            name = f"the teardown of {test.name}"
            self._add_error(
                report, name, test.file, RigSession.of(self.config).again(test.address, "")
            )

    def _add_error(
        self, report: pytest.TestReport | pytest.CollectReport, name: str, file: str, again: str
    ) -> None:
        """An error outside any test, which must keep the report from passing."""
        crash = getattr(report.longrepr, "reprcrash", None)
        summary = crash.message if crash else report.longreprtext
        result = Result(name, name, Verdict.RIG_ERROR, file, summary=summary, again=again)
        self._add_unplanned(result)

    def _add_unplanned(self, result: Result) -> None:
        about = self._started().run.about
        about.planned = about.planned and about.planned + 1
        self._started().add(result)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._uncollected.append(report)
            self.ending.bad_input = True

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.ending.note_interruption(excinfo.value)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        try:
            yield  # The boards are restored, and the workers' last words come in.
        finally:
            if session.exitstatus != pytest.ExitCode.USAGE_ERROR:  # See `report_refusal`.
                session.exitstatus = self.ending.status(session, self._finish(session))

    def _finish(self, session: pytest.Session) -> Run | None:
        found_nothing = session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED
        never_began = self.ending.interruption and not self.ending.others_ran
        went_wrong = self._uncollected or found_nothing or never_began
        if not (self._writer or (went_wrong and _runs_tests(self.config))):
            return None
        writer = self._started()
        for report in self._uncollected:
            file = report.nodeid.partition("::")[0]
            self._add_error(report, f"collecting {file}", file, _command(self.config))
        self._update(writer)
        writer.run.about.notices += self.ending.notices()
        health = merge_health(self._health.values())
        return writer.finish(health, self.ending.why(session, writer.run))

    def _update(self, writer: RunWriter) -> None:
        run, option = writer.run, self.config.option
        if option.rig_update_goldens:
            is_whole = bool(self.plans) and all(it.has_every_snapshot for it in self.plans.values())
            updates.list_unused_goldens(self.config, run, has_every_snapshot=is_whole)
        if option.rig_update_expects:
            # Their tests have passed, so only these results keep the run from doing so.
            for left in updates.update_scenario_files(self.config, run):
                name = f"updating {left.file}:{left.line or 1}"
                result = Result(name, name, Verdict.RIG_ERROR, str(left.file), left.line)
                result.summary = f"a stale expect was left: {left.cause}"
                self._add_unplanned(result)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, None, None]:
        with _each_changed_build_once(terminalreporter.stats):
            yield  # Last, so that a long list of failures cannot push it off the screen.
        if self._writer:
            *lines, verdict = self._writer.summary_lines()
            terminalreporter.write_sep("=", "rig")
            for line in (*lines, *self._writer.closing_lines()):
                terminalreporter.write_line(line)
            colour = _COLOURS[self._writer.run.verdict]
            terminalreporter.write_line(verdict, bold=True, **{colour: True})

    @pytest.hookimpl(wrapper=True, trylast=True, specname="pytest_terminal_summary")
    def pytest_terminal_summary_in_brief(self) -> Generator[None, None, None]:
        """pytest's short summary comes next, and in CI it would repeat each failure whole."""
        yield
        for report, line in self._headlines:
            report.longrepr = line

    def _started(self) -> RunWriter:
        if self._writer is None:
            self._writer = RunWriter(self._reports_dir, self._about(), self._runs_kept)
        return self._writer

    def _about(self) -> About:
        plans = sorted(self.plans.items())
        return About(
            command=_command(self.config),
            source="; ".join(f"{host}: {it.source}" if host else it.source for host, it in plans),
            root=str(self.config.invocation_params.dir),
            seed=self.config.option.rig_seed,
            notices=list(dict.fromkeys(notice for _, plan in plans for notice in plan.notices)),
            planned=len(plans[0][1].tests) if plans else None,
        )


def report_refusal(config: pytest.Config, refusal: pytest.UsageError) -> None:
    """A run that was refused gets a report too, or an older one would pass for it."""
    if not _runs_tests(config):
        return
    with contextlib.suppress(pytest.UsageError):  # The reports folder may be what was refused.
        writer = config.stash[_KEY]._writer if _KEY in config.stash else None
        # So may rig_keep_reports, and then no run is removed.
        writer = writer or RunWriter(
            _reports_dir(config), About(command=_command(config)), keep=sys.maxsize
        )
        writer.finish(stopped="; ".join(map(str, refusal.args)))


@contextlib.contextmanager
def _each_changed_build_once(stats: dict[str, list[Any]]) -> Iterator[None]:
    """pytest lists every error in full. Its closing count comes later, and has them all."""
    errors = stats.get("error", [])
    every = errors.copy()
    firsts: dict[str, object] = {}
    for report in every:
        if hasattr(report, "changed_build"):
            firsts.setdefault(report.changed_build, report)
    errors[:] = [*firsts.values(), *(it for it in every if not hasattr(it, "changed_build"))]
    try:
        yield
    finally:
        errors[:] = every


def _is_rig_error(report: pytest.TestReport) -> bool:
    return report.failed and getattr(report, "rig_error", False)


def _runs_tests(config: pytest.Config) -> bool:
    listings = ("collectonly", "setupplan", "setuponly", "showfixtures", "show_fixtures_per_test")
    return not any(config.getoption(option, False) for option in listings)


def _command(config: pytest.Config) -> str:
    words = (without_passwords(str(word)) for word in config.invocation_params.args)
    return shell_line(["pytest", *words])


def _reports_dir(config: pytest.Config) -> Path:
    given = config.option.rig_reports or default_reports(config.rootpath, config.inipath)
    folder: Path = config.invocation_params.dir / given
    with as_usage_error():
        check_reports_dir(folder)
    return folder
