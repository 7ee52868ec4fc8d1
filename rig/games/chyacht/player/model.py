"""What the rig believes the board to be doing, and what a tick of input does to that.

The model knows what every press means but not how long any animation takes. It notes that a fade,
the cam or a score show has begun, and `following` ends it when the board's state shows it over.
"""

import copy
from dataclasses import dataclass, field, replace

from rig.games.chyacht.rules import Box, DiceSource, GameState, SaveState, Scored, Stats
from rig.games.chyacht.rules.controls import (
    SELECT,
    START,
    A,
    B,
    Cursor,
    Intent,
    OptionsMenu,
    Pad,
    PauseItem,
    PauseMenu,
    Screen,
    TitleItem,
    TitleMenu,
)
from rig.games.chyacht.rules.game_state import ROUNDS
from rig.verdict import RigError


@dataclass(frozen=True)
class LastScore:
    """Enough to say where a total and a purse come from."""

    scored: Scored
    total_before: int
    paid: int


@dataclass
class Model:
    save_state: SaveState
    pad: Pad
    source: DiceSource = field(default_factory=DiceSource)
    cursor: Cursor = field(default_factory=Cursor)
    title: TitleMenu = field(default_factory=TitleMenu)
    options_menu: OptionsMenu = field(default_factory=OptionsMenu)
    pause: PauseMenu = field(default_factory=PauseMenu)
    screen: Screen = Screen.TITLE
    screen_age: int = 0  # Ticks since the screen was entered, or since it began to fade.
    options_opened_from: Screen = Screen.TITLE
    fading_to: Screen | None = None
    cam_on: bool = False
    shaking: bool = False  # The player has begun a shake and not yet thrown.
    showing: bool = False
    autoplay: bool = False
    house_legal: bool = False
    decoy_covers: int | None = None  # The true focus, while a decoy stands in for it.
    seat_on_show: int | None = 0  # None once it cannot be known.
    last_score: LastScore | None = None
    turns_played: int = 0
    stats_at_start: Stats = field(default_factory=Stats)
    stats_are_known: bool = True
    new_throws: int = 0  # Made, and not yet collected by the driver.
    new_save: SaveState | None = None  # Written to flash, and not yet collected by the driver.

    def copy(self) -> "Model":
        """One that input can be tried on. `deepcopy` would cost more than a round trip."""
        return replace(
            self,
            save_state=self.save_state.copy(),
            pad=copy.copy(self.pad),
            source=self.source.copy(),
            cursor=replace(self.cursor),
            title=replace(self.title),
            options_menu=replace(self.options_menu),
            pause=replace(self.pause),
        )

    @property
    def game(self) -> GameState:
        assert self.save_state.game is not None
        return self.save_state.game

    @property
    def house_has_turn(self) -> bool:
        game = self.save_state.game
        return game is not None and not game.is_over and (self.autoplay or game.is_dealers_turn)

    @property
    def is_on_table(self) -> bool:
        """The game is running: no menu, pause or fade holds it up."""
        return self.screen is Screen.PLAY and self.fading_to is None and not self.pause.is_open

    @property
    def menu_on_show(self) -> str | None:
        if self.screen is Screen.PLAY:
            return "pause" if self.pause.is_open else None
        return str(self.screen) if self.screen in (Screen.TITLE, Screen.OPTIONS) else None

    @property
    def house_is_playing(self) -> bool:
        return self.is_on_table and self.house_has_turn

    @property
    def is_last_turn(self) -> bool:
        game = self.save_state.game
        return game is not None and (game.round, game.seat) == (ROUNDS - 1, len(game.cards) - 1)

    @property
    def is_ending(self) -> bool:
        return self.is_on_table and self.game.is_over

    @property
    def is_animating(self) -> bool:
        return self.fading_to is not None or self.cam_on or self.showing or self.is_ending

    @property
    def is_busy(self) -> bool:
        on_house_turn = self.screen is Screen.PLAY and self.house_has_turn
        return self.fading_to is not None or self.showing or on_house_turn

    def take_input(self, buttons: int, *, end_screen_ready: bool) -> None:
        """One tick. Whether an end screen has been up for long enough is for the caller to say."""
        self.pad.sample(buttons)
        if self.fading_to is not None:
            return
        if self.screen is Screen.PLAY:
            self._play_input()
        elif self.screen is Screen.TITLE:
            self._title_input()
        elif self.screen is Screen.OPTIONS:
            if self.options_menu.steer(self.save_state, self.pad):
                self._save()
                self.fading_to = self.options_opened_from
        elif self.screen is Screen.STATS:
            self._stats_input()
        elif end_screen_ready and self.pad.pressed & (A | START):
            self._leave_end_screen()

    def enter(self, screen: Screen) -> None:
        is_back_from_options = self.screen is Screen.OPTIONS
        self.screen, self.screen_age, self.fading_to = screen, 0, None
        if screen is Screen.PLAY:
            self.pause.is_open = False
            if not is_back_from_options:
                self.showing = False
                self.seat_on_show = self.game.seat
                self.cursor_to_default()

    def cursor_to_default(self) -> None:
        self.decoy_covers = None
        self.cursor.take_default(self.game, self.house_has_turn)

    def throw(self) -> None:
        self.game.roll(self.source)
        self.last_score, self.seat_on_show = None, self.game.seat
        self.new_throws += 1

    def collect_throws(self) -> int:
        throws, self.new_throws = self.new_throws, 0
        return throws

    def score(self, box: Box) -> None:
        total_before, purse_before = self.game.card.total, self.save_state.purse
        scored = self.save_state.score(box)
        self.last_score = LastScore(scored, total_before, self.save_state.purse - purse_before)
        self.turns_played += 1
        self.seat_on_show = self.game.seat
        self.cursor.after_score()
        self.showing = True
        if self.game.is_over:
            self._save()

    def _save(self) -> None:
        self.new_save = self.save_state.as_saved()

    def _open_options(self) -> None:
        self.options_opened_from = self.screen
        self.options_menu.row = 0
        self.fading_to = Screen.OPTIONS

    def _title_input(self) -> None:
        item = self.title.steer(self.save_state, self.pad)
        if item == TitleItem.NEW_GAME:
            self.save_state.start_game(self.save_state.options.mode)
            self.last_score = None
        if item in (TitleItem.NEW_GAME, TitleItem.CONTINUE):
            self.fading_to = Screen.PLAY
        elif item == TitleItem.OPTIONS:
            self._open_options()
        elif item == TitleItem.STATS:
            self.fading_to = Screen.STATS
        elif item:
            raise _unknown_row("title", item)

    def _stats_input(self) -> None:
        if self.pad.ticks_down(SELECT) == self.save_state.config.timings.clear_stats_hold:
            self.save_state.stats, self.stats_at_start = Stats(), Stats()
            self._save()
        elif self.pad.pressed & (A | B) and not self.pad.down & SELECT:
            self.fading_to = Screen.TITLE

    def _leave_end_screen(self) -> None:
        self.fading_to = Screen.TITLE
        if self.screen is Screen.BROKE:
            self.save_state.refill()
            self._save()
        elif self.game.mode.is_staked and self.save_state.is_broke:
            self.fading_to = Screen.BROKE

    def _play_input(self) -> None:
        if self.pause.is_open:
            self._pause_input()
        elif self.cam_on:
            self._cam_input()
        elif self.showing:
            pass
        elif self.pad.pressed & START:
            self.pause.open()
        elif self.game.is_over:
            self.fading_to = Screen.RESULT
        elif not self.house_has_turn:
            self._player_input()

    def _pause_input(self) -> None:
        item = self.pause.steer(self.save_state, self.pad)
        if item == PauseItem.OPTIONS:
            self._open_options()
        elif item == PauseItem.SAVE_AND_QUIT:
            self.save_state.in_progress = True
            self._save()
            self.fading_to = Screen.TITLE
        elif item:
            raise _unknown_row("pause", item)

    def _cam_input(self) -> None:
        if self.shaking and self.pad.pressed & B:
            self.shaking = False
        elif self.shaking and not self.pad.down & A:
            self.shaking = False
            self.throw()

    def _player_input(self) -> None:
        self._note_card_on_show()
        intent = self.cursor.steer(self.game, self.pad)
        if intent is Intent.SHAKE:
            self.cam_on = self.shaking = True
        elif intent is Intent.TOGGLE_HOLD:
            self.game.toggle_hold(self.cursor.die)
        elif intent is Intent.SCORE:
            self.score(self.cursor.box)

    def _note_card_on_show(self) -> None:
        if self.pad.pressed & ~SELECT and self.seat_on_show != self.game.seat:
            # Whether another button brings back the player's own card is not documented.
            self.seat_on_show = None
        elif self.pad.pressed & SELECT and self.seat_on_show is not None:
            self.seat_on_show = (self.seat_on_show + 1) % len(self.game.cards)


def _unknown_row(menu: str, row: str) -> RigError:
    return RigError(
        f"the test picked '{row}' in the {menu} menu, and the rig does not know what that row does",
        "move to a row by its name, with the step `cursor`, in place of counting presses",
    )
