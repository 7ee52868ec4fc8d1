"""What the tests of one process share: the shelf, the settings and the line to the recorder."""

import contextlib
import os
import shlex
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from rig.game import Games
from rig.player import PlayerSettings
from rig.plugin.fixtures import BOARD_TEST, HANDLES
from rig.report.commands import shell_line
from rig.report.plain import to_plain
from rig.shelf.config import ShelfRequest, new_run_id
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import BadInput, RigError

if TYPE_CHECKING:
    from rig.shelf.board import Board


def say(config: pytest.Config, text: str) -> None:
    from rig.report.text import printable

    if reporter := config.pluginmanager.get_plugin("terminalreporter"):
        reporter.write_line(f"rig: {printable(text)}")
        reporter.flush()


def goldens_folder(config: pytest.Config) -> Path:
    return config.rootpath / "fixtures" / "goldens"


_KEY: "pytest.StashKey[RigSession]" = pytest.StashKey()
_REPEATED_OPTIONS = (
    *("--rig-fault", "--rig-seed", "--rig-goldens", "--rig-config", "--rig-strict"),
    *("--rig-over-budget", "--config-file", "--rootdir", "--timeout"),
)


@contextlib.contextmanager
def as_usage_error() -> Iterator[None]:
    try:
        yield
    except BadInput as problem:
        raise pytest.UsageError(str(problem)) from None


class RigSession:
    @classmethod
    def of(cls, config: pytest.Config) -> "RigSession":
        if _KEY not in config.stash:
            config.stash[_KEY] = cls(config)
            config.pluginmanager.register(config.stash[_KEY])
        return config.stash[_KEY]

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.briefing: dict[str, Any] = getattr(config, "workerinput", {}).get("rig", {})
        self.run_id: str = getattr(config, "workerinput", {}).get("testrunuid") or new_run_id()
        self._shelf: Shelf | RigError | None = None
        self._settings: dict[tuple[str, str], PlayerSettings] = {}
        self._board = ""
        self._cleanup = contextlib.ExitStack()
        config.add_cleanup(self._cleanup.close)

    @property
    def shelf(self) -> Shelf:
        """Raises RigError if there is none to be had, as with `usb` and nothing attached."""
        if self._shelf is None:
            try:
                with as_usage_error():
                    self._shelf = self._cleanup.enter_context(open_shelf(self._request()))
            except RigError as error:
                self._shelf = error
        if isinstance(self._shelf, RigError):
            raise self._shelf
        return self._shelf

    @property
    def exhausted(self) -> bool:
        return self._shelf.exhausted if isinstance(self._shelf, Shelf) else self._shelf is not None

    @cached_property
    def games(self) -> Games:
        try:
            return self.shelf.games
        except RigError:  # No test will run, but the files are still read.
            with as_usage_error():
                return Games(self.config.rootpath)

    def settings_for(self, board: "Board") -> PlayerSettings:
        from rig.camera.goldens import Goldens

        self._note_board(board)
        option, game = self.config.option, board.game
        set_name = option.rig_goldens or ("virtual" if board.virtual else "firmware")
        if (set_name, game.id) not in self._settings:
            goldens = Goldens(
                goldens_folder(self.config),
                set_name,
                update=bool(option.rig_update_goldens),
                game_id="" if game is self.games.built_in else game.id,
            )
            self._settings[set_name, game.id] = PlayerSettings(
                goldens, option.rig_seed, update_expects=bool(option.rig_update_expects)
            )
        return self._settings[set_name, game.id]

    def workers(self) -> int | None:
        try:
            return self.shelf.workers
        except RigError:
            return 1

    def each_board(self) -> list[str]:
        try:
            return [entry.name for entry in self.shelf.entries]
        except RigError:
            return ["no board"]

    def board_label(self, name: str) -> str:
        host = self.briefing.get("host")
        return f"{name}@{host}" if name and host else name

    def shown(self, path: Path) -> str:
        """A path as the user would type it here."""
        here = self.config.invocation_params.dir
        if not path.is_relative_to(here) and not path.is_relative_to(self.config.rootpath):
            return path.as_posix()
        try:
            return Path(os.path.relpath(path, here)).as_posix()
        except ValueError:  # It is on another drive.
            return path.as_posix()

    def again(self, test: str, board_options: str) -> str:
        """The command that repeats one test. With no board's options, it takes the run's."""
        options = self._given(*_REPEATED_OPTIONS)
        if self.config.option.rig_each or not board_options:
            options += self._given("--rig-board", "--rig-shelf", "--rig-allow-flash", "--rig-each")
        else:
            options = shlex.split(board_options) + options
        return shell_line(["pytest", test, *options])

    def send(self, topic: str, message: object) -> None:
        if "channel" in self.briefing:
            with contextlib.suppress(OSError):  # The controller has gone, after Ctrl-C.
                self.briefing["channel"].send((topic, to_plain(message)))
        elif not hasattr(self.config, "workerinput"):
            self.config.hook.pytest_rig_message(
                config=self.config, topic=topic, message=to_plain(message)
            )

    def _note_board(self, board: "Board") -> None:
        """If this process is killed, its test's result can then still name the board."""
        if board.name != self._board:
            self._board = board.name
            self.send("board", {"board": self.board_label(board.name), "virtual": board.virtual})

    def send_health(self) -> None:
        if isinstance(self._shelf, Shelf):
            health = to_plain(self._shelf.health())
            for row in (row for rows in health.values() for row in rows):
                row["board"] = self.board_label(row["board"])
            self.send("health", health)

    def pytest_fixture_setup(self, fixturedef: Any, request: pytest.FixtureRequest) -> None:
        if BOARD_TEST in request.node.stash and not set(HANDLES).isdisjoint(fixturedef.argnames):
            request.node.stash[BOARD_TEST].repeatable = False

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        self.send_health()
        self._cleanup.close()

    def _given(self, *flags: str) -> list[str]:
        given = []
        for flag in flags:
            value = self.config.getoption(flag, None)
            if value is True:
                given.append(flag)
            elif value is not None:
                for each in value if isinstance(value, list) else [value]:
                    given += [flag, str(each)]
        return given

    def _request(self) -> ShelfRequest:
        option = self.config.option
        return ShelfRequest(
            boards=tuple(option.rig_board or ()),
            shelf_file=option.rig_shelf,
            root=str(self.config.rootpath),
            allow_flash=bool(option.rig_allow_flash),
            over_budget=bool(option.rig_over_budget),
            faults=tuple(option.rig_fault or ()),
            strict=bool(option.rig_strict),
            config_file=option.rig_config,
            run_id=self.run_id,
        )
