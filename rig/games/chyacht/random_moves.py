"""CHYacht's moves with random timing. They steer by the state line, and check nothing."""

from random import Random

from rig.games.chyacht import wire
from rig.games.chyacht.planned_games import any_dice
from rig.games.chyacht.rules import Box, Dice
from rig.games.chyacht.rules.controls import DOWN, LEFT, RIGHT, SELECT, START, UP, A, B
from rig.games.chyacht.wire import Cam, Focus, State
from rig.protocol import commands
from rig.protocol.commands import Command
from rig.protocol.connection import Connection

DIRECTIONS = (UP, DOWN, LEFT, RIGHT)
_BUTTONS = (*DIRECTIONS * 3, *[A] * 7, B, B, B, START, SELECT)
_LONGEST_WAIT_TICKS = 1500  # Then it plays on, whatever the game is doing.


class RandomMoves:
    def __init__(self, connection: Connection, random: Random) -> None:
        self.random = random
        self.hurry = 1.0  # The chance that an animation is hurried.
        self._connection = connection

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def state(self) -> State:
        return self._connection.state()

    def say(self, *batch: Command) -> None:
        self._connection.send(*batch)

    def run(self, buttons: int, ticks: int) -> None:
        self._connection.send(commands.buttons(buttons), commands.ticks(ticks))

    def wait(self, least: int, most: int = 0) -> None:
        self.run(0, self.random.randint(least, most or least))

    def tap(self, *buttons: int) -> None:
        for button in buttons:
            self.run(button, self.random.randint(1, 3))
            self.wait(1, 3)

    def hold_to_repeat(self, button: int) -> None:
        self.run(button, self.random.randint(20, 50))
        self.wait(1, 3)

    def mash(self, presses: int, buttons: tuple[int, ...] = _BUTTONS) -> None:
        for _ in range(presses):
            button = self.random.choice(buttons)
            if self.chance(0.06):
                button |= self.random.choice(buttons)
            if self.chance(0.05):
                self.hold_to_repeat(button)
            else:
                self.tap(button)
            if self.chance(0.06):
                self.wait(5, 80)

    def jump(self, letter: str) -> None:
        self._let_shake_end()
        self.say(wire.jump(letter))

    def reboot(self) -> None:
        self._let_shake_end()
        self.say(wire.soft_reboot(), wire.seed(self.random.getrandbits(32)))
        self.wait(3, 12)

    def settle(self) -> State:
        """Until the player may move, or the house has begun a throw."""
        hurry = self.chance(self.hurry)
        give_up = self._connection.ticks + _LONGEST_WAIT_TICKS
        state = self.state()
        was_off = state.cam is Cam.OFF
        while (state.busy or state.cam) and self._connection.ticks < give_up:
            if was_off and state.cam:
                break
            was_off = state.cam is Cam.OFF
            if was_off and state.focus == Focus.NONE and state.rolls_left < 3 and state.busy:
                break
            self.pass_time(state, hurry=hurry)
            state = self.state()
        return state

    def pass_time(self, state: State, *, hurry: bool) -> None:
        if state.cam is Cam.AT_REST and hurry and self.chance(0.5):
            self.run(A, 3)
        elif hurry and (state.busy or state.cam > Cam.SHAKING):
            self.run(B, 3)
        elif not hurry:
            self.wait(9)
        self.wait(3)

    def throw(self, dice: Dice | None = None) -> None:
        """For whoever has the turn. It returns as soon as the dice have left the hand."""
        if dice:
            self.say(wire.force(dice))
        state = self.settle()
        if not state.busy:
            self.say(wire.cursor(Focus.ROLL, self.random.randrange(len(Box))))
            longest = 3 if self.chance(0.9 * self.hurry) else self.random.choice([30, 70, 170])
            self.run(A, self.random.randint(1, longest))
        self.wait(3)
        for _ in range(_LONGEST_WAIT_TICKS // 60):
            now = self.state()
            if now.rolls_left != state.rolls_left or not (now.busy or now.cam):
                return
            self.wait(6)

    def score(self, box: Box) -> None:
        """By the command while the dice still roll, or else by the cursor."""
        if self.state().busy or self.chance(0.5 * self.hurry):
            self.say(wire.score(box))
            return
        before = self.settle()
        if self.chance(0.25):
            self.say(wire.cursor(Focus.CARD, self.random.randrange(len(Box))))
            self.mash(3, (*DIRECTIONS, SELECT))
        for _ in range(2):  # A box that is worth nothing takes a second press.
            if self.state().rolls_left == before.rolls_left:
                self.say(wire.cursor(Focus.CARD, box))
                self.tap(A)

    def play_a_turn(self) -> None:
        """As a person might, with holds, rerolls and mistakes."""
        for _ in range(self.random.randint(1, 3)):
            self.throw(any_dice(self.random) if self.chance(0.6) else None)
            if self.settle().busy:
                return
            if self.chance(0.15):  # Hold them all, and try to roll.
                self.tap(*[LEFT] * 4, *[A, RIGHT] * 5, DOWN, A, self.random.choice([UP, B]), A)
            self.mash(self.random.randint(0, 6), (LEFT, RIGHT, RIGHT, A, A))
            if self.chance(0.1):  # Begin a shake, and think better of it.
                self.tap(DOWN)
                self.run(A, self.random.randint(1, 40))
                self.run(A | B, 2)
                self.wait(1, 20)
        before = self.settle()
        if self.chance(0.3):
            self.say(wire.cursor(Focus.ROLL, 0))
            self.tap(A if before.rolls_left == 0 else B, DOWN, UP)
            self.wait(3, 80)
        self.say(wire.cursor(Focus.DICE, self.random.randrange(5)))
        self.tap(self.random.choice([UP, B]))
        for attempt in range(6):
            if attempt or self.chance(0.6):
                self.mash(self.random.randint(1, 5), (*DIRECTIONS, *DIRECTIONS, SELECT))
            self.tap(A)
            if self.state().rolls_left != before.rolls_left:
                return

    def watch_the_house(self, ticks: int) -> None:
        """For so long, or until it no longer has the turn."""
        last_tick = self._connection.ticks + ticks
        hurry, turn = True, None
        while self._connection.ticks < last_tick and ((state := self.state()).busy or state.cam):
            if turn != (turn := (state.round, state.seat)):
                hurry = self.chance(self.hurry)
                if self.chance(0.35):
                    self.say(wire.force(any_dice(self.random)))
            self.pass_time(state, hurry=hurry)

    def _let_shake_end(self) -> None:
        """A jump before the throw would wedge the cam."""
        for _ in range(_LONGEST_WAIT_TICKS // 60):
            if self.state().cam not in (Cam.COMING_IN, Cam.SHAKING):
                return
            self.wait(9)
