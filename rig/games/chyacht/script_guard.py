"""Which of a script's lines may write flash, so that each asks permission and is counted.

The state line does not say which screen is up, and a script may press at any moment. So this
keeps every screen that the game could be on, and errs toward a save.
"""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from rig.game import ScriptGuard
from rig.games.chyacht import wire
from rig.games.chyacht.known_state import reach_known_state, tap
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.rules import FirmwareConfig
from rig.games.chyacht.rules.controls import (
    JUMP_MODES,
    JUMP_SCREENS,
    PauseItem,
    Screen,
)
from rig.games.chyacht.rules.game_state import ROUNDS
from rig.protocol import commands
from rig.protocol.commands import Button

if TYPE_CHECKING:
    from rig.scenario.script import Script


Place = Screen | int  # A number is a row of the pause menu.

_JUMPS = JUMP_SCREENS | dict.fromkeys(JUMP_MODES, Screen.PLAY)
_PICK = Button.A | Button.START
_UP_OR_DOWN = Button.UP | Button.DOWN
_FADE_MARGIN = 2  # In case the firmware's fade has been lengthened.


class MenuWatch:
    """It starts on the title, with the cursor on the mode and the options' on their first row."""

    def __init__(self, config: FirmwareConfig) -> None:
        self._timings = config.timings
        self._menus = config.menus
        self._places: set[Place] = {Screen.TITLE}
        self._cursor_moved: set[Place] = set()
        self._fade_left = 0
        self._down = 0
        self._select_ticks = 0

    @property
    def may_be_playing(self) -> bool:
        return Screen.PLAY in self._places

    def note_last_round(self) -> None:
        self._places.add(Screen.RESULT)

    def note_line(self, text: str) -> None:
        """A raw line that the board has accepted."""
        screen = _JUMPS.get(text[1:].strip()[:1]) if text.startswith("J") else None
        if screen:
            self._places, self._fade_left = {screen}, 0
        elif text.startswith("V"):  # A fade under way still ends on its screen.
            self._places = {Screen.TITLE} | (self._places if self._fade_left else set())

    def may_save(self, buttons: int, ticks: int) -> bool:
        """Follow some ticks with these buttons down, and say whether they may write flash."""
        pressed, self._down = buttons & ~self._down, buttons
        saves = self._clears_statistics(buttons, ticks, pressed)
        if pressed:
            before = self._places
            if pressed & _UP_OR_DOWN:
                self._cursor_moved |= before
            saves |= any(self._saves(place, pressed) for place in before)
            after = {new for place in before for new in self._leads_to(place, pressed)}
            self._places = after | before if self._fade_left else after
            if any(isinstance(place, Screen) for place in after - before):
                self._fade_left = _FADE_MARGIN * self._timings.fade
        if buttons & _UP_OR_DOWN and ticks >= self._timings.repeat_start:
            self._cursor_moved |= self._places
        self._fade_left = max(0, self._fade_left - ticks)
        return saves

    def _clears_statistics(self, buttons: int, ticks: int, pressed: int) -> bool:
        before = self._select_ticks
        self._select_ticks = before + ticks if buttons & Button.SELECT else 0
        reachable = {Screen.STATS, Screen.TITLE} if pressed & _PICK else {Screen.STATS}
        held_long_enough = before < self._timings.clear_stats_hold <= self._select_ticks
        if held_long_enough and not reachable & self._places:
            self._select_ticks = before  # The screen may yet come up under the held button.
            return False
        return held_long_enough

    def _saves(self, place: Place, pressed: int) -> bool:
        if place is Screen.OPTIONS:
            return bool(pressed & Button.B or (pressed & Button.A and place in self._cursor_moved))
        if isinstance(place, int):
            item = self._menus.pause[self._moved(place, pressed)]
            return bool(pressed & Button.A) and item == PauseItem.SAVE_AND_QUIT
        return place is Screen.BROKE and bool(pressed & _PICK)

    def _leads_to(self, place: Place, pressed: int) -> set[Place]:
        if isinstance(place, int):
            return self._from_pause_menu(self._moved(place, pressed), pressed)
        if place is Screen.TITLE and pressed & _PICK:
            menus = {Screen.OPTIONS, Screen.STATS} if place in self._cursor_moved else set()
            return {Screen.PLAY, *menus}
        if place is Screen.PLAY and pressed & Button.START:
            return {place, 0}  # It does not pause a throw or a show.
        if place is Screen.OPTIONS and self._saves(place, pressed):
            return {Screen.TITLE, Screen.PLAY, *([] if pressed & Button.B else [place])}
        if place is Screen.STATS and pressed & (Button.A | Button.B):
            return {Screen.TITLE, place}
        if place in (Screen.RESULT, Screen.BROKE) and pressed & _PICK:
            return {place, Screen.TITLE, Screen.BROKE}
        return {place}

    def _moved(self, row: int, pressed: int) -> int:
        step = -1 if pressed & Button.UP else 1 if pressed & Button.DOWN else 0
        return self._menus.moved("pause", row, step, len(self._menus.pause))

    def _from_pause_menu(self, row: int, pressed: int) -> set[Place]:
        item = self._menus.pause[row]
        if pressed & Button.A and item != PauseItem.SOUND:
            leads_to = {"options": Screen.OPTIONS, "save_and_quit": Screen.TITLE}
            anywhere: set[Place] = {*Screen, row}  # After a row of the author's own.
            return {leads_to.get(item, Screen.PLAY)} if item in tuple(PauseItem) else anywhere
        return {Screen.PLAY if pressed & (Button.START | Button.B) else row}


