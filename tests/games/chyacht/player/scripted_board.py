"""A board that shows whatever a test scripts, with or without a camera."""

from unittest.mock import Mock

from rig.games.chyacht.build import build_on
from rig.games.chyacht.player.screen_checks import ScreenChecks
from rig.games.chyacht.rules import STOCK
from rig.games.chyacht.vision.look import built_in_look
from rig.player import PlayerSettings, Snapshots
from rig.verdict import Findings


class ScriptedBoard:
    """`screen(tick)` is the picture on show after so many ticks."""

    def __init__(self, screen, camera=None, rest_ticks=75):
        self.connection = Mock(screenshot=self._screenshot)
        self.tick = 0
        self.shot_at = []
        self._screen = screen
        self._camera = camera
        self._rest_ticks = rest_ticks

    def camera(self):
        return self._camera

    def wait(self, ticks):
        self.tick += ticks

    def rest_until(self, tick):
        if tick <= self._rest_ticks:
            self.tick = tick
        return tick <= self._rest_ticks

    def _screenshot(self):
        self.shot_at.append(self.tick)
        return self._screen(self.tick)


def checks_of(board, goldens=None, **settings):
    findings = Findings()
    build = build_on(board.connection, STOCK)
    build.look = built_in_look("virtual")
    snapshots = Snapshots(board, PlayerSettings(goldens, **settings), findings)
    return ScreenChecks(snapshots, build), findings
