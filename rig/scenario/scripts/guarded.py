"""A script's hold on a board. Whatever may write flash asks the board's permission first."""

import re
import time
from collections.abc import Callable

from rig.games.chyacht import wire
from rig.player.board import PlayerBoard
from rig.player.known_state import reach_known_state
from rig.protocol import Button, commands
from rig.protocol.errors import Refused
from rig.rules import FirmwareConfig
from rig.rules.game import ROUNDS
from rig.scenario.scripts.menu_watch import MenuWatch

TICKS_A_SECOND = 60
# Far less than the house needs for a turn, and a whole number of drawn frames.
_AUTOPLAY_STRIDE_TICKS = 48
_FREE_POLL_S = 0.25


class GuardedBoard:
    def __init__(self, board: PlayerBoard, config: FirmwareConfig) -> None:
        self.connection = board.connection
        self.has_run_free = False  # From then on, its pictures depend on the clock.
        self._before_save: Callable[[], None] = board.before_save
        self._config = config
        self._menus = MenuWatch(config.timings)
        self._buttons = 0
        self._autoplay = False
        self._ending_counted = False

    def imitate_fresh_boot(self) -> None:
        """Scripts are written for a simulator that has just started, and a board has a past."""
        if not reach_known_state(self.connection, config=self._config).is_full_build:
            self._before_save = lambda: None
        send = self.connection.send
        send(commands.buttons(Button.DOWN), commands.ticks(1))  # From CONTINUE to the mode.
        send(commands.buttons(0), commands.ticks(1))
        send(wire.seed(1), wire.purse(self._config.starting_purse), wire.jump("T"))
        send(commands.ticks(1))

    def set_buttons(self, buttons: int) -> None:
        self.connection.send(commands.buttons(buttons))
        self._buttons = buttons

    def run(self, ticks: int) -> None:
        stride = _AUTOPLAY_STRIDE_TICKS if self._autoplay else commands.MAX_TICKS
        for done in range(0, ticks, stride):
            count = min(stride, ticks - done)
            self._guard(count)
            self.connection.tick(count)

    def run_free(self, seconds: float, every_s: float, action: Callable[[], None]) -> None:
        """Leave lockstep for a while, calling `action` at the start and then every so often."""
        self._guard(round(seconds * TICKS_A_SECOND) + 1)
        self.has_run_free = True
        self.connection.send(commands.lockstep(False))
        started, actions = time.monotonic(), 0
        while (elapsed := time.monotonic() - started) < seconds:
            if elapsed >= actions * every_s:
                action()
                actions += 1
            self._guard_ending()
            wake = started + min(actions * every_s, seconds)
            time.sleep(min(max(wake - time.monotonic(), 0), _FREE_POLL_S))
        self.connection.send(commands.lockstep(True))

    def say(self, text: str) -> list[str]:
        command = commands.raw(text)
        heard = command.letter + text.partition(command.letter or text)[2]
        if command.letter in ("N", "L"):
            self._guard(command.number or 1)
        if command.letter == "N" and self._autoplay:
            self.run(command.number)
            return []
        if command.letter == "G":
            self._guard_ending(on_any_screen=True)
        replies = self.connection.raw(text)
        if "ERR" in replies:
            raise Refused(text)
        self._note(heard)
        return replies

    def _note(self, line: str) -> None:
        self._menus.note_line(line)
        self.has_run_free |= line.startswith("L") and not re.match("L[ ,]*0*[1-9]", line)
        if mask := re.match("K[ ,]*([0-9a-fA-F]*)", line):
            self._buttons = int(mask[1] or "0", 16) & 0xFF
        elif line.startswith(("A", "V")):
            self._autoplay = bool(re.match("A[ ,]*0*[1-9]", line))

    def _guard(self, ticks: int) -> None:
        if self._menus.may_save(self._buttons, ticks):
            self._before_save()
        self._guard_ending()

    def _guard_ending(self, *, on_any_screen: bool = False) -> None:
        """A game's last score saves. It is counted once, as the last round begins."""
        if not (on_any_screen or self._menus.may_be_playing):
            return
        state = self.connection.state()
        if state.round >= ROUNDS - 1:
            self._menus.note_last_round()
        in_last_round = state.round == ROUNDS - 1
        if in_last_round and not self._ending_counted:
            self._before_save()
        self._ending_counted = in_last_round
