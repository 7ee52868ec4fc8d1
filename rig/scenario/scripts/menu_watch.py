"""Which of a script's presses may make a menu save.

The state line does not say which screen is up, and a script may press at any moment. So this
keeps every screen that the game could be on, and errs toward a save.
"""

from enum import Enum, auto

from rig.protocol import Button
from rig.rules import Timings
from rig.rules.controls.menus import PauseItem


class Screen(Enum):
    TITLE = auto()
    PLAY = auto()
    OPTIONS = auto()
    STATS = auto()
    RESULT = auto()
    BROKE = auto()


Place = Screen | PauseItem

_JUMPS = {
    "T": Screen.TITLE,
    "O": Screen.OPTIONS,
    "S": Screen.STATS,
    "E": Screen.RESULT,
    "L": Screen.BROKE,
} | dict.fromkeys("PC234", Screen.PLAY)
_PICK = Button.A | Button.START
_UP_OR_DOWN = Button.UP | Button.DOWN
_FADE_MARGIN = 2  # In case the firmware's fade has been lengthened.


class MenuWatch:
    """It starts on the title, with the cursor on the mode and the options' on their first row."""

    def __init__(self, timings: Timings) -> None:
        self._timings = timings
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
        if isinstance(place, PauseItem):
            return bool(pressed & Button.A) and _moved(place, pressed) is PauseItem.SAVE_AND_QUIT
        return place is Screen.BROKE and bool(pressed & _PICK)

    def _leads_to(self, place: Place, pressed: int) -> set[Place]:
        if isinstance(place, PauseItem):
            return {_from_pause_menu(_moved(place, pressed), pressed)}
        if place is Screen.TITLE and pressed & _PICK:
            menus = {Screen.OPTIONS, Screen.STATS} if place in self._cursor_moved else set()
            return {Screen.PLAY, *menus}
        if place is Screen.PLAY and pressed & Button.START:
            return {place, PauseItem.RESUME}  # It does not pause a throw or a show.
        if place is Screen.OPTIONS and self._saves(place, pressed):
            return {Screen.TITLE, Screen.PLAY, *([] if pressed & Button.B else [place])}
        if place is Screen.STATS and pressed & (Button.A | Button.B):
            return {Screen.TITLE, place}
        if place in (Screen.RESULT, Screen.BROKE) and pressed & _PICK:
            return {place, Screen.TITLE, Screen.BROKE}
        return {place}


def _moved(item: PauseItem, pressed: int) -> PauseItem:
    step = -1 if pressed & Button.UP else 1 if pressed & Button.DOWN else 0
    return PauseItem((item + step) % len(PauseItem))


def _from_pause_menu(item: PauseItem, pressed: int) -> Place:
    if pressed & Button.A and item is not PauseItem.SOUND:
        leads_to = {PauseItem.OPTIONS: Screen.OPTIONS, PauseItem.SAVE_AND_QUIT: Screen.TITLE}
        return leads_to.get(item, Screen.PLAY)
    return Screen.PLAY if pressed & (Button.START | Button.B) else item
