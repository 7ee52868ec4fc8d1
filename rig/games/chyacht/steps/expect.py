"""Literal values, so that a wrong model cannot agree with a wrong board unnoticed."""

import re
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema, create_model

from rig.files.models import InvalidValue, StrictModel
from rig.files.words import fold, quoted, unknown
from rig.games.chyacht.rules import Box, Mode, Stats
from rig.games.chyacht.rules.game_state import ROLLS_PER_TURN, ROUNDS
from rig.games.chyacht.steps import values
from rig.games.chyacht.steps.dry_run import YachtDryRun, YachtStep
from rig.games.chyacht.steps.saving import OptionValues
from rig.scenario.values import VARIABLE_SCHEMA, Count, names_schema, text, words
from rig.verdict import BadInput

if TYPE_CHECKING:
    from rig.games.chyacht.player.player import Player

    StatGains = StrictModel
else:
    StatGains = create_model(
        "StatGains",
        __base__=StrictModel,
        __doc__="The statistics screen, as gains since the scenario began.",
        **{stat.name: (int, None) for stat in fields(Stats)},
    )

_CURSORS = ["none", "roll", "dice", "card", *(f"die {n}" for n in range(1, 6)), *map(str, Box)]


def _cursor(written: Any) -> Box | str:
    if isinstance(written, dict) and len(written) == 1:
        ((kind, place),) = written.items()  # {die: 3}, {box: chance}
        written = place if fold(kind) in ("box", "card") else f"{kind} {place}"
    word = text(written, "none, roll, a die or a box")
    if die := re.fullmatch("(?:die|dice)?_?([1-5])", fold(word)):
        return f"die {die[1]}"
    if fold(word) in ("none", "roll", "dice", "card"):
        return fold(word)
    try:
        return values.read_box(word)
    except BadInput:
        raise ValueError(unknown("cursor", word, _CURSORS)) from None


def _boxes(written: Any) -> dict[Box, int | None]:
    if not isinstance(written, dict) or not written:
        raise ValueError("expected boxes with their points, such as {yacht: 50, ones: open}")
    boxes: dict[Box, int | None] = {}
    for spelling, points in written.items():
        try:
            box = values.read_box(spelling)
        except BadInput as problem:
            raise InvalidValue(problem.cause, spelling) from None
        if box in boxes:
            raise InvalidValue(f"{box} is named twice", spelling)
        if not re.fullmatch("open|[0-9]{1,9}", word := fold(str(points))) or "-" in str(points):
            raise InvalidValue(f"{box}: expected points or open, not {quoted(points)}", spelling)
        boxes[box] = None if word == "open" else int(word)
    return boxes


_POINTS_SCHEMA = {"anyOf": [{"type": "integer"}, {"const": "open"}, VARIABLE_SCHEMA]}
Boxes = Annotated[
    dict[Box, int | None],
    PlainValidator(_boxes),
    WithJsonSchema(
        {
            "type": "object",
            "properties": {str(box): _POINTS_SCHEMA for box in Box},
            "additionalProperties": _POINTS_SCHEMA,
        }
    ),
]
Cursor = Annotated[Box | str, PlainValidator(_cursor), WithJsonSchema(names_schema(*_CURSORS))]
Totals = Annotated[
    tuple[Count, ...],
    Field(max_length=Mode.PARTY4.seats),
    BeforeValidator(lambda written: words(written, "a total for each seat")),
]
Seat = Annotated[int, Field(ge=1, le=Mode.PARTY4.seats)]


class Expect(YachtStep):
    """Require these values of the board. Dice, seats and rounds count from 1."""

    dice: values.FiveFaces | None = None
    held: values.Positions | None = None
    rolls_left: int | None = Field(None, ge=0, le=ROLLS_PER_TURN)
    seat: Seat | None = None
    round: int | None = Field(None, ge=1, le=ROUNDS, description="A finished game stays at 13.")
    total: Count | None = Field(None, description="Seat 1's.")
    totals: Totals | None = None
    purse: values.Money | None = None
    over: bool | None = None
    cursor: Cursor | None = None
    can_continue: bool | None = None
    options: OptionValues | None = None
    boxes: Boxes | None = Field(None, description="Read from the screen.")
    bonus_yachts: Count | None = Field(None, description="Read from the screen.")
    of_seat: Seat | None = Field(None, description="Whose boxes and bonus_yachts. Default: 1.")
    stats: StatGains | None = None

    def model_post_init(self, context: Any) -> None:
        if not self.model_fields_set:
            raise ValueError("it checks nothing; give it values, such as {total: 50}")
        for key in sorted(self.model_fields_set):
            value = getattr(self, key)
            if value is None or (key == "stats" and not value.model_fields_set):
                raise InvalidValue(f"'{key}' has no value", key)
        if self.of_seat and self.boxes is None and self.bonus_yachts is None:
            raise InvalidValue("'of_seat' needs 'boxes' or 'bonus_yachts' beside it", "of_seat")

    def wanted(self) -> dict[str, Any]:
        wanted = {key: value for key, value in self if value is not None}
        if self.options:
            wanted["options"] = self.options.chosen()
        if self.stats:
            wanted["stats"] = self.stats.model_dump(exclude_unset=True)
        return wanted

    def is_key(self, written: str, keys: tuple[str, ...]) -> bool:
        is_box = keys[:-1] == ("boxes",)
        return super().is_key(str(values.read_box(written)) if is_box else written, keys)

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.full_build |= bool(self.model_fields_set & {"can_continue", "options", "stats"})
        mode = dry_run.position.mode
        if self.of_seat and self.of_seat > mode.seats:
            dry_run.forbid(f"a {mode} game has no seat {self.of_seat}")

    def run(self, player: "Player") -> None:
        player.expect(**self.wanted())
