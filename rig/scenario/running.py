"""Running a scenario's steps on a player."""

from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from rig.player.expectations import STATE_KEYS
from rig.scenario.scenario import Scenario
from rig.scenario.steps.base import PlacedStep
from rig.scenario.steps.expect import Expect
from rig.scenario.steps.looking import See, Snapshot
from rig.scenario.steps.sequence import unroll
from rig.verdict import BadInput, ModelMismatch, RigProblem, StepRecord

if TYPE_CHECKING:
    from rig.player.player import Player

_ON_THE_WIRE = (*STATE_KEYS, "cursor")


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
            failure.notes.extend(_second_opinion(placed, steps, player))
            raise
        except BadInput as problem:
            if problem.file is not None:
                raise
            cause = f"{record[-1].text}: {problem.cause}"
            raise BadInput(cause, scenario.file, record[-1].line) from None


def _second_opinion(failed: PlacedStep, later: Iterator[PlacedStep], player: "Player") -> list[str]:
    """What the scenario's own values for this moment say: is it the board, or the rig's rules?"""
    checked = []
    for line, expect in _expects_for_now(failed, later):
        own = "the scenario's own expect" + (f" on line {line}" if line else "")
        # Screens cannot be reached safely once the board and the model have parted.
        wanted = {key: value for key, value in expect.wanted().items() if key in _ON_THE_WIRE}
        if not wanted:
            continue
        try:
            differences = player.differences(**wanted)
        except RigProblem:
            return [f"{own} could not be checked"]
        if differences:
            return [f"{own} fails too, on {', '.join(each.field for each in differences)}"]
        checked.append(f"{own} holds for {', '.join(wanted)}")
    if checked:
        checked.append(
            "so the rig's model may be what is wrong: "
            "if the game was changed on purpose, say how in firmware.yaml"
        )
    return checked


def _expects_for_now(
    failed: PlacedStep, later: Iterator[PlacedStep]
) -> list[tuple[int | None, Expect]]:
    """Those from the failed step up to the next one that changes anything."""
    looking = takewhile(lambda placed: isinstance(placed.step, Expect | See | Snapshot), later)
    once_each = {id(placed): placed for placed in (failed, *looking)}.values()
    return [(placed.line, placed.step) for placed in once_each if isinstance(placed.step, Expect)]
