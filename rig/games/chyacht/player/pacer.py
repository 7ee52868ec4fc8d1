"""Lets time pass: fades, score shows and the house's turns. It predicts, then goes by the state."""

import math
from collections.abc import Callable, Sequence

from rig.games.chyacht import wire
from rig.games.chyacht.player.driver import Driver
from rig.games.chyacht.player.throw import Throw, ThrowStyle, forced_roll
from rig.games.chyacht.rules import Mode, SaveState, Scored, Speed
from rig.games.chyacht.rules.controls import DOWN, LEFT, RIGHT, SELECT, UP, A, B
from rig.games.chyacht.wire import Cam, State
from rig.player import Snapshots
from rig.protocol.commands import TICKS_PER_FRAME
from rig.verdict import RigError

_HURRIED_SHOW_STEPS_PER_TICK = 3
# Short enough to catch the house's every shake before its throw, and its every score on show.
_WATCHFUL_TICKS = 8
_PRESS_AND_ACT_TICKS = 2
_LONGEST_STEP_TICKS = 600
_MEANS_SOMETHING_HELD = UP | DOWN | LEFT | RIGHT | SELECT


def hurried_show_ticks(save_state: SaveState, scored: Scored) -> int:
    timings, game = save_state.config.timings, save_state.game
    steps = timings.show_yacht if scored.is_yacht else timings.show
    steps += timings.show_upper_bonus if scored.upper_bonus else 0
    steps //= 2 if save_state.options.speed is Speed.FAST else 1
    if game and not game.is_over:
        steps += timings.hand_on if len(game.cards) > 1 else timings.hand_on_solo
    return math.ceil(steps / _HURRIED_SHOW_STEPS_PER_TICK)


class Pacer:
    def __init__(self, driver: Driver, snapshots: Snapshots, *, hurried: bool) -> None:
        self._driver = driver
        self._snapshots = snapshots
        self._timings = driver.model.save_state.config.timings
        self.hurried = hurried
        self._hurried_turn = -1  # The turn whose show has had its predicted ticks.
        self._is_planning = False

    def new_throw(self, style: ThrowStyle) -> Throw:
        return Throw(self._driver, self._snapshots, style)

    def hold_buttons(self, buttons: int, ticks: int) -> None:
        """Exactly so many ticks, in steps that are short enough to follow."""
        driver, model = self._driver, self._driver.model
        while ticks:
            cam = driver.look().cam
            is_due = driver.dice_checks.is_due
            if is_due and cam is Cam.AT_REST and not (buttons or driver.buttons_down):
                ticks -= (ran := self.new_throw(ThrowStyle(hurried=False)).see_within(ticks))
                if ran:
                    continue
            is_finishing = model.is_on_table and model.game.is_over
            if buttons != driver.buttons_down or buttons & _MEANS_SOMETHING_HELD or is_finishing:
                step = 1
            elif is_due:
                step = min(ticks, TICKS_PER_FRAME)
            elif model.is_animating or model.house_is_playing:
                step = min(ticks, _WATCHFUL_TICKS)
            else:
                step = min(ticks, _LONGEST_STEP_TICKS)
            driver.run(buttons, step)
            ticks -= step
        driver.look()

    def wait(self, ticks: int) -> None:
        self.hold_buttons(0, ticks)

    def until_still(self) -> None:
        """Until the fade, the cam and the show are over. The house may still have the turn."""
        self.until(lambda: not self._driver.model.is_animating)

    def until_settled(self, forced: Sequence[Sequence[int]] = ()) -> None:
        model = self._driver.model
        self.until(lambda: not (model.is_animating or model.house_is_playing), forced)

    def autoplay(self, turns: int | None) -> None:
        """The dealer's turns come on top of those that the house takes for the player."""
        model, game = self._driver.model, self._driver.model.game
        turns_each = len(game.cards) if game.mode is Mode.DEALER else 1
        last_turn = math.inf if turns is None else model.turns_played + turns * turns_each
        self._switch_autoplay(on=True)
        while model.turns_played < last_turn and not game.is_over:
            self._until_next_score()
        self._switch_autoplay(on=False)

    def until(self, is_done: Callable[[], bool], forced: Sequence[Sequence[int]] = ()) -> None:
        """`forced` is for the throws that the house makes meanwhile."""
        driver, model = self._driver, self._driver.model
        rolls = list(forced)
        for state in driver.until(is_done, "the game did not come to rest"):
            if model.fading_to or (model.is_ending and not model.showing):
                ticks_left = self._timings.fade + 1 - (model.screen_age if model.fading_to else 0)
                driver.run(0, max(ticks_left, _PRESS_AND_ACT_TICKS))
            elif model.cam_on:
                self._land(state, rolls)
            elif not self.hurried:
                driver.run(0, _WATCHFUL_TICKS)
            elif model.showing and model.last_score and self._hurried_turn != model.turns_played:
                self._hurried_turn = model.turns_played
                self._hurry(hurried_show_ticks(model.save_state, model.last_score.scored))
            else:
                self._hurry(_PRESS_AND_ACT_TICKS + self._is_planning * self._timings.house_plan)
                self._is_planning = False

    def _switch_autoplay(self, *, on: bool) -> None:
        model = self._driver.model

        def effect() -> None:
            model.autoplay = on
            model.cursor_to_default()

        self._driver.queue(wire.autoplay(on), effect)
        self._driver.look()

    def _until_next_score(self) -> None:
        model = self._driver.model
        played = model.turns_played
        self.until(lambda: model.turns_played > played)

    def _land(self, state: State, rolls: list[Sequence[int]]) -> None:
        model = self._driver.model
        if rolls and model.house_has_turn:
            if state.cam not in (Cam.COMING_IN, Cam.SHAKING):
                raise RigError("the dealer threw before its dice could be forced")
            self._driver.force(forced_roll(model.game, rolls.pop(0)))
        self.new_throw(ThrowStyle(self.hurried)).land()
        self._is_planning = model.house_has_turn and model.game.rolls_left > 0

    def _hurry(self, ticks: int) -> None:
        """A or B speeds a show and ends the house's wait; whichever is up makes a fresh press."""
        self._driver.run(A if self._driver.buttons_down & B else B, ticks)
