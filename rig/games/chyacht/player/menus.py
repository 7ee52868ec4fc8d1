"""Moves in the title, pause and options menus, and looks at screens that the state hides."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from rig.games.chyacht.player.driver import Driver
from rig.games.chyacht.player.pacer import Pacer
from rig.games.chyacht.player.screen_checks import OptionsOnShow, ScreenChecks, is_fading
from rig.games.chyacht.rules import Felt, IllegalMove, Options, Speed, Stats
from rig.games.chyacht.rules.controls import (
    DOWN,
    NO_FOCUS,
    ON_CARD,
    ON_DICE,
    RIGHT,
    START,
    UP,
    A,
    B,
    OptionRow,
    PauseItem,
    Screen,
    TitleItem,
    title_items,
)
from rig.games.chyacht.vision.menus import read_options, read_stats
from rig.verdict import FirmwareFailure, ModelMismatch

# The third item of the title is OPTIONS when there is a game to continue, and STATS when not.
_TELLING_ITEM = 2


class Menus:
    def __init__(self, driver: Driver, pacer: Pacer, screens: ScreenChecks) -> None:
        self._driver = driver
        self._model = driver.model
        self._pacer = pacer
        self._screens = screens

    def save_and_quit(self) -> None:
        self._driver.require_full_build()
        self._pacer.until_still()
        if self._model.screen is not Screen.PLAY:
            raise IllegalMove(f"cannot save from the {self._model.screen} screen: no game is on")
        self._pause_on(PauseItem.SAVE_AND_QUIT)
        self._pick(A)

    def continue_game(self) -> None:
        self._pacer.until_still()
        if not self._model.save_state.in_progress:
            raise IllegalMove("cannot continue: no game is in progress")
        if self._model.screen is not Screen.TITLE:
            raise IllegalMove(f"cannot continue from the {self._model.screen} screen: save first")
        self._title_to(0)
        self._pick(A)

    def set_options(self, wanted: Options) -> None:
        driver, model = self._driver, self._model
        self._open_options()
        now = model.save_state.options
        presses = {
            OptionRow.ANTE: (wanted.ante_index - now.ante_index)
            % len(model.save_state.config.antes),
            OptionRow.SPEED: (wanted.speed - now.speed) % len(Speed),
            OptionRow.FELT: (wanted.felt - now.felt) % len(Felt),
            OptionRow.SOUND: wanted.sound != now.sound,
        }
        for row, times in presses.items():
            driver.look()
            self._tap(DOWN, (row - model.options_menu.row) % len(OptionRow) if times else 0)
            self._tap(RIGHT, times)
        if wrong := self.read_options().differences_from(wanted, model.save_state.config):
            raise ModelMismatch("the options do not follow the buttons", wrong)
        self._pick(B)

    def read_options(self, *, with_colour: bool = False) -> OptionsOnShow:
        """This leaves the options screen up. `with_colour` waits until the felt can be judged."""
        if self._model.screen is not Screen.OPTIONS:
            self._driver.jump(Screen.OPTIONS)
        screenshot = self._driver.screenshot()
        if with_colour and is_fading(screenshot):
            self._pacer.wait(2 * self._model.save_state.config.timings.fade)
            if is_fading(screenshot := self._driver.last_picture()):
                self._driver.findings.not_applicable("the felt's colour", "the screen stayed dim")
        seen = OptionsOnShow.read(screenshot, self._model.save_state.config)
        self._screens.check_felt(screenshot, seen.felt)
        return seen

    def read_stats(self) -> Stats:
        """This leaves the statistics screen up."""
        self._driver.jump(Screen.STATS)
        return Stats(*self._screens.read_stats(self._driver.screenshot()))

    def title_offers_continue(self) -> bool:
        """Found without picking the first item, which might start a new game."""
        self._driver.jump(Screen.TITLE)
        self._driver.run()
        self._driver.look()
        cursor = self._model.title.cursor
        self._title_to(_TELLING_ITEM)
        self._pick(A)
        indices = self._driver.screenshot().indices
        offers_continue = read_options(indices) is not None
        if not offers_continue and read_stats(indices) is None:
            raise FirmwareFailure("the title's third item opens neither options nor statistics")
        self._driver.jump(Screen.TITLE)
        self._title_to(cursor)
        return offers_continue

    @contextmanager
    def coming_back(self) -> Iterator[None]:
        """Visit other screens, then return to this one with the cursor where it was."""
        driver, model = self._driver, self._model
        driver.require_full_build()
        self._pacer.until_still()
        screen, cursor, pause = model.screen, replace(model.cursor), replace(model.pause)
        yield
        driver.look()
        if model.screen is screen:
            return
        if screen is Screen.PLAY:
            driver.jump(Screen.TITLE)
            driver.look()
            self.continue_game()
            if cursor.focus != NO_FOCUS:
                driver.place_cursor(ON_CARD, cursor.box)
                driver.place_cursor(ON_DICE, cursor.die)
                driver.place_cursor(cursor.focus, cursor.selection)
            if pause.is_open:
                self._pause_on(pause.item)
        else:
            driver.jump(screen)
        driver.run()
        driver.look()

    def _open_options(self) -> None:
        driver, model = self._driver, self._model
        driver.require_full_build()
        self._pacer.until_still()
        if model.screen is Screen.OPTIONS:
            return
        if model.screen is Screen.PLAY:
            self._pause_on(PauseItem.OPTIONS)
        else:
            if model.screen is not Screen.TITLE:
                driver.jump(Screen.TITLE)
            self._title_to(title_items(model.save_state).index(TitleItem.OPTIONS))
        self._pick(A)

    def _pause_on(self, item: PauseItem) -> None:
        pause = self._model.pause
        rows_up = ((pause.item if pause.is_open else PauseItem.RESUME) - item) % len(PauseItem)
        self._tap(START, not pause.is_open)
        rows_down = len(PauseItem) - rows_up
        self._tap(*((UP, rows_up) if rows_up < rows_down else (DOWN, rows_down)))

    def _title_to(self, index: int) -> None:
        self._driver.look()
        cursor = self._model.title.cursor
        rows_down = index - (cursor if cursor < len(title_items(self._model.save_state)) else 0)
        self._tap(DOWN if rows_down > 0 else UP, abs(rows_down))

    def _tap(self, button: int, times: int) -> None:
        for _ in range(times):
            self._driver.tap(button, blind=True)

    def _pick(self, button: int) -> None:
        self._driver.tap(button)
        self._pacer.until_still()
        self._driver.look()
