"""Choices that people give by name and the firmware knows by number."""

import difflib
import re
from collections.abc import Iterable
from enum import IntEnum
from typing import Self

from rig.verdict import IllegalMove


def unknown_name(kind: str, name: object, choices: Iterable[str]) -> IllegalMove:
    names = list(choices)
    close = difflib.get_close_matches(str(name).lower(), names, n=1)
    hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(names)}"
    return IllegalMove(f"there is no {kind} {name!r}; {hint}")


def squeeze(spelling: str) -> str:
    """Letter case, spaces and punctuation never tell two names apart."""
    return re.sub(r"[\s_.'’-]", "", spelling.lower())


class Named(IntEnum):
    def __str__(self) -> str:
        return self.name.lower()

    @classmethod
    def parse(cls, name: object) -> Self:
        if isinstance(name, cls):
            return name
        for member in cls:
            if squeeze(member.name) == squeeze(str(name)):
                return member
        raise unknown_name(cls.__name__.lower(), name, map(str, cls))
