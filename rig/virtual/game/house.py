"""The house player's pace: one small act a tick. Its choices are those of the rules."""

from rig.rules import ALL_HELD, GameState, Timings, house
from rig.rules.controls.cursor import Cursor, Intent
from rig.rules.controls.pad import A, B, Pad


class HouseHand:
    def __init__(self, timings: Timings) -> None:
        self.timings = timings
        self.wait = 0
        self.plan: int | None = None  # The holds that it wants.
        self.planning_ticks = 0
        self.has_picked = False

    def forget_choices(self) -> None:
        self.plan = None
        self.has_picked = False

    def start_afresh(self) -> None:
        self.forget_choices()
        self.planning_ticks = 0

    def act(self, game: GameState, cursor: Cursor, pad: Pad) -> Intent | None:
        if self.wait:
            self.wait = 0 if pad.pressed & (A | B) else self.wait - 1
            return None
        if not game.has_rolled:
            return Intent.SHAKE
        if game.rolls_left and not self.plan == game.held == ALL_HELD:
            return self.work_on_holds(game)
        if self.has_picked:
            return Intent.SCORE
        self.has_picked = True
        cursor.box = house.pick_box(game.card, game.dice)
        self.wait = self.timings.house_wait_after_pick
        return None

    def work_on_holds(self, game: GameState) -> Intent | None:
        if self.plan is None:
            self.planning_ticks += 1
            if self.planning_ticks >= self.timings.house_plan:
                self.planning_ticks = 0
                self.plan = house.plan_holds(game.card, game.dice)
            return None
        if wrong := self.plan ^ game.held:
            game.held ^= wrong & -wrong
            self.wait = self.timings.house_wait_after_hold
            return None
        self.plan = None
        return Intent.SHAKE
