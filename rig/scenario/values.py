"""The values that any game's steps take, in every way that people write them."""

import re
from typing import Annotated, Any

from pydantic import Field, PlainValidator, WithJsonSchema

from rig.files.words import quoted, unknown
from rig.protocol.commands import Button

MAX_TICKS = 100_000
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


def names_schema(*names: object) -> dict[str, Any]:
    """Editors offer the names, and leave other spellings for the rig to judge."""
    return {"anyOf": [{"enum": [str(name) for name in names]}, {"type": "string"}]}


def one_or_more_schema(item: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [item, {"type": "array", "items": item}]}


Buttons = Annotated[
    Button,
    PlainValidator(read_buttons),
    WithJsonSchema(one_or_more_schema(names_schema(*Button.__members__))),
]
Name = Annotated[str, PlainValidator(_one_line), WithJsonSchema({"type": ["string", "number"]})]
Ticks = Annotated[int, Field(ge=1, le=MAX_TICKS)]
Count = Annotated[int, Field(ge=0)]
