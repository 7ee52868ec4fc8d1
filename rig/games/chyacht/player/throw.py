"""One throw, the player's or the house's, from the shake until the table is back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rig.games.chyacht.errors import UnreadableThrow
from rig.games.chyacht.player.driver import Driver
from rig.games.chyacht.rules import Dice, GameState, IllegalMove, Speed, check_dice
from rig.games.chyacht.rules.controls import A, B
from rig.games.chyacht.rules.dice import DICE_COUNT, held_indices, thrown_indices
from rig.games.chyacht.rules.game_state import ROLLS_PER_TURN
from rig.games.chyacht.wire import Cam
from rig.player import Snapshots
from rig.protocol import Screenshot
from rig.protocol.commands import TICKS_PER_FRAME
from rig.protocol.errors import Crash
from rig.protocol.replies import Perf
from rig.verdict import Findings, FirmwareFailure, FrameTimes, Mismatch, RigError


@dataclass(frozen=True)
class FrameBudget:
    mean_ms: float | None = None
    worst_ms: float | None = None
    late_frames: int | None = None
    stack_bytes: int | None = None

    def check(self, perf: Perf, findings: Findings) -> None:
        if not perf.frames:
            raise FirmwareFailure("the board says that it drew no frame during the throw")
        if not (perf.mean_us or perf.worst_us or perf.stack_bytes):
            findings.not_applicable("frame budget", "this board reports no render times or stack")
            return
        findings.frame_times.append(
            FrameTimes(perf.mean_us, perf.worst_us, perf.late_frames, perf.frames, perf.stack_bytes)
        )
        figures = {
            "mean_ms": (self.mean_ms, perf.mean_us / 1000),
            "worst_ms": (self.worst_ms, perf.worst_us / 1000),
            "late_frames": (self.late_frames, perf.late_frames),
            "stack_bytes": (self.stack_bytes, perf.stack_bytes),
        }
        for name in ("mean_ms", "worst_ms", "stack_bytes"):
            limit, measured = figures[name]
            if limit is not None and not measured:
                findings.not_applicable(f"frame budget for {name}", "this board reports it as 0")
        overruns = [
            Mismatch(name, f"at most {limit:g}", f"{measured:g}")
            for name, (limit, measured) in figures.items()
            if limit is not None and measured > limit
        ]
        if overruns:
            raise FirmwareFailure(f"over budget in a throw of {perf.frames} frames", overruns)


_IDLE_TICKS = 12
_LAST_CRANE_TICK = 38  # The dice cannot be read from a shorter part of their rest.
_SHAKE_PHASES = (Cam.COMING_IN, Cam.SHAKING)


@dataclass(frozen=True)
class ThrowStyle:
    hurried: bool = True
    film: str | None = None  # The golden that its frames are compared with.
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
    def __init__(self, driver: Driver, snapshots: Snapshots, style: ThrowStyle) -> None:
        self._driver = driver
        self._snapshots = snapshots
        self._frames: list[Screenshot] = []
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
                self._advance(0, TICKS_PER_FRAME if is_watched else _IDLE_TICKS)
        if checks.missed > missed:
            raise RigError("the dice cam went off before the dice could be looked at")
        if self._style.film:
            self._snapshots.compare(self._style.film, self._frames)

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
            self._advance(0, TICKS_PER_FRAME)
        else:
            self._advance(B, 1 if cam is Cam.TUMBLING else timings.cam_out + timings.table_back)

    def _see(self) -> None:
        from rig.games.chyacht.player.throw_check import ThrowCheck  # This brings OpenCV.

        game = self._driver.model.game
        thrown = [game.dice[die] for die in thrown_indices(game.held)]
        held = [game.dice[die] for die in held_indices(game.held)]
        self._checks.is_due = False
        self._rest_began = self._ticks - self._checks.rest_ticks
        roll_number = ROLLS_PER_TURN - game.rolls_left
        config = self._driver.model.save_state.config
        try:
            ThrowCheck(self._snapshots, thrown, self._rest_until).run(held, roll_number, config)
        except FirmwareFailure as failure:
            if not self._driver.has_diverged and not isinstance(failure, Crash):
                failure.attachments += self._driver.retake.film_from(self._first_batch)
            raise

    def _rest_until(self, rest_tick: int) -> bool:
        is_fast = self._driver.model.save_state.options.speed is Speed.FAST
        last_tick = self._timings.rest_fast if is_fast else self._timings.rest
        uncertainty = 0 if self._style.hurried else TICKS_PER_FRAME - 1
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
                self._frames.append(self._snapshots.take())
