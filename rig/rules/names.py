"""Choices that people give by name and the firmware knows by number."""

import re
from enum import IntEnum
from typing import Self

from rig.rules.errors import unknown_name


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
