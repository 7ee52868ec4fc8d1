"""The score show, which keeps the table busy after a score."""

from rig.rules import GameState, Scored, Timings

_HURRIED_STEPS_PER_TICK = 3


class ScoreShow:
    def __init__(self, timings: Timings) -> None:
        self.timings = timings
        self.steps_left = 0
        self.is_hurried = False
        self.seat = 0  # Whose score it shows.

    def start(self, scored: Scored, game: GameState, *, fast: bool) -> None:
        timings = self.timings
        steps = timings.show_yacht if scored.is_yacht else timings.show
        if scored.upper_bonus:
            steps += timings.show_upper_bonus
        if fast:
            steps //= 2
        if not game.is_over:
            steps += timings.hand_on if len(game.cards) > 1 else timings.hand_on_solo
        self.steps_left = steps
        self.is_hurried = False
        self.seat = scored.seat

    def advance(self) -> None:
        steps = _HURRIED_STEPS_PER_TICK if self.is_hurried else 1
        self.steps_left = max(self.steps_left - steps, 0)

    def cancel(self) -> None:
        self.steps_left = 0
