"""The values that CHYacht's steps take, in every way that people write them."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from rig.files.models import InvalidValue
from rig.files.words import fold, quoted
from rig.games.chyacht.rules import Box, Felt, Mode, Speed, parse_box
from rig.games.chyacht.rules.dice import DICE_COUNT, FACES
from rig.games.chyacht.rules.names import Named
from rig.scenario.values import names_schema, text, words

MAX_MONEY = 1_000_000_000


def _digits(written: Any, allowed: range, rule: str) -> tuple[int, ...]:
    found = words(written, "numbers such as [1, 2, 3]")
    if len(found) == 1 and re.fullmatch("[1-9]{2,9}", found[0]):
        found = list(found[0])
    for index, word in enumerate(found):
        if not re.fullmatch("[0-9]{1,9}", word) or int(word) not in allowed:
            shown = word if re.fullmatch("-?[0-9]{1,9}", word) else quoted(word)
            raise InvalidValue(f"{rule}, not {shown}", index)
    return tuple(map(int, found))


def read_faces(written: Any) -> tuple[int, ...]:
    faces = _digits(written, FACES, "a die shows 1 to 6")
    if not 1 <= len(faces) <= DICE_COUNT:
        raise ValueError(f"there are 5 dice, but {len(faces)} are given")
    return faces


def _five_faces(written: Any) -> tuple[int, ...]:
    faces = read_faces(written)
    if len(faces) < DICE_COUNT:
        raise ValueError(f"expected all 5 dice, but {len(faces)} are given")
    return faces


def read_positions(written: Any) -> tuple[int, ...]:
    every = range(1, DICE_COUNT + 1)
    if isinstance(written, str) and fold(written) in ("none", "all"):
        return tuple(every) if fold(written) == "all" else ()
    positions = _digits(written, every, "dice are counted 1 to 5 from the left")
    if len(set(positions)) < len(positions):
        raise ValueError("a die is named twice; give the dice's places, not their faces")
    return tuple(sorted(positions))


def read_box(written: Any) -> Box:
    return parse_box(text(written, "the name of a box")[:100])


def _plain_money(written: Any) -> Any:
    if isinstance(written, str) and re.fullmatch(r"\$?\d{1,3}(,\d{3})+|\$\d+", written):
        return written.lstrip("$").replace(",", "")
    return written


def _from_hex(written: Any) -> Any:
    is_hex = isinstance(written, str) and re.fullmatch("0[xX][0-9a-fA-F]{1,16}", written)
    return int(written, 16) if is_hex else written


def _by_name(choices: type[Named]) -> Callable[[Any], Named]:
    return lambda written: choices.parse(fold(text(written, "a name")[:100]))


def digits_schema(highest: int) -> dict[str, Any]:
    digit = {"type": "integer", "minimum": 1, "maximum": highest}
    run = {"type": ["string", "integer"]}
    items = {"anyOf": [digit, {"type": "string"}]}
    return {"anyOf": [{"type": "array", "items": items, "maxItems": DICE_COUNT}, run]}


def _enum_schema(choices: type[Named]) -> WithJsonSchema:
    return WithJsonSchema({"enum": [str(choice) for choice in choices]})


Faces = Annotated[tuple[int, ...], PlainValidator(read_faces), WithJsonSchema(digits_schema(6))]
FiveFaces = Annotated[
    tuple[int, ...], PlainValidator(_five_faces), WithJsonSchema(digits_schema(6))
]
Positions = Annotated[
    tuple[int, ...], PlainValidator(read_positions), WithJsonSchema(digits_schema(DICE_COUNT))
]
BoxName = Annotated[Box, PlainValidator(read_box), WithJsonSchema(names_schema(*Box))]
ModeName = Annotated[Mode, PlainValidator(_by_name(Mode)), _enum_schema(Mode)]
SpeedName = Annotated[Speed, PlainValidator(_by_name(Speed)), _enum_schema(Speed)]
FeltName = Annotated[Felt, PlainValidator(_by_name(Felt)), _enum_schema(Felt)]
Switch = Annotated[bool, WithJsonSchema({"enum": ["on", "off", True, False]})]
Money = Annotated[int, Field(ge=0, le=MAX_MONEY), BeforeValidator(_plain_money)]
Seed = Annotated[int, Field(ge=0, le=0xFFFFFFFF), BeforeValidator(_from_hex)]
