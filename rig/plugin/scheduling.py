"""Which worker gets a test: by board under `--rig-each`, and never a host with no board left."""

from collections.abc import Callable, Generator
from typing import Any

import pytest
from xdist.scheduler import LoadScopeScheduling

from rig.plugin.hosts import host_of
from rig.plugin.outcomes import NO_BOARD_LEFT
from rig.plugin.plan import PlannedTest
from rig.report.plain import to_plain
from rig.verdict import Retry


class ByBoard(LoadScopeScheduling):  # type: ignore[misc]
    def __init__(
        self, config: pytest.Config, log: Any, planned: Callable[[str], PlannedTest | None]
    ) -> None:
        super().__init__(config, log)
        self._planned = planned

    def _split_scope(self, nodeid: str) -> str:
        test = self._planned(nodeid)
        return test.board if test and test.board else nodeid

    def remove_node(self, node: Any) -> str | None:
        """The base class would run a test that killed its worker again, and again."""
        killer: str | None = None
        for unit in self.assigned_work[node].values():
            if killer := next((test for test, is_done in unit.items() if not is_done), None):
                unit[killer] = True
                break
        super().remove_node(node)
        return killer


_CAN_TAKE_TESTS_BACK = ("load", "worksteal")


class HostFailover:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._dead_hosts: set[str] = set()
        self._moved: dict[str, list[Any]] = {}  # By test: its retries so far.

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None, None, None]:
        if outcome := getattr(report, "rig", None):
            outcome["result"]["findings"]["retries"][:0] = self._moved.pop(report.nodeid, [])
            if outcome["no_board_left"]:
                self._retire(report, outcome["result"])
        return (yield)

    def _retire(self, report: pytest.TestReport, result: dict[str, Any]) -> None:
        host = host_of(report.node.gateway.spec)
        self._dead_hosts.add(host)
        session: Any = self._config.pluginmanager.get_plugin("dsession")
        nodes = session.sched.nodes
        healthy = [node for node in nodes if host_of(node.gateway.spec) not in self._dead_hosts]
        takers = [node for node in healthy if not node.shutting_down]
        if not takers or self._config.option.dist not in _CAN_TAKE_TESTS_BACK:
            if not healthy:
                session.shouldstop = NO_BOARD_LEFT
            return
        for node in set(nodes) - set(healthy):
            node.shutdown()
        retry = Retry(host or "this host", result["summary"], "moved to another host")
        self._moved[report.nodeid] = [*result["findings"]["retries"], to_plain(retry)]
        session.sched.mark_test_pending(report.nodeid)
        del report.rig
        report.outcome = "skipped"
        report.longrepr = (result["file"], result["line"] or 1, "Skipped: moved to another host")
