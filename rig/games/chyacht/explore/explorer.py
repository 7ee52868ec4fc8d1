"""Plays episodes on a board, counts what they reached and cost, and shrinks one that fails."""

import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from rig.games.chyacht import GAME_IDS
from rig.games.chyacht.explore.branches import branches_of
from rig.games.chyacht.explore.episode import Episode, PlainStep, verb_and_value
from rig.games.chyacht.explore.steering import Ground, Steering
from rig.games.chyacht.game import config_of
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.rules import IllegalMove
from rig.protocol.bootloader import PAGE_BYTES, PAGE_NAMES
from rig.runner.runner import Case, run_test
from rig.scenario.steps import read_steps
from rig.shelf.shelf import Shelf
from rig.verdict import Needs, Result, Skip, StepRecord, Verdict

_SLIDING_LENGTH = (
    3  # Runs this short, such as a roll, a hold and a score, are tried at every place.
)
_ERASED_PAGE = b"\xff" * PAGE_BYTES


@dataclass(frozen=True)
class Played:
    episode: Episode  # Up to the step that failed, and without the steps that the rules forbade.
    result: Result

    @property
    def symptom(self) -> str | None:
        return symptom_of(self.result)


def symptom_of(result: Result) -> str | None:
    """What two failures must share to count as the same. Their numbers may differ."""
    if result.verdict is not Verdict.FAILED:
        return None
    first_field = result.mismatches[0].field if result.mismatches else ""
    return re.sub(r" of seat|[\d ]", "", f"{result.summary} {first_field}")


class Explorer:
    def __init__(self, shelf: Shelf, most_saves: float) -> None:
        self._shelf = shelf
        self.most_saves = most_saves
        self.board: str | None = None  # Set, once something is found, to stay on that board.
        self.needs, self.limitation = _most_that_is_allowed(shelf, may_save=most_saves > 0)
        self.branches: set[str] = set()
        self.steps = 0
        self.saves = 0

    def wander(self, seed: int, episode: int, most_saves: float) -> Played:
        def improvise(player: Player) -> tuple[Episode, Iterable[PlainStep]]:
            def may_save() -> bool:
                return bool(self.needs.saves) and self.saves + player.findings.saves < most_saves

            ground = Ground(config_of(self._shelf), self.needs.full_build, may_save)
            steering = Steering(seed, episode, ground, lambda: player.model)
            return steering.opening, steering.steps()

        return self._play(improvise)

    def repeat(self, episode: Episode) -> Played:
        return self._play(lambda _: (episode, episode.steps))

    def can_afford(self, played: Played) -> bool:
        return self.saves + played.result.findings.saves <= self.most_saves

    def run(self, test: Callable[[Player], None], case: Case) -> Result:
        def from_blank_flash(player: Player) -> None:
            _erase_virtual_flash(player)
            test(player)

        case = replace(case, needs=self.needs, only=self.board)
        result = run_test(self._shelf, from_blank_flash, case)
        self.saves += result.findings.saves
        return result

    def _play(self, plan: Callable[[Player], tuple[Episode, Iterable[PlainStep]]]) -> Played:
        made = Episode({})

        def test(player: Player) -> None:
            nonlocal made
            opening, steps = plan(player)
            made = replace(opening, steps=[])
            player.pace = opening.pace
            self._step(player, {"new_game": opening.game}, is_first=True)
            for step in steps:
                made.steps.append(step)
                if not self._step(player, step):
                    made.steps.pop()

        result = self.run(test, Case("explore", "random play"))
        return Played(made, result)

    def _step(self, player: Player, step: PlainStep, *, is_first: bool = False) -> bool:
        """False if the rules forbid it here, which changes nothing."""
        (placed,) = read_steps([step])
        before = None if is_first else player.model.copy()
        player.findings.steps.append(StepRecord(placed.text))
        try:
            placed.step.run(player)
        except IllegalMove:
            player.findings.steps.pop()
            return False
        self.steps += 1
        self.branches.update(branches_of(*verb_and_value(step), before, player.model))
        return True


def _most_that_is_allowed(shelf: Shelf, *, may_save: bool) -> tuple[Needs, str]:
    """The most that some board can be asked for, and why that is not everything."""
    limitation = "" if may_save else "no saves were allowed"
    least = Needs(game_ids=GAME_IDS)
    full = replace(least, full_build=True)
    for needs in [replace(full, saves=1)] * may_save + [full]:
        try:
            shelf.lease(needs).release()
        except Skip as skip:
            limitation = limitation or str(skip)
        else:
            return needs, limitation
    return least, limitation


def _erase_virtual_flash(player: Player) -> None:
    """Where it can be done, no episode leans on the last one, so what is found repeats anywhere."""
    board = player.board
    if process := board.device.process:
        for page in range(len(PAGE_NAMES)):
            process.overwrite_page(page, _ERASED_PAGE)
        board.reset()


def shrink(explorer: Explorer, found: Played, deadline: float) -> Played:
    """The shortest episode with the same symptom that turns up in time.

    It tries to drop ever shorter runs of neighbouring parts, and goes round again after a success.
    """
    best, has_shrunk = found, True
    while has_shrunk:
        has_shrunk = False
        for length in _run_lengths(best.episode.part_count):
            start = 0
            while start + length <= (count := best.episode.part_count):
                if time.monotonic() > deadline or not explorer.can_afford(best):
                    return best
                kept = tuple(not start <= part < start + length for part in range(count))
                shorter = best.episode.keeping(kept)
                played = explorer.repeat(shorter) if shorter != best.episode else best
                if played.symptom == found.symptom and played.episode.size < best.episode.size:
                    best, has_shrunk = played, True
                else:
                    start += length if length > _SLIDING_LENGTH else 1
    return best


def _run_lengths(parts: int) -> list[int]:
    halves = [parts >> shift for shift in range(1, parts.bit_length())]
    return [it for it in halves if it > _SLIDING_LENGTH] + list(range(_SLIDING_LENGTH, 0, -1))
