"""The keys of a scenario file."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator, WithJsonSchema

from rig.files.models import StrictModel, VersionedModel
from rig.files.words import quoted
from rig.scenario import values
from rig.scenario.steps.moves import NewGame
from rig.scenario.steps.sequence import Steps

_PYTESTS_OWN_MARKS = ("filterwarnings", "parametrize", "skipif", "usefixtures", "xfail")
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
    """What a player does. The rig checks the board against its own rules after every step."""

    name: values.Name
    marks: Annotated[tuple[str, ...], PlainValidator(_marks), _TEXTS_SCHEMA] = Field(
        (), description="For pytest -m."
    )
    labels: Annotated[frozenset[str], PlainValidator(_labels), _TEXTS_SCHEMA] = Field(
        default_factory=frozenset, description="Run only on a board with all of these labels."
    )
    game: NewGame = Field(default_factory=lambda: NewGame.model_validate({}))
    pace: Literal["hurried", "player"] = Field(
        "hurried", description="player: whole tumbles and shows, and the D-pad for every move."
    )
    see: bool = Field(False, description="Check the dice of every throw while they lie in the cam.")
    house: Literal["exact", "legal"] = Field(
        "exact", description="legal checks only that the house's moves are allowed."
    )
    cases: list[dict[str, Any]] = Field(
        [], description="One test for each mapping, with $name standing for a value."
    )
    steps: Steps


class WrittenFile(VersionedModel):
    """Scenarios for chyacht-rig."""

    # Each is checked as a WrittenScenario once its cases are filled in.
    scenarios: list[Any] = Field(min_length=1)
