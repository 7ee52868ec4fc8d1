"""Checking a YAML file against a pydantic model, with errors that name the line."""

import re
from collections.abc import Mapping
from enum import Enum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from rig.files.words import fold, quoted, unknown
from rig.files.yaml_reader import NEEDS_SPACE, YamlMap, line_of, read_yaml
from rig.verdict import BadInput

Model = TypeVar("Model", bound=BaseModel)

_NULLS = ("null", "Null", "NULL", "~")
_WANTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "text",
    "path": "a path",
    "list": "a list",
    "tuple": "a list",
    "set": "a list",
    "frozen": "a list",
    "dict": "keys with values",
    "model": "keys with values",
}


class InvalidValue(ValueError):
    """Raised by a validator to blame one part, named by keys and indexes, of what it checks."""

    def __init__(self, cause: str, *path: str | int) -> None:
        super().__init__(cause)
        self.path = path


class StrictModel(BaseModel):
    """Frozen, with no unknown keys. Keys and choices may be written in any letter case."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
    )

    @classmethod
    def spell_out(cls, written: Any) -> Any:
        """Override this to turn a short form into the model's keys."""
        return written

    @model_validator(mode="before")
    @classmethod
    def _read_as_meant(cls, written: Any) -> Any:
        data = written if isinstance(written, cls) else cls.spell_out(written)
        if not isinstance(data, dict):
            return data
        keys = _keys(cls)
        values = {}
        for word, value in data.items():
            if (found := keys.get(fold(str(word)))) is None:
                raise InvalidValue(unknown("key", word, [key for key, _, _ in keys.values()]), word)
            key, choices, optional = found
            if isinstance(data, YamlMap) and value is None:
                raise InvalidValue(f"'{key}' has no value", word)
            if isinstance(value, str):
                value = None if optional and value in _NULLS else _choose(key, value, choices)
            values[key] = value
        return values


class VersionedModel(StrictModel):
    """A whole file. A newer format is refused as such, and not for its unknown keys."""

    version: Literal[1] = 1

    @classmethod
    def spell_out(cls, written: Any) -> Any:
        version = str(written.get("version", "")) if isinstance(written, dict) else ""
        if re.fullmatch("[2-9]|[1-9][0-9]+", version):
            cause = f"version {quoted(version)} is newer than this rig reads; upgrade chyacht-rig"
            raise InvalidValue(cause, "version")
        return written


def load_model(path: Path, model: type[Model]) -> Model:
    """Read a YAML file as a model. An empty file reads as one with no keys."""
    tree = read_yaml(path)
    return check_model({} if tree is None else tree, model, path, 1)


def check_model(tree: Any, model: type[Model], path: Path | None, line: int | None) -> Model:
    """Read the part of a file that starts on `line` as a model."""
    try:
        return model.model_validate(tree)
    except ValidationError as problems:
        cause, where = explain(problems)
        raise BadInput(cause, path, line_of(tree, where, line)) from None


def explain(problems: ValidationError) -> tuple[str, tuple[str | int, ...]]:
    """The first problem in words, and the path to it."""
    problem = problems.errors(include_url=False)[0]
    where = problem["loc"]
    raised = problem.get("ctx", {}).get("error")
    if isinstance(raised, InvalidValue):
        return str(raised), (*where, *raised.path)
    key = next((part for part in reversed(where) if str(part).isidentifier()), None)
    if problem["type"] == "missing":
        return f"'{key}' is missing" if key == where[-1] else f"{key}: too few values", where
    cause = str(raised) if raised else _describe(problem)
    return f"{key}: {cause}" if key else cause, where


def _describe(problem: Mapping[str, Any]) -> str:
    kind, given = problem["type"], problem["input"]
    family = kind.split("_")[0]
    if family in _WANTED and kind.endswith(("_type", "_parsing", "_number", "_float")):
        lacks_space = isinstance(given, str) and re.match(r"[A-Za-z_]+:[^\s/]", given)
        hint = f"; {NEEDS_SPACE}" if lacks_space and family in ("dict", "model") else ""
        return f"expected {_WANTED[family]}, not {quoted(given)}{hint}"
    message = re.sub(r"^\w+ should| after validation", "", problem["msg"])
    if message == problem["msg"]:
        return str(message)
    return f"must{message}" if kind.startswith("too_") else f"must{message}, not {quoted(given)}"


@cache
def _keys(model: type[BaseModel]) -> dict[str, tuple[str, dict[str, Any], bool]]:
    """By folded key: the key, its choices if it has a fixed set, and whether it may be null."""
    return {
        fold(field.alias or name): (
            field.alias or name,
            _choices(field.annotation),
            NoneType in get_args(field.annotation),
        )
        for name, field in model.model_fields.items()
    }


def _choices(annotation: Any) -> dict[str, Any]:
    if get_origin(annotation) in (Union, UnionType):
        members = [member for member in get_args(annotation) if member is not NoneType]
        return _choices(members[0]) if len(members) == 1 else {}
    if get_origin(annotation) is Literal:
        return {fold(str(choice)): choice for choice in get_args(annotation)}
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        members = list(annotation)
        if all(isinstance(member.value, str) for member in members):
            return {fold(member.value): member for member in members}
    return {}


def _choose(key: str, text: str, choices: dict[str, Any]) -> Any:
    if not choices:
        return text
    if fold(text) not in choices:
        raise InvalidValue(unknown(key, text, choices), key)
    return choices[fold(text)]
