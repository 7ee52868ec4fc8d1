"""A scenario: as it is written, as it is ready to run, and running it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PlainValidator, WithJsonSchema

from rig.files.models import StrictModel, VersionedModel
from rig.files.words import quoted
from rig.player import BasicPlayer
from rig.scenario import values
from rig.scenario.steps import DryRun, PlacedStep, Steps, unroll, walk
from rig.verdict import BadInput, FirmwareFailure, Needs, StaleValue, StaleValues, StepRecord

_PYTESTS_OWN_MARKS = ("filterwarnings", "parametrize", "skipif", "usefixtures", "xfail")
_STALE_HINT = "the rig's rules agree with the board: --rig-update-expects rewrites this expect"
_TEXTS_SCHEMA = WithJsonSchema(values.one_or_more_schema({"type": "string"}))


def _marks(written: Any) -> tuple[str, ...]:
    marks = tuple(word.lower() for word in values.words(written, "a word"))
    for mark in marks:
        if not re.fullmatch(r"[^\W_][\w-]{0,99}", mark):
            raise ValueError(f"a mark is one word of letters, digits, _ and -, not {quoted(mark)}")
        if mark in _PYTESTS_OWN_MARKS:
            raise ValueError(f"{mark} is pytest's own mark; choose another word")
    return marks


def _labels(written: Any) -> frozenset[str]:
    return frozenset(values.text(label, "a label") for label in values.listed(written))


class WrittenScenario(StrictModel):
    """What a player does, in any game."""

    name: values.Name
    marks: Annotated[tuple[str, ...], PlainValidator(_marks), _TEXTS_SCHEMA] = Field(
        (), description="For pytest -m."
    )
    labels: Annotated[frozenset[str], PlainValidator(_labels), _TEXTS_SCHEMA] = Field(
        default_factory=frozenset, description="Run only on a board with all of these labels."
    )
    game_id: values.Name | None = Field(
        None, description="Run only on a board whose greeting starts with this word."
    )
    cases: list[dict[str, Any]] = Field(
        [], description="One test for each mapping, with $name standing for a value."
    )
    steps: Steps

    def opening(self, tree: Any, line: int | None) -> list[PlacedStep]:
        """The steps that a game puts before the scenario's own."""
        return []

    def dry_run(self, game: Any) -> DryRun:
        return DryRun()

    @property
    def seed(self) -> int | None:
        return None


class WrittenFile(VersionedModel):
    """Scenarios for chyacht-rig."""

    # Each is checked as a WrittenScenario once its cases are filled in.
    scenarios: list[Any] = Field(min_length=1)


@dataclass(frozen=True, slots=True)
class Scenario:
    name: str
    file: Path | None
    line: int
    needs: Needs
    steps: tuple[PlacedStep, ...]  # The game's opening, if any, comes first.
    seed: int | None = None  # None when it names none, and takes the run's.
    marks: tuple[str, ...] = ()
    is_raw: bool = False  # It sends lines that no game's model can follow.


def run_scenario(scenario: Scenario, player: BasicPlayer) -> None:
    if scenario.is_raw and player.foresees_saves:
        player = BasicPlayer(player.board, player.settings, player.findings)
        run_scenario(scenario, player)
        player.finish()
        return
    record, game_id = player.findings.steps, player.board.game.id
    # A scenario for any game has the built-in game's opening, which other games go without.
    steps = (it for it in unroll(scenario.steps) if it.step.game_id in ("", game_id))
    stale: list[tuple[PlacedStep, StaleValues]] = []
    for placed in steps:
        record.append(StepRecord(placed.text, placed.line))
        try:
            placed.step.run(player)
        except StaleValues as failure:
            if not player.settings.update_expects:
                failure.notes.append(_STALE_HINT)
                raise
            stale.append((placed, failure))
        except FirmwareFailure as failure:
            scenario.steps[0].step.explain(failure, placed, steps, player)
            raise
        except BadInput as problem:
            if problem.file is not None:
                raise
            cause = f"{record[-1].text}: {problem.cause}"
            raise BadInput(cause, scenario.file, record[-1].line) from None
    if stale:
        player.findings.stale_values = list(_stale_values(scenario, stale))


def _stale_values(
    scenario: Scenario, stale: list[tuple[PlacedStep, StaleValues]]
) -> Iterator[StaleValue]:
    passes = Counter(map(id, unroll(scenario.steps)))
    for number, placed in enumerate(walk(scenario.steps)):
        found = [failure.agreed for step, failure in stale if step is placed]
        found += [{}] * (len(found) < passes[id(placed)])
        for keys in dict.fromkeys(keys for agreed in found for keys in agreed):
            right = dict.fromkeys(agreed.get(keys, "") for agreed in found)
            yield StaleValue(number, placed.text, keys, tuple(right))
