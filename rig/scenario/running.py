"""Running a scenario's steps on a player."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rig.scenario.scenario import Scenario
from rig.scenario.steps.base import PlacedStep
from rig.scenario.steps.expect import Expect
from rig.scenario.steps.looking import See, Snapshot
from rig.scenario.steps.sequence import unroll
from rig.verdict import BadInput, ModelMismatch, RigProblem, StepRecord

if TYPE_CHECKING:
    from rig.player.player import Player


def run_scenario(scenario: Scenario, player: "Player") -> None:
    player.pace = scenario.pace
    player.see_every_throw = scenario.see
    player.house_legal |= scenario.house_legal
    record = player.findings.steps
    steps = unroll(scenario.steps)
    for placed in steps:
        record.append(StepRecord(placed.text, placed.line))
        try:
            placed.step.run(player)
        except ModelMismatch as failure:
            failure.notes.extend(_second_opinion(steps, player))
            raise
        except BadInput as problem:
            if problem.file is not None:
                raise
            cause = f"{record[-1].text}: {problem.cause}"
            raise BadInput(cause, scenario.file, record[-1].line) from None


def _second_opinion(later: Iterator[PlacedStep], player: "Player") -> Iterator[str]:
    """What the scenario's own values for this moment say: is it the board, or the rig's rules?"""
    asked = set()
    for placed in later:
        if isinstance(placed.step, See | Snapshot):
            continue
        if not isinstance(placed.step, Expect) or id(placed) in asked:
            return
        asked.add(id(placed))
        own = "the scenario's own expect" + (f" on line {placed.line}" if placed.line else "")
        try:
            differences = player.differences(**placed.step.wanted())
        except RigProblem:
            yield f"{own} could not be checked"
            return
        if differences:
            yield f"{own} fails too: {'; '.join(' '.join(str(d).split()) for d in differences)}"
        else:
            yield (
                f"{own} holds, so the rig's model may be what is wrong; "
                "if the game was changed on purpose, say how in firmware.yaml"
            )
