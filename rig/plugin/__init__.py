"""The pytest plugin. It imports the rest of the rig only once a run turns out to use it."""

from collections.abc import Generator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from rig.plugin import detection, timeouts
from rig.plugin.fixtures import (
    BOARD_TEST,
    DESELECTED,
    FIXTURE,
    NEEDS_MARKER,
    SOAK_MARKER,
    board,
    camera,
    leave_out_soaks,
    player,
    rig_attempt,
    uses_rig,
)
from rig.plugin.options import add_options, restart_if_misrooted

if TYPE_CHECKING:
    from rig.plugin.recorder import Recorder
    from rig.plugin.session import RigSession

__all__ = ["board", "camera", "player", "rig_attempt"]


def _rig_session(config: pytest.Config) -> "RigSession":
    from rig.plugin.session import RigSession

    return RigSession.of(config)


def _recorder(config: pytest.Config) -> "Recorder":
    from rig.plugin.recorder import Recorder

    return Recorder.of(config)


class RigHooks:
    @staticmethod
    @pytest.hookspec
    def pytest_rig_message(config: pytest.Config, topic: str, message: object) -> None:
        """News for the report, from a run that has no workers."""


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(RigHooks)


def pytest_rig_message(config: pytest.Config, topic: str, message: object) -> None:
    _recorder(config).receive("", topic, message)


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> int | None:
    return restart_if_misrooted(config)


@pytest.hookimpl(wrapper=True, specname="pytest_cmdline_main")
def pytest_cmdline_refused(config: pytest.Config) -> Generator[None, object, object]:
    try:
        return (yield)
    except pytest.UsageError as refusal:
        ours = detection.is_configured(config) or detection.expects_rig(config)
        if (ours or config.pluginmanager.has_plugin("rig-recorder")) and not hasattr(
            config, "workerinput"
        ):
            from rig.plugin.recorder import report_refusal

            report_refusal(config, refusal)
        raise


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(timeouts)
    config.addinivalue_line("markers", NEEDS_MARKER)
    if detection.is_configured(config):
        detection.check_folders(config)
        config.addinivalue_line("markers", SOAK_MARKER)
    if detection.expects_rig(config) and not hasattr(config, "workerinput"):
        _recorder(config).announce_boards()


@pytest.hookimpl(optionalhook=True, tryfirst=True)
def pytest_xdist_auto_num_workers(config: pytest.Config) -> int | None:
    return _rig_session(config).workers() if detection.expects_rig(config) else None


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config: pytest.Config, specs: list[Any]) -> None:
    from rig.plugin.controller import Controller

    config.pluginmanager.register(Controller(config, specs, _recorder))


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    briefing = getattr(session.config, "workerinput", {}).get("rig", {})
    if briefing.get("paths"):
        session.config.args = briefing["paths"]


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collectors = yield
    is_named = parent.session.isinitpath(file_path)
    if not detection.is_ours(file_path, parent.config, is_named, is_wanted=bool(collectors)):
        return collectors
    from rig.plugin.items import ScenarioFile

    return [ScenarioFile.from_parent(parent, path=file_path)]


@pytest.hookimpl(trylast=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if metafunc.config.getoption("rig_each") and FIXTURE in metafunc.fixturenames:
        boards = _rig_session(metafunc.config).each_board()
        metafunc.parametrize(FIXTURE, boards, indirect=True)


def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    leave_out_soaks(session, items)


def pytest_deselected(items: Sequence[pytest.Item]) -> None:
    if items and items[0].config.option.rig_update_goldens:
        items[0].config.stash.setdefault(DESELECTED, []).extend(items)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    # No test is handed out until every worker has collected, so boards can be flashed here.
    if hasattr(session.config, "workerinput"):
        _prepare(session)


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop(session: pytest.Session) -> Generator[None, object, object]:
    if not hasattr(session.config, "workerinput") and _prepare(session):
        _recorder(session.config).stop_if_refused(session)
    return (yield)


def _prepare(session: pytest.Session) -> bool:
    if tests := [item for item in session.items if uses_rig(item)]:
        from rig.plugin.plan import prepare

        prepare(session, tests)
    return bool(tests)


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    error = None
    if BOARD_TEST in item.stash:
        item.stash[BOARD_TEST].body_starts()
    try:
        yield
    except BaseException as raised:
        if BOARD_TEST not in item.stash:
            raise
        error = raised
    if BOARD_TEST in item.stash:
        item.stash[BOARD_TEST].body_ended(error)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if BOARD_TEST in item.stash and item.stash[BOARD_TEST].in_body:
        if call.excinfo:
            item.stash[BOARD_TEST].subtest_ended(call.excinfo.value, report)
        return report
    conclusive = call.when == "call" or (call.when == "setup" and not report.passed)
    if conclusive and (BOARD_TEST in item.stash or uses_rig(item)):
        from rig.plugin.outcomes import attach_result

        attach_result(item, call, report)
    return report
