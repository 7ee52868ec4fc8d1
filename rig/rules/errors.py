"""What the rules raise."""

import difflib
from collections.abc import Iterable

from rig.verdict import BadInput


class IllegalMove(BadInput):
    """The rules forbid it. Nothing has changed."""


def unknown_name(kind: str, name: object, choices: Iterable[str]) -> IllegalMove:
    names = list(choices)
    close = difflib.get_close_matches(str(name).lower(), names, n=1)
    hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(names)}"
    return IllegalMove(f"there is no {kind} {name!r}; {hint}")
