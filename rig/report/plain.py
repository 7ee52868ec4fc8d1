"""Records to and from built-in types, for JSON and for the way from a worker to its controller."""

import dataclasses
import functools
import os
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pydantic import TypeAdapter

Record = TypeVar("Record")


def to_plain(value: object) -> Any:
    """Exact built-in types only: xdist dies on a subclass, a path or a numpy number."""
    if isinstance(value, Enum):
        return to_plain(value.value)
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if value is None or type(value) in (bool, int, float, bytes):
        return value
    if isinstance(value, dict):
        return {to_plain(key): to_plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [to_plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        return {
            part.metadata.get("alias", part.name): to_plain(getattr(value, part.name))
            for part in dataclasses.fields(value)
        }
    return to_plain(_simplified(value))


def _simplified(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return str(value)


def from_plain(kind: type[Record], plain: object) -> Record:
    """Raises ValueError if the data has another shape."""
    record: Record = _adapter(kind).validate_python(plain)  # type: ignore[arg-type]
    return record


@functools.cache
def _adapter(kind: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
