"""The values that steps take, in every way that people write them."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from rig.files.models import InvalidValue
from rig.files.words import fold, quoted, unknown
from rig.protocol import Button
from rig.rules import Box, Felt, Mode, Speed, parse_box
from rig.rules.dice import DICE_COUNT, FACES
from rig.rules.names import Named

MAX_TICKS = 100_000
MAX_MONEY = 1_000_000_000

VARIABLE_SCHEMA = {"type": "string", "pattern": r"\$", "description": "A value from a case."}
_SEPARATORS = re.compile(r"[\s,]+")


def listed(written: Any) -> list[Any]:
    """One value stands for a list of one."""
    return list(written) if isinstance(written, list | tuple) else [written]


def text(written: Any, wanted: str) -> str:
    if not isinstance(written, str | int):
        raise ValueError(f"expected {wanted}, not {quoted(written)}")
    return str(written)


def words(written: Any, wanted: str) -> list[str]:
    """[1, 2], [1 2], `1 2` and `1, 2` alike."""
    items = (text(item, wanted).strip("[]") for item in listed(written))
    return [word for item in items for word in _SEPARATORS.split(item) if word]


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


def read_buttons(written: Any) -> Button:
    pressed = Button(0)
    for word in words(written, "a button"):
        for name in filter(None, word.split("+")):
            if name.upper() not in Button.__members__:
                raise ValueError(unknown("button", name, Button.__members__))
            pressed |= Button[name.upper()]
    if not pressed:
        raise ValueError("no button is named")
    return pressed


def _one_line(written: Any) -> str:
    line = " ".join(text(written, "text").split())
    if not 1 <= len(line) <= 1000:
        raise ValueError(f"must be 1 to 1,000 characters long, not {len(line):,}")
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda c: ascii(c[0])[1:-1], line)


def _plain_money(written: Any) -> Any:
    if isinstance(written, str) and re.fullmatch(r"\$?\d{1,3}(,\d{3})+|\$\d+", written):
        return written.lstrip("$").replace(",", "")
    return written


def _from_hex(written: Any) -> Any:
    is_hex = isinstance(written, str) and re.fullmatch("0[xX][0-9a-fA-F]{1,16}", written)
    return int(written, 16) if is_hex else written


def _by_name(choices: type[Named]) -> Callable[[Any], Named]:
    return lambda written: choices.parse(fold(text(written, "a name")[:100]))


def names_schema(*names: object) -> dict[str, Any]:
    """Editors offer the names, and leave other spellings for the rig to judge."""
    return {"anyOf": [{"enum": [str(name) for name in names]}, {"type": "string"}]}


def one_or_more_schema(item: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [item, {"type": "array", "items": item}]}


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
Buttons = Annotated[
    Button,
    PlainValidator(read_buttons),
    WithJsonSchema(one_or_more_schema(names_schema(*Button.__members__))),
]
ModeName = Annotated[Mode, PlainValidator(_by_name(Mode)), _enum_schema(Mode)]
SpeedName = Annotated[Speed, PlainValidator(_by_name(Speed)), _enum_schema(Speed)]
FeltName = Annotated[Felt, PlainValidator(_by_name(Felt)), _enum_schema(Felt)]
Switch = Annotated[bool, WithJsonSchema({"enum": ["on", "off", True, False]})]
Name = Annotated[str, PlainValidator(_one_line), WithJsonSchema({"type": ["string", "number"]})]
Money = Annotated[int, Field(ge=0, le=MAX_MONEY), BeforeValidator(_plain_money)]
Seed = Annotated[int, Field(ge=0, le=0xFFFFFFFF), BeforeValidator(_from_hex)]
Ticks = Annotated[int, Field(ge=1, le=MAX_TICKS)]
Count = Annotated[int, Field(ge=0)]
