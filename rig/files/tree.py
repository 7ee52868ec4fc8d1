"""A YAML document as lists, mappings and untyped text, with the line of every part."""

from collections.abc import Iterable
from typing import Any

from rig.files.words import fold


class YamlList(list[Any]):
    __slots__ = ("lines",)

    def __init__(self) -> None:
        self.lines: list[int] = []

    def add(self, value: Any, line: int) -> None:
        self.append(value)
        self.lines.append(line)


class YamlMap(dict[str, Any]):
    __slots__ = ("lines",)

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}  # By folded key.

    def add(self, key: str, value: Any, line: int) -> None:
        self[key] = value
        self.lines[fold(key)] = line


def text_size(text: str) -> int:
    """How many values a text counts as against a limit, so that long text cannot slip under it."""
    return 1 + len(text) // 100


def line_of(node: object, path: Iterable[str | int], default: int | None = None) -> int | None:
    """The line of the deepest part of `path` that the document has.

    Parts that it lacks are passed over, since a model's path also names the members of unions
    and the keys that a short form leaves out.
    """
    line = default
    for part in path:
        if isinstance(node, YamlList) and isinstance(part, int) and part < len(node):
            line, node = node.lines[part], node[part]
        elif isinstance(node, YamlMap) and (key := fold(str(part))) in node.lines:
            line, node = node.lines[key], next(v for k, v in node.items() if fold(k) == key)
    return line
