"""Five dice, and where their faces come from."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, field

from rig.verdict import IllegalMove

Dice = tuple[int, ...]

DICE_COUNT = 5
FACES = range(1, 7)
ALL_HELD = 0b11111
FORCED_QUEUE_LENGTH = 4
_STATE_OF_SEED_ZERO = 0x9E3779B9
_WORD = 0xFFFFFFFF


def check_dice(dice: Iterable[int], count: int = DICE_COUNT) -> Dice:
    if isinstance(dice, str | bytes) or not isinstance(dice, Iterable):
        raise IllegalMove(f"dice are a list of faces such as [1, 2, 3, 4, 5], not {dice!r}")
    faces = tuple(dice)
    if len(faces) != count:
        raise IllegalMove(f"expected {count} dice, got {len(faces)}")
    for face in faces:
        if isinstance(face, bool) or not hasattr(face, "__index__") or face not in FACES:
            raise IllegalMove(f"a die shows 1 to 6, not {face!r}")
    return tuple(map(operator.index, faces))


def held_indices(held: int) -> list[int]:
    return [die for die in range(DICE_COUNT) if held >> die & 1]


def thrown_indices(held: int) -> list[int]:
    return held_indices(~held)


@dataclass
class DiceSource:
    """The firmware's xorshift generator, behind its queue of forced rolls."""

    state: int = _STATE_OF_SEED_ZERO
    forced: list[Dice] = field(default_factory=list)
    observed: Dice | None = None  # What the board threw, where its generator is another.
    was_forced: bool = False  # The last throw.

    def seed(self, seed: int) -> None:
        self.state = seed & _WORD or _STATE_OF_SEED_ZERO

    def force(self, dice: Iterable[int]) -> None:
        if len(self.forced) == FORCED_QUEUE_LENGTH:
            raise IllegalMove(f"only {FORCED_QUEUE_LENGTH} forced rolls can wait at once")
        self.forced.append(check_dice(dice))

    def next_face(self) -> int:
        state = self.state
        state ^= state << 13 & _WORD
        state ^= state >> 17
        state ^= state << 5 & _WORD
        self.state = state
        return 1 + (6 * state >> 32)

    def throw(self, dice: Dice, held: int) -> Dice:
        forced = self.forced.pop(0) if self.forced else None
        faces = list(dice)
        for die in thrown_indices(held):
            faces[die] = forced[die] if forced else self.next_face()
            if not forced and self.observed and self.observed[die] in FACES:
                faces[die] = self.observed[die]
        self.was_forced = forced is not None
        return tuple(faces)

    def copy(self) -> "DiceSource":
        return DiceSource(self.state, list(self.forced))
