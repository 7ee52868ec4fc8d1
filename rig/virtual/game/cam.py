"""The dice cam's six phases."""

from rig.rules import Dice, GameState, Timings
from rig.rules.controls.pad import A, B, Pad
from rig.rules.dice import held_indices, thrown_indices
from rig.rules.game import ROLLS_PER_TURN
from rig.virtual.game.tumbles import Tumble, Tumbler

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
