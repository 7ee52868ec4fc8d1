"""The game's loop: sample the buttons, then run the fade or the screen that is up."""

from collections.abc import Callable

from rig.games.chyacht.rules import Stats
from rig.games.chyacht.rules.controls import (
    SELECT,
    START,
    A,
    B,
    OptionsMenu,
    Pad,
    PauseItem,
    PauseMenu,
    Screen,
    TitleItem,
    TitleMenu,
)
from rig.games.chyacht.virtual.dice_cam import Tumbler
from rig.games.chyacht.virtual.memory import Memory
from rig.games.chyacht.virtual.play import Navigator, PlayScreen
from rig.virtual.console import StartHeld


class Machine:
    def __init__(self, memory: Memory, tumbler: Tumbler) -> None:
        self.memory = memory
        self.tumbler = tumbler
        self.timings = memory.config.timings
        self.frame = 0
        self.pad = Pad(self.timings)
        self.navigator = Navigator(self.timings.fade)
        self.play = PlayScreen(memory, self.navigator, tumbler)
        self.title = TitleMenu()
        self.options = OptionsMenu()
        self.pause = PauseMenu()
        self.options_opener = Screen.TITLE
        self.select_ticks = 0
        self._tick_screen: Callable[[], None] = self.tick_title

    @property
    def is_busy(self) -> bool:
        if self.play.show.steps_left or self.navigator.fade_left:
            return True
        on_play = self.navigator.screen is Screen.PLAY
        return on_play and self.memory.house_plays and not self.memory.game.is_over

    def tick(self, buttons: int) -> None:
        self.frame += 1
        self.pad.sample(buttons)
        if buttons & START and self.pad.ticks_down(START) >= self.timings.leave_game_hold:
            raise StartHeld
        self.play.banner.grow_older()
        self.play.message.grow_older()
        navigator = self.navigator
        if navigator.fade_left:
            navigator.fade_left -= 1
            if not navigator.fade_left:
                self.enter(navigator.destination, going_back=navigator.is_going_back)
        else:
            navigator.age += 1
            self._tick_screen()

    def enter(self, screen: Screen, *, going_back: bool = False) -> None:
        self.navigator.arrive(screen)
        self._tick_screen = {
            Screen.TITLE: self.tick_title,
            Screen.OPTIONS: self.tick_options,
            Screen.STATS: self.tick_stats,
            Screen.RESULT: self.tick_result,
            Screen.BROKE: self.tick_broke,
            Screen.PLAY: self.tick_play,
        }[screen]
        self.play.banner.clear()
        if screen is Screen.PLAY:
            self.pause.is_open = False
            self.play.enter(back_from_options=going_back)

    def open_options(self) -> None:
        self.options.row = 0
        self.options_opener = self.navigator.screen
        self.navigator.ask_for(Screen.OPTIONS)

    def tick_title(self) -> None:
        save_state = self.memory.save_state
        item = self.title.steer(save_state, self.pad)
        if item == TitleItem.OPTIONS:
            self.open_options()
        elif item == TitleItem.STATS:
            self.navigator.ask_for(Screen.STATS)
        elif item in (TitleItem.NEW_GAME, TitleItem.CONTINUE):
            if item == TitleItem.NEW_GAME:
                save_state.start_game(save_state.options.mode)
            self.navigator.ask_for(Screen.PLAY)

    def tick_options(self) -> None:
        if self.memory.store.lean:
            self.navigator.ask_for(Screen.TITLE)
        elif self.options.steer(self.memory.save_state, self.pad):
            self.memory.save()
            self.navigator.ask_for(self.options_opener, going_back=True)

    def tick_stats(self) -> None:
        if self.memory.store.lean:
            self.navigator.ask_for(Screen.TITLE)
        elif self.pad.down & SELECT:
            self.select_ticks += 1
            if self.select_ticks == self.timings.clear_stats_hold:
                self.clear_stats()
        else:
            self.select_ticks = 0
            if self.pad.pressed & (A | B):
                self.navigator.ask_for(Screen.TITLE)

    def clear_stats(self) -> None:
        self.memory.save_state.stats = Stats()
        self.memory.save()

    def leaves_end_screen(self) -> bool:
        is_old_enough = self.navigator.age > self.timings.end_screen_wait
        return is_old_enough and bool(self.pad.pressed & (A | START))

    def tick_result(self) -> None:
        if self.leaves_end_screen():
            is_broke = self.memory.game.mode.is_staked and self.memory.save_state.is_broke
            self.navigator.ask_for(Screen.BROKE if is_broke else Screen.TITLE)

    def tick_broke(self) -> None:
        if self.leaves_end_screen():
            self.memory.refill_and_save()
            self.navigator.ask_for(Screen.TITLE)

    def tick_play(self) -> None:
        if self.pause.is_open:
            self.tick_pause_menu()
        elif self.play.wants_pause(self.pad):
            self.pause.open()
        else:
            self.play.tick(self.pad)

    def tick_pause_menu(self) -> None:
        item = self.pause.steer(self.memory.save_state, self.pad)
        if item == PauseItem.OPTIONS:
            self.open_options()
        elif item == PauseItem.SAVE_AND_QUIT:
            self.memory.save_and_quit()
            self.navigator.ask_for(Screen.TITLE)
