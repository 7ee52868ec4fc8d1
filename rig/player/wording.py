"""Values as people count and name them: from 1, and boxes by name."""

from collections.abc import Iterable, Mapping

from rig.protocol import Focus
from rig.rules.boxes import BOXES
from rig.rules.dice import held_indices
from rig.rules.game import ROUNDS


def held_positions(held: int) -> list[int]:
    return [die + 1 for die in held_indices(held)]


def round_on_screen(rounds_completed: int) -> int:
    """A finished game stays at its last round."""
    return rounds_completed if rounds_completed == ROUNDS else rounds_completed + 1


def box_name(number: int) -> str:
    return str(BOXES[number]) if number < len(BOXES) else f"box {number}"


def cursor_name(focus: int, selection: int) -> str:
    if focus == Focus.DICE:
        return f"die {selection + 1}"
    if focus == Focus.CARD:
        return box_name(selection)
    return "roll" if focus == Focus.ROLL else "none"


def spell(value: object) -> str:
    """As a scenario would write it."""
    if isinstance(value, bool):
        return str(value).lower()
    if value is None:
        return "open"
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return f"[{', '.join(map(spell, value))}]"
    return str(value)
