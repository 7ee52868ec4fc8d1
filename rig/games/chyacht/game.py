"""CHYacht, as the core sees it. Its larger parts load only when they are used."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, cast

from rig.game import Game, Round, ScriptGuard, verb
from rig.games.chyacht import GAME_ID, known_state, save_hook
from rig.games.chyacht.build import build_on
from rig.games.chyacht.flash_guard import FlashGuard
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.project import project_config
from rig.games.chyacht.rules import FirmwareConfig
from rig.games.chyacht.script_guard import count_saves_ahead
from rig.games.chyacht.wire import Cam, YachtHooks
from rig.player import PlayerSettings
from rig.protocol import Connection, Screenshot
from rig.protocol.bootloader import Pages
from rig.verdict import Findings, FirmwareFailure, RigError, RigProblem

if TYPE_CHECKING:
    from rig.camera.pictures import Picture
    from rig.scenario.scenario import WrittenScenario
    from rig.scenario.script import Script
    from rig.scenario.script_runner import ScriptRunner
    from rig.scenario.steps import Step
    from rig.shelf.board import Board
    from rig.shelf.shelf import Lease, Shelf

_IDLE_STRIDE_TICKS = 4
_IDLE_PATIENCE_TICKS = 8000


class CHYacht(Game):
    id = GAME_ID
    has_known_state = True
    has_replay = True
    full_build_flag = "-DCHYD_FULL"
    state_query = "H"
    opening_lines = ("R 1", "J T")
    reseeding_lines: ClassVar[Mapping[str, str]] = {"V": "R 1"}

    def __init__(self, config_file: Path | None = None, root: Path | None = None) -> None:
        self.config = project_config(config_file, root)

    @verb
    def idle(self, script: "ScriptRunner", w: int = 0) -> None:
        for _ in range(_IDLE_PATIENCE_TICKS // _IDLE_STRIDE_TICKS):
            state = script.connection.state()
            if not state.busy and state.cam is Cam.OFF:
                break
            script.wait(_IDLE_STRIDE_TICKS)
        script.wait(w)

    def hooks(self) -> YachtHooks:
        return YachtHooks(self.config.timings.leave_game_hold)

    def check_alive(self, connection: Connection) -> None:
        connection.state()

    def reach_known_state(self, connection: Connection) -> None:
        known_state.reach_known_state(connection, config=self.config)

    def restore(self, connection: Connection) -> None:
        known_state.restore(connection, self.config)

    def is_full_build(self, connection: Connection) -> bool:
        return known_state.probe_full_build(connection, self.config)

    def may_be_in_play(self, connection: Connection) -> bool:
        return known_state.may_be_in_play(connection, self.config)

    def calibration_screens(self, connection: Connection) -> Iterator["Picture"]:
        return known_state.show_screens(connection, self.config)

    def last_screen(self, connection: Connection) -> Screenshot:
        return known_state.screenshot_after_fade(connection, self.config)

    def player(
        self, board: "Board", settings: PlayerSettings, findings: Findings | None = None
    ) -> Player:
        return Player(board, settings, findings, self.config)

    def script_guard(self, player: Player) -> ScriptGuard:
        return FlashGuard(player)

    def random_rounds(self, random: Random) -> Iterator[Round]:
        from rig.games.chyacht.random_play import random_rounds

        return random_rounds(random, self.config)

    def count_saves(self, script: "Script") -> int:
        return count_saves_ahead(script, self.config)

    def read_pages(self, connection: Connection) -> Pages | None:
        return save_hook.read_pages(connection) if self.config.save_hook else None

    def write_page(self, connection: Connection, page: int, data: bytes) -> None:
        save_hook.write_page(connection, page, data)

    def look_into(self, board: "Board", failure: FirmwareFailure) -> RigProblem:
        return build_on(board.connection, self.config).look_into(board, failure)

    def find_worn_flash(self, shelf: "Shelf", suspect: "Lease") -> RigError | None:
        from rig.games.chyacht.worn_flash import WornFlashTrial

        return WornFlashTrial(shelf, self.config).find_worn_chip(suspect)

    @staticmethod
    def steps() -> "Mapping[str, type[Step]]":
        from rig.games.chyacht.steps.scenario import STEPS

        return STEPS

    @staticmethod
    def scenario_model() -> "type[WrittenScenario]":
        from rig.games.chyacht.steps.scenario import YachtScenario

        return YachtScenario

    @staticmethod
    def config_schema() -> dict[str, Any]:
        from rig.games.chyacht.config_file import FirmwareFile

        return FirmwareFile.model_json_schema()


GAME = CHYacht


def config_of(shelf: "Shelf") -> FirmwareConfig:
    return cast(CHYacht, shelf.games[GAME_ID]).config
