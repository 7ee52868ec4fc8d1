"""The dice cam's six phases, and how each throw tumbles."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

from rig.games.chyacht.rules import Dice, GameState, Timings
from rig.games.chyacht.rules.controls import A, B, Pad
from rig.games.chyacht.rules.dice import held_indices, thrown_indices
from rig.games.chyacht.rules.game_state import ROLLS_PER_TURN

SHORTEST_STEPS, MEDIAN_STEPS, LONGEST_STEPS = 52, 102, 212
_SPREAD_OF_LOG_STEPS = 0.2
_FULL_POWER_TICKS = 60


@dataclass(frozen=True)
class Tumble:
    steps: int = MEDIAN_STEPS
    seed: int = 0


def shake_power(shake_ticks: int) -> float:
    return min(shake_ticks / _FULL_POWER_TICKS, 1.0)


class Tumbler:
    def __init__(self, given_steps: Iterable[int], salt: int) -> None:
        self._given_steps = iter(given_steps)
        self._salt = salt
        self.seed = 0
        self.restart()

    def restart(self) -> None:
        self.seed = random.Random(self._salt).getrandbits(32)

    def next_tumble(self, shake_ticks: int) -> Tumble:
        """`shake_ticks` leaves out the cam's coming in, so all quick taps throw alike."""
        chance = random.Random(shake_ticks << 32 | self.seed)
        self.seed = chance.getrandbits(32)
        steps = round(MEDIAN_STEPS * chance.lognormvariate(0, _SPREAD_OF_LOG_STEPS))
        steps = min(max(steps, SHORTEST_STEPS), LONGEST_STEPS)
        return Tumble(next(self._given_steps, steps), self.seed)


OFF, COMING_IN, SHAKING, TUMBLING, AT_REST, GOING_OUT, TABLE_BACK = range(7)


class DiceCam:
    def __init__(self, timings: Timings, tumbler: Tumbler) -> None:
        self.timings = timings
        self.tumbler = tumbler
        self.phase = OFF
        self.phase_tick = 0
        self.in_hand = False  # Once let go of without a throw, the dice shake for ever.
        self.has_thrown = False
        self.shake_ticks = 0
        self.house_shake_ticks = 0
        self.tumble = Tumble(seed=tumbler.seed)
        self.seat = 0
        self.roll_number = 0
        self.thrown_faces: Dice = ()
        self.held_faces: Dice = ()

    def enter(self, phase: int) -> None:
        self.phase = phase
        self.phase_tick = 0

    def start_shake(self, game: GameState) -> None:
        self.enter(COMING_IN)
        self.in_hand = True
        self.has_thrown = False
        self.shake_ticks = self.house_shake_ticks = 0
        self.tumble = Tumble(seed=self.tumbler.seed)
        self.seat = game.seat
        self.roll_number = ROLLS_PER_TURN + 1 - game.rolls_left
        self.paint_faces(game)

    def paint_faces(self, game: GameState) -> None:
        self.thrown_faces = tuple(game.dice[die] for die in thrown_indices(game.held))
        self.held_faces = tuple(game.dice[die] for die in held_indices(game.held))

    def steer(self, pad: Pad, *, house_plays: bool, fast: bool) -> bool:
        """Take one tick of input. True means throw now."""
        if self.phase <= SHAKING:
            return self.in_hand and (self.house_lets_go() if house_plays else self.lets_go(pad))
        if self.phase == TUMBLING and pad.pressed & (A | B if house_plays else B):
            self.phase_tick = self.tumble.steps - 1
        elif self.phase == AT_REST and self.has_rested(pad, fast):
            self.enter(GOING_OUT)
        return False

    def house_lets_go(self) -> bool:
        if self.phase == SHAKING:
            self.house_shake_ticks += 1
        return self.house_shake_ticks >= self.timings.house_shake

    def lets_go(self, pad: Pad) -> bool:
        if pad.pressed & B:
            self.cancel()
            return False
        return not pad.down & A

    def cancel(self) -> None:
        self.in_hand = False
        self.enter(GOING_OUT)

    def has_rested(self, pad: Pad, fast: bool) -> bool:
        if pad.pressed & (A | B) and self.phase_tick > self.timings.rest_hurried:
            return True
        return self.phase_tick > (self.timings.rest_fast if fast else self.timings.rest)

    def throw(self, game: GameState) -> None:
        """The game has just rolled: send its dice down the tray."""
        self.in_hand = False
        self.has_thrown = True
        self.paint_faces(game)
        self.tumble = self.tumbler.next_tumble(self.shake_ticks)
        if self.phase == SHAKING:
            self.enter(TUMBLING)

    def advance(self) -> None:
        self.phase_tick += 1
        phase, timings = self.phase, self.timings
        if phase == COMING_IN and self.phase_tick >= timings.cam_in:
            self.enter(TUMBLING if self.has_thrown else SHAKING)
        elif phase == SHAKING:
            self.shake_ticks += 1
        elif phase == TUMBLING and self.phase_tick >= self.tumble.steps:
            self.enter(AT_REST)
        elif phase == GOING_OUT and self.phase_tick >= timings.cam_out:
            self.enter(TABLE_BACK)
        elif phase == TABLE_BACK and self.phase_tick >= timings.table_back:
            self.enter(OFF)
