"""One stretch of play, in the plain values that a scenario file holds."""

from dataclasses import dataclass, field, replace
from typing import Any

from rig.player import Pace

PlainStep = str | dict[str, Any]


def verb_and_value(step: PlainStep) -> tuple[str, Any]:
    return (step, None) if isinstance(step, str) else next(iter(step.items()))


@dataclass(frozen=True)
class Episode:
    game: dict[str, Any]
    pace: Pace = "hurried"
    steps: list[PlainStep] = field(default_factory=list)

    @property
    def size(self) -> tuple[int, int]:
        return len(self.written_steps()), len(self.game) + (self.pace != "hurried")

    @property
    def part_count(self) -> int:
        return len(self.steps) + len(self.game) + 1

    def keeping(self, kept: tuple[bool, ...]) -> "Episode":
        """With only some of its parts: each step, each setting of the game, and the pace."""
        flags = iter(kept)
        steps = [step for step in self.steps if next(flags)]
        game = {key: value for key, value in self.game.items() if next(flags)}
        return replace(self, steps=steps, game=game, pace=self.pace if next(flags) else "hurried")

    def written_steps(self) -> list[PlainStep]:
        """A roll and the score after it are written as one turn."""
        written: list[PlainStep] = []
        for step in self.steps:
            verb, value = verb_and_value(step)
            earlier_verb, dice = verb_and_value(written[-1]) if written else ("", None)
            if (earlier_verb, verb) == ("roll", "score"):
                score = value if isinstance(value, dict) else {"box": value}
                written[-1] = {"turn": {**({"dice": dice} if dice else {}), **score}}
            else:
                written.append(step)
        return written