def count_saves_ahead(script: "Script", config: FirmwareConfig) -> int:
    """Those of the menus. Only the board can say when a game is about to end."""
    menus = MenuWatch(config)
    saves = buttons = 0
    for verb, arguments, _, _ in script.lines:
        if verb == "tap":
            saves += menus.may_save(arguments[0], (*arguments, 3)[1]) + menus.may_save(0, 1)
            buttons = 0
        elif verb in ("hold", "release"):
            buttons = sum(arguments)
        elif verb in ("wait", "step", "idle"):
            saves += menus.may_save(buttons, sum(arguments))
        elif verb == "say":
            menus.note_line(arguments[0])
    return saves


# Far less than the house needs for a turn, and a whole number of drawn frames.
_AUTOPLAY_STRIDE_TICKS = 48


class YachtScriptGuard(ScriptGuard):
    def __init__(self, player: Player) -> None:
        self.connection = player.board.connection
        self._before_save: Callable[[], None] = player.board.before_save
        self._config = player.config
        self._menus = MenuWatch(player.config)
        self._ending_counted = False

    def start(self, *, keep_fresh_boot: bool) -> None:
        """Scripts are written for a simulator that has just started, and a board has a past."""
        if keep_fresh_boot:
            return
        if not reach_known_state(self.connection, config=self._config).is_full_build:
            self._before_save = lambda: None
        send = self.connection.send
        tap(self.connection, Button.DOWN, times=self._config.menus.title.index("new_game"))
        send(wire.seed(1), wire.purse(self._config.starting_purse), wire.jump("T"))
        send(commands.ticks(1))

    def before_ticks(self, buttons: int, ticks: int) -> None:
        if ticks and self._menus.may_save(buttons, ticks):
            self._before_save()
        self._guard_ending()

    def before_line(self, line: str) -> None:
        if line.startswith("G"):
            self._guard_ending(on_any_screen=True)

    def after_line(self, line: str) -> None:
        self._menus.note_line(line)
        if line.startswith(("A", "V")):
            is_autoplay = re.match("A[ ,]*0*[1-9]", line)
            self.stride_ticks = _AUTOPLAY_STRIDE_TICKS if is_autoplay else commands.MAX_TICKS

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
