"""One throw, the player's or the house's, from the shake until the table is back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rig.player.driver import Driver
from rig.player.sight import Film, Sight
from rig.protocol import Cam
from rig.protocol.errors import Crash
from rig.rules import Dice, GameState, IllegalMove, Speed, check_dice
from rig.rules.controls.pad import A, B
from rig.rules.dice import DICE_COUNT, held_indices, thrown_indices
from rig.rules.game import ROLLS_PER_TURN
from rig.verdict import FirmwareFailure, RigError, UnreadableThrow

FRAME_TICKS = 3  # In lockstep a board draws once in this many ticks.
_IDLE_TICKS = 12
_LAST_CRANE_TICK = 38  # The dice cannot be read from a shorter part of their rest.
_SHAKE_PHASES = (Cam.COMING_IN, Cam.SHAKING)


@dataclass(frozen=True)
class ThrowStyle:
    hurried: bool = True
    film: Film | None = None
    film_every: int = 1


def forced_roll(game: GameState, dice: Sequence[int]) -> Dice:
    """All five faces for `F`, from all five or from those that are thrown."""
    thrown = thrown_indices(game.held)
    if len(dice) == DICE_COUNT:
        return check_dice(dice)
    if len(dice) != len(thrown):
        counts = f"the {len(thrown)} that are thrown, or all five" if game.held else "all five"
        raise IllegalMove(f"got {len(dice)} dice: give {counts}")
    faces = dict(zip(thrown, check_dice(dice, len(thrown)), strict=True))
    return tuple(faces.get(die, face) for die, face in enumerate(game.dice))


class Throw:
    def __init__(self, driver: Driver, sight: Sight, style: ThrowStyle) -> None:
        self._driver = driver
        self._sight = sight
        self._first_batch = driver.retake.batches_sent
        self._style = style
        self._timings = driver.model.save_state.config.timings
        self._ticks = 0
        self._rest_began: int | None = None  # At the latest.
        self._checks = driver.dice_checks
        self._most_ticks = math.inf

    def shake_and_throw(self, shake_ticks: int) -> None:
        """The cursor must be on ROLL."""
        driver, timings = self._driver, self._timings
        if driver.buttons_down & A:
            driver.run()
        self._advance(A, 1)
        blind = self._style.hurried
        self._advance(A, shake_ticks - 1, blind=blind)
        self._advance(0, max(1, timings.cam_in - shake_ticks), blind=blind)
        if blind and not self._checks.is_wanted:
            # Once the dice are thrown, B is harmless in every phase of the cam.
            self._advance(B, 1, blind=True)
            self._rest_began = self._ticks
            self._advance(0, timings.rest_hurried + 1, blind=True)
        self.land()

    def land(self) -> None:
        model, checks = self._driver.model, self._checks
        missed = checks.missed
        for state in self._driver.until(lambda: not model.cam_on, "the dice cam did not go off"):
            if state.cam < Cam.AT_REST:
                self._rest_began = None
            elif self._rest_began is None:
                self._rest_began = self._ticks
            if state.cam is Cam.AT_REST and checks.is_due:
                self._see()
            elif self._style.hurried:
                self._hurry(state.cam)
            else:
                is_watched = checks.is_wanted and state.cam < Cam.AT_REST
                self._advance(0, FRAME_TICKS if is_watched else _IDLE_TICKS)
        if checks.missed > missed:
            raise RigError("the dice cam went off before the dice could be looked at")
        if self._style.film:
            self._style.film.finish()

    def see_within(self, ticks: int) -> int:
        """Check the dice at rest, if that can be done in so many ticks. Gives those that it ran."""
        if self._checks.rest_ticks + ticks < _LAST_CRANE_TICK:
            return 0
        self._most_ticks = ticks
        try:
            self._see()
        except UnreadableThrow:
            if self._checks.rest_ticks + ticks - self._ticks >= self._timings.rest:
                raise
            self._checks.miss()
        return self._ticks

    @property
    def _rest_tick(self) -> int:
        return self._ticks - (self._rest_began or 0)

    def _hurry(self, cam: Cam) -> None:
        timings = self._timings
        if cam in _SHAKE_PHASES and not self._ticks:
            self._advance(0, timings.cam_in + timings.house_shake - 1)
        elif cam is Cam.AT_REST and self._rest_tick <= timings.rest_hurried:
            self._advance(0, timings.rest_hurried + 1 - self._rest_tick)
        elif cam not in (Cam.TUMBLING, Cam.AT_REST) or self._driver.buttons_down & B:
            self._advance(0, FRAME_TICKS)
        else:
            self._advance(B, 1 if cam is Cam.TUMBLING else timings.cam_out + timings.table_back)

    def _see(self) -> None:
        game = self._driver.model.game
        thrown = [game.dice[die] for die in thrown_indices(game.held)]
        held = [game.dice[die] for die in held_indices(game.held)]
        self._checks.is_due = False
        self._rest_began = self._ticks - self._checks.rest_ticks
        roll_number = ROLLS_PER_TURN - game.rolls_left
        try:
            self._sight.check_throw(thrown, held, self._rest_until, roll_number)
        except FirmwareFailure as failure:
            if not self._driver.has_diverged and not isinstance(failure, Crash):
                failure.attachments += self._driver.retake.film_from(self._first_batch)
            raise

    def _rest_until(self, rest_tick: int) -> bool:
        is_fast = self._driver.model.save_state.options.speed is Speed.FAST
        last_tick = self._timings.rest_fast if is_fast else self._timings.rest
        uncertainty = 0 if self._style.hurried else FRAME_TICKS - 1
        ticks = rest_tick - self._rest_tick
        if rest_tick + uncertainty > last_tick or self._ticks + ticks > self._most_ticks:
            return False
        self._advance(0, ticks)
        return self._driver.look().cam is Cam.AT_REST

    def _advance(self, buttons: int, ticks: int, *, blind: bool = False) -> None:
        film, every = self._style.film, self._style.film_every
        while ticks > 0:
            step = min(ticks, every - self._ticks % every) if film else ticks
            self._driver.run(buttons, step, blind=blind)
            self._ticks += step
            ticks -= step
            if film and self._ticks % every == 0:
                self._driver.look()
                film.shoot()
