"""Plays episodes on a board, and keeps count of what they reached and cost."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from rig.jobs.explore.branches import branches_of
from rig.jobs.explore.outing import Episode, PlainStep, verb_and_value
from rig.jobs.explore.steering import Ground, Steering
from rig.jobs.judge import Case, judge
from rig.player import Player, PlayerSettings
from rig.protocol.save_page import PAGE_BYTES, PAGE_NAMES
from rig.rules import IllegalMove
from rig.scenario.steps.sequence import read_steps
from rig.shelf.lease import Lease
from rig.shelf.shelf import Shelf
from rig.shelf.virtual_device import VirtualDevice
from rig.verdict import Needs, Result, Skip, StepRecord, Verdict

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
        self.branches: Counter[str] = Counter()
        self.steps = 0
        self.saves = 0

    def wander(self, seed: int, episode: int, most_saves: float) -> Played:
        def improvise(player: Player) -> tuple[Episode, Iterable[PlainStep]]:
            def may_save() -> bool:
                return bool(self.needs.saves) and self.saves + player.findings.saves < most_saves

            ground = Ground(self._shelf.config, self.needs.full_build, may_save)
            steering = Steering(seed, episode, ground, lambda: player.model)
            return steering.opening, steering.steps()

        return self._play(improvise)

    def repeat(self, episode: Episode) -> Played:
        return self._play(lambda _: (episode, episode.steps))

    def can_afford(self, played: Played) -> bool:
        return self.saves + played.result.findings.saves <= self.most_saves

    def judge(self, test: Callable[[Player], None], case: Case) -> Result:
        def from_blank_flash(player: Player) -> None:
            _erase_virtual_flash(player)
            test(player)

        case = replace(case, needs=self.needs, only=self.board)
        result = judge(self._shelf, from_blank_flash, case, PlayerSettings(self._shelf.config))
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

        result = self.judge(test, Case("explore", "random play"))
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
    for needs in [Needs(saves=1, full_build=True)] * may_save + [Needs(full_build=True)]:
        try:
            shelf.lease(needs).release()
        except Skip as skip:
            limitation = limitation or str(skip)
        else:
            return needs, limitation
    return Needs(), limitation


def _erase_virtual_flash(player: Player) -> None:
    """Where it can be done, no episode leans on the last one, so what is found repeats anywhere."""
    board = player.board
    if isinstance(board, Lease) and isinstance(board.device, VirtualDevice):
        for page in range(len(PAGE_NAMES)):
            board.device.process.overwrite_page(page, _ERASED_PAGE)
        board.reset()
