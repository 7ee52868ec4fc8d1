"""Moves in the title, pause and options menus, and looks at screens that the state hides."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from rig.files.words import fold, unknown
from rig.games.chyacht.player.driver import Driver
from rig.games.chyacht.player.pacer import Pacer
from rig.games.chyacht.player.screen_checks import OptionsOnShow, ScreenChecks
from rig.games.chyacht.player.shown import options_fields, result_fields, title_fields
from rig.games.chyacht.rules import IllegalMove, Options, Stats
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
    PauseItem,
    Screen,
    TitleItem,
    option_presses,
)
from rig.games.chyacht.vision.fields import is_fading
from rig.games.chyacht.vision.look import Shown
from rig.protocol.screenshot import Screenshot
from rig.verdict import ModelMismatch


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
        self.check_on_show()

    def continue_game(self) -> None:
        self._pacer.until_still()
        if not self._model.save_state.in_progress:
            raise IllegalMove("cannot continue: no game is in progress")
        if self._model.screen is not Screen.TITLE:
            raise IllegalMove(f"cannot continue from the {self._model.screen} screen: save first")
        self.go_to(TitleItem.CONTINUE)
        self._pick(A)

    def set_options(self, wanted: Options) -> None:
        model = self._model
        self._open_options()
        config = model.save_state.config
        for row, times in option_presses(model.save_state.options, wanted, config).items():
            self.go_to(config.menus.options[row])
            self._tap(RIGHT, times)
        if wrong := self.read_options().differences_from(wanted, config.antes):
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
        return self._screens.read_options(screenshot)

    def read_stats(self) -> Stats:
        """This leaves the statistics screen up."""
        self._driver.jump(Screen.STATS)
        return self._screens.read_stats(self._driver.screenshot(), self._model.save_state.stats)

    def title_offers_continue(self) -> bool:
        """The model knows, and the title is held to it."""
        self._driver.jump(Screen.TITLE)
        self._driver.run()
        self.check_on_show()
        if not self._screens.build.look.has("title/cursor no_game"):
            reason = "the look was learned on a board that had a saved game"
            self._driver.findings.not_applicable("the title without CONTINUE", reason)
        return self._model.save_state.in_progress

    def check_on_show(self) -> Screenshot:
        """Any screen but the table itself. No ticks pass unless it is wrong at first."""
        picture = self._driver.last_picture()
        model, save_state = self._model, self._model.save_state
        what = f"the {model.screen} screen"
        if model.screen is Screen.PLAY:
            what = "the pause menu"
            fields: Shown = {"pause/cursor": model.pause.item(save_state)}
        elif model.screen is Screen.TITLE:
            row, mode = model.title.item(save_state), save_state.options.mode
            fields = title_fields(row, mode, save_state.purse, in_progress=save_state.in_progress)
        elif model.screen is Screen.OPTIONS:
            fields = options_fields(save_state.options, save_state.config)
            fields["options/cursor"] = model.options_menu.item(save_state)
        elif model.screen is Screen.STATS and model.stats_are_known:
            fields = {f"statistics/{name}": it for name, it in vars(save_state.stats).items()}
        elif model.screen is Screen.RESULT:
            fields = result_fields(model.game)
        else:
            raise IllegalMove(f"the rig reads nothing on {what}; take a `snapshot` of it")
        if not any(map(self._screens.build.look.has, fields)):
            self._driver.findings.not_applicable(what, "the look has nothing to read there")
        return self._screens.check(what, fields, self._pacer.wait, picture)

    def go_to(self, name: str) -> None:
        """Walk the cursor to a row of the menu that is up."""
        self._driver.look()
        model, save_state = self._model, self._model.save_state
        menus = save_state.config.menus
        if model.screen is Screen.TITLE:
            menu, rows, row = "title", model.title.items(save_state), model.title.item(save_state)
        elif model.screen is Screen.OPTIONS:
            menu, rows, row = "options", menus.options, model.options_menu.item(save_state)
        elif model.screen is Screen.PLAY and model.pause.is_open:
            menu, rows, row = "pause", menus.pause, model.pause.item(save_state)
        else:
            raise IllegalMove(f"cannot go to the row '{name}': no menu is up")
        if fold(name) not in rows:
            raise IllegalMove(unknown(f"row of the {menu} menu", name, rows))
        rows_down = menus.steps(menu, rows.index(row), rows.index(fold(name)), len(rows))
        self._tap(DOWN if rows_down > 0 else UP, abs(rows_down))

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
                self._pause_on(pause.item(model.save_state))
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
            self.go_to(TitleItem.OPTIONS)
        self._pick(A)

    def _pause_on(self, item: str) -> None:
        """The picture is checked before any pick, since the row below may be the one that saves."""
        self._tap(START, not self._model.pause.is_open)
        self.go_to(item)
        self.check_on_show()

    def _tap(self, button: int, times: int) -> None:
        for _ in range(times):
            self._driver.tap(button, blind=True)

    def _pick(self, button: int) -> None:
        self._driver.tap(button)
        self._pacer.until_still()
        self._driver.look()
