"""Puts a test's result on pytest's report of it, and makes the two agree."""

import linecache
import traceback
from dataclasses import dataclass
from pathlib import Path

import pytest

from rig.plugin.board_test import as_rig_problem, is_foreign
from rig.plugin.fixtures import BOARD_TEST
from rig.plugin.items import ScenarioItem, address_of, name_in_file
from rig.plugin.session import RigSession
from rig.report.junit import board_facts
from rig.report.plain import to_plain
from rig.report.text import format_failure
from rig.verdict import BadInput, Result, RigError, Verdict

MOST_TRACEBACK_FRAMES = 12
RERUN: str = "rerun"  # The outcome that pytest-rerunfailures gives every attempt but the last.
NO_BOARD_LEFT = "no usable board is left"


@dataclass
class Outcome:
    """What travels to the recorder, as the attribute `rig` of pytest's report."""

    result: Result
    bad_input: bool = False
    no_board_left: bool = False


def attach_result(
    item: pytest.Item, call: pytest.CallInfo[None], report: pytest.TestReport
) -> None:
    rig_session = RigSession.of(item.config)
    result, error = _judged(item, call.excinfo.value if call.excinfo else None)
    if error and result.verdict is not Verdict.SKIPPED:
        _locate(item, result, error)
    _heed_marks(result, report, strict=bool(item.config.option.rig_strict))
    result.again = rig_session.again(address_of(item), result.again)
    result.board = rig_session.board_label(result.board)
    no_board_left = result.verdict is Verdict.RIG_ERROR and rig_session.exhausted
    if no_board_left and not rig_session.briefing.get("other_hosts"):
        item.session.shouldfail = NO_BOARD_LEFT
    if result.findings.retries or result.findings.saves or result.verdict is Verdict.RIG_ERROR:
        rig_session.send_health()
    if _may_have_properties(item.config):
        # On the item, since JUnit takes its properties from the teardown's report.
        item.user_properties += [(key, to_plain(value)) for key, value in board_facts(result)]
    outcome = Outcome(result, isinstance(error, BadInput), no_board_left)
    report.rig = to_plain(outcome)  # type: ignore[attr-defined]
    show_on_report(result, report, item.path)


def show_on_report(result: Result, report: pytest.TestReport, path: Path | str) -> None:
    if result.verdict is Verdict.SKIPPED and not hasattr(report, "wasxfail"):
        report.outcome = "skipped"
        report.longrepr = (str(path), result.line or 1, f"Skipped: {to_plain(result.summary)}")
    elif result.verdict in (Verdict.FAILED, Verdict.RIG_ERROR):
        vars(report).pop("wasxfail", None)
        if report.outcome != RERUN:
            report.outcome = "failed"
        if result.verdict is Verdict.FAILED or report.when != "setup":
            report.when = "call"
        report.rig_error = result.verdict is Verdict.RIG_ERROR  # type: ignore[attr-defined]
        report.longrepr = format_failure(result)


def _may_have_properties(config: pytest.Config) -> bool:
    """JUnit's newer schema allows none on a test case."""
    return not config.getoption("xmlpath", None) or config.getini("junit_family") != "xunit2"


def _judged(item: pytest.Item, error: BaseException | None) -> tuple[Result, BaseException | None]:
    test = item.stash.get(BOARD_TEST, None)
    if test and (result := test.result or test.conclude(error)):
        return result, test.error
    # It never reached a board: a mark skipped it, or a fixture failed.
    problem = error and as_rig_problem(error)
    broke = problem is None or isinstance(problem, RigError | AssertionError)
    result = Result(
        item.nodeid,
        item.scenario.name if isinstance(item, ScenarioItem) else name_in_file(item),
        Verdict.RIG_ERROR if broke else Verdict.SKIPPED,
        RigSession.of(item.config).shown(item.path),
        (item.location[1] or 0) + 1,
        summary=str(problem),
    )
    return result, error


def _locate(item: pytest.Item, result: Result, error: BaseException) -> None:
    """A Python test's step is the line of its file that was running."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename) == item.path]
    if own and own[-1].lineno:
        result.line = own[-1].lineno
        result.step = linecache.getline(own[-1].filename, result.line).strip()
    if is_foreign(error):
        start = frames.index(own[0]) if own else 0
        shown = traceback.format_list(frames[start:][-MOST_TRACEBACK_FRAMES:])
        result.notes.append("Traceback:\n" + "".join(shown).rstrip())


def _heed_marks(result: Result, report: pytest.TestReport, *, strict: bool) -> None:
    """xfail excuses the firmware, never the rig."""
    if result.verdict is Verdict.FAILED and hasattr(report, "wasxfail"):
        result.verdict = Verdict.SKIPPED
        result.summary = f"expected to fail: {report.wasxfail or result.summary}"
    elif result.verdict is Verdict.PASSED and report.failed:
        result.verdict = Verdict.FAILED
        result.summary = str(report.longrepr).strip().splitlines()[-1]
    elif result.verdict is Verdict.SKIPPED and strict:
        result.verdict = Verdict.RIG_ERROR
        result.summary = f"skipped, which --rig-strict does not allow: {result.summary}"
