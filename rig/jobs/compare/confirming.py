"""Whether a difference repeats, and the shortest play that still shows it."""

from itertools import pairwise

from rig.jobs.compare.moves import Move, joined
from rig.jobs.compare.pair import Divergence, Pair
from rig.jobs.compare.side import HANGS
from rig.protocol.commands import TICKS_PER_FRAME
from rig.protocol.errors import Hang
from rig.verdict import RigError

# Counted, not timed, so that the same run gives the same script.
_MOST_TRIALS = 400
_MOST_TRIAL_TICKS = 80_000


def repeats(pair: Pair, first: Divergence) -> bool:
    """False if NEW alone is erratic. Raises if the difference need not be the build's."""
    again = pair.replay(first.moves)
    is_the_same = again and again.parts == first.parts
    if again and is_the_same and "failure" in first.parts:
        return True
    if HANGS in (first.old.failure, first.new.failure):
        raise Hang("one side stopped answering, but not when the same was played again")
    old_repeats = all(map(int.__eq__, first.trail, pair.trail)) and not first.old.failure
    if again and old_repeats and (again.old, again.new) == (first.old, first.new):
        if pair.is_physical and pair.old.hooks.search_s:
            raise RigError(
                f"the sides differ in {first.where}, but this game's search is cut short by time "
                "on a board, so its frames need not agree",
                "compare two simulators",
            )
        return True
    if old_repeats and pair.is_simulated:
        return False
    raise RigError(
        f"the sides differ in {first.where}, but the same play does not go the same way twice on "
        "one of them, so that may be no difference of the builds",
        "give the game `opening_lines` in rig_games.py that seed it and restart its clocks",
    )


def shorten(pair: Pair, difference: Divergence) -> Divergence:
    """Leave out ever smaller runs of moves, and then ticks, for as long as the sides differ."""
    if not pair.is_simulated or HANGS in (difference.old.failure, difference.new.failure):
        return difference
    trials = _Trials(pair, difference)
    size = len(trials.moves)
    while size > 1 and trials.may_go_on:
        size = -(-size // 2)
        trials.leave_out_runs(size)
    trials.halve_waits()
    trials.leave_out_runs(1)
    return trials.best


class _Trials:
    def __init__(self, pair: Pair, difference: Divergence) -> None:
        opening = len(pair.game.opening_lines)
        self.best = difference
        self.moves = joined(difference.moves[opening:])
        self._pair = pair
        self._opening = difference.moves[:opening]
        self._last_tick = pair.ticks + _MOST_TRIAL_TICKS
        self._trials = 0

    @property
    def may_go_on(self) -> bool:
        return self._trials < _MOST_TRIALS and self._pair.ticks < self._last_tick

    def leave_out_runs(self, size: int) -> None:
        start = 0
        while start < len(self.moves) and self.may_go_on:
            if not self._accept(self.moves[:start] + self.moves[start + size :]):
                start += size

    def halve_waits(self) -> None:
        index = 0
        while index < len(self.moves) and self.may_go_on:
            move = self.moves[index]
            half = move._replace(ticks=move.ticks // (2 * TICKS_PER_FRAME) * TICKS_PER_FRAME)
            shorter = [*self.moves[:index], half, *self.moves[index + 1 :]]
            if not (half.ticks and self._accept(shorter)):
                index += 1

    def _accept(self, moves: list[Move]) -> bool:
        if not (moves and self._reseeds(moves)):
            return False
        self._trials += 1
        found = self._pair.replay([*self._opening, *moves])
        if found is None or found.parts != self.best.parts:
            return False
        found.where, self.best = self.best.where, found
        self.moves = joined(found.moves[len(self._opening) :])
        return True

    def _reseeds(self, moves: list[Move]) -> bool:
        """A script is always played with these lines, so a trial must have them too."""
        reseeding = self._pair.game.reseeding_lines
        return all(
            reseeding.get(move.line[:1], following.line) == following.line
            for move, following in pairwise(moves)
        )
