"""The rig's part in xdist's controller. It stays idle, and cheap, until a worker uses the rig."""

import contextlib
import functools
import queue
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

import pytest

from rig.plugin.detection import expects_rig
from rig.plugin.hosts import detach_paths, host_of, is_lost_host
from rig.plugin.session import say

if TYPE_CHECKING:
    from rig.plugin.recorder import Recorder


class Controller:
    def __init__(
        self,
        config: pytest.Config,
        specs: list[Any],
        recorder: Callable[[pytest.Config], "Recorder"],
    ) -> None:
        self.config = config
        self._recorder = functools.partial(recorder, config)
        self._hosts = {host_of(spec) for spec in specs}
        self._inbox: queue.SimpleQueue[tuple[Any, str, Any]] = queue.SimpleQueue()
        self._leaders: dict[str, Any] = {}  # By host: the worker that prepares its shelf.
        self._prepared: set[str] = set()
        self._boards: dict[Any, dict[str, Any]] = {}  # By worker: the board that it leased last.
        self._testing = False
        self._uses_rig = expects_rig(config)
        self._briefing: dict[str, Any] = {"other_hosts": len(self._hosts) > 1}
        if self._uses_rig:
            self._arrange(specs)

    def _arrange(self, specs: list[Any]) -> None:
        option = self.config.option
        if option.rig_each and len(self._hosts) > 1:
            raise pytest.UsageError("--rig-each takes one shelf: run it on each host in turn")
        copies_files = option.rsyncdir or self.config.getini("rsyncdirs")
        if any(not spec.popen or spec.chdir for spec in specs) and not copies_files:
            self._briefing["paths"] = detach_paths(self.config)
        if len(self._hosts) > 1:
            from rig.plugin.scheduling import HostFailover

            self.config.pluginmanager.register(HostFailover(self.config))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        self._session = session

    @pytest.hookimpl(tryfirst=True)
    def pytest_xdist_make_scheduler(self, log: Any) -> Any:
        if not (self.config.option.rig_each and self.config.option.dist == "load"):
            return None
        from rig.plugin.scheduling import ByBoard

        return ByBoard(self.config, log, self._recorder().planned)

    def pytest_configure_node(self, node: Any) -> None:
        host = host_of(node.gateway.spec)
        leads = host not in self._prepared and self._leaders.setdefault(host, node) is node
        channel = node.gateway.newchannel()
        channel.setcallback(lambda message: self._hear(node, *message))
        node.workerinput["rig"] = self._briefing | {
            "channel": channel,
            "host": host,
            "leads": leads,
        }
        if leads and host and self.config.option.rig_firmware is not None:
            from rig.plugin.plan import chosen_image

            node.workerinput["rig"]["image"] = vars(chosen_image(self.config))

    def _hear(self, node: Any, topic: str, message: Any) -> None:
        """Runs on execnet's thread, while the main one waits for a worker's next event."""
        if topic == "say":
            host = host_of(node.gateway.spec)
            say(self.config, f"{host}: {message}" if host else message)
        else:
            self._inbox.put((node, topic, message))

    def _read_inbox(self) -> None:
        with contextlib.suppress(queue.Empty):
            while True:
                node, topic, message = self._inbox.get_nowait()
                self._uses_rig = True
                if topic == "board":
                    self._boards[node] = message
                elif topic == "plan":
                    self._prepared.add(host_of(node.gateway.spec))
                    self._recorder().receive(host_of(node.gateway.spec), topic, message)
                else:
                    self._recorder().receive(node.gateway.id, topic, message)

    def pytest_xdist_node_collection_finished(self) -> None:
        self._read_inbox()
        if not self._uses_rig:
            return
        errors = self._session.testsfailed
        # A worker that replaces a dead one collects too, and then the count is of failed tests.
        if errors and not self._testing and not self.config.option.continue_on_collection_errors:
            raise self._session.Interrupted(f"{errors} error{'s' * (errors > 1)} during collection")
        if self._prepared == self._hosts:
            self._recorder().stop_if_refused(self._session)

    def pytest_testnodedown(self, node: Any) -> None:
        self._read_inbox()
        # If it died while flashing, its replacement must flash again.
        self._leaders = {host: it for host, it in self._leaders.items() if it is not node}

    @pytest.hookimpl(trylast=True)
    def pytest_handlecrashitem(self, report: pytest.TestReport) -> None:
        if self._prepared:
            from rig.verdict import Verdict

            cause = f"its worker, {report.node.gateway.id}, died while running it"
            board = self._boards.get(report.node, {})
            self._recorder().stand_in(report, Verdict.RIG_ERROR, summary=cause, **board)

    @pytest.hookimpl(tryfirst=True)
    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if self._uses_rig and self._hosts != {""} and is_lost_host(excinfo.value):
            from rig.verdict import ExitStatus

            cause = f"a host cannot be reached ({excinfo.value})"
            self._recorder().ending.interruption = cause
            pytest.exit(f"rig error: {cause}", returncode=ExitStatus.RIG_ERROR)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_logreport(self) -> Generator[None, None, None]:
        self._testing = True
        self._read_inbox()
        return (yield)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        self._read_inbox()
