"""One stretch of play, in the plain values that a scenario file holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rig.games.chyacht.player.player import Pace
from rig.scenario.steps import flow_text, step_text

PlainStep = str | dict[str, Any]


def dump_scenario(
    name: str, game: Mapping[str, Any], steps: Sequence[Any], pace: str = "hurried"
) -> str:
    """A file of one scenario. A step is a word, or a mapping of one word to its value."""
    lines = ["version: 1", "scenarios:", f"  - name: {flow_text(name)}"]
    if game:
        lines.append(f"    game: {flow_text(dict(game))}")
    if pace != "hurried":
        lines.append(f"    pace: {pace}")
    lines.append("    steps:")
    for step in steps:
        ((verb, value),) = step.items() if isinstance(step, dict) else [(step, None)]
        lines.append(f"      - {step_text(verb, value)}")
    return "\n".join(lines) + "\n"


def verb_and_value(step: PlainStep) -> tuple[str, Any]:
    return (step, None) if isinstance(step, str) else next(iter(step.items()))


@dataclass(frozen=True)
class Episode:
    game: dict[str, Any]
    pace: Pace = "hurried"
    steps: list[PlainStep] = field(default_factory=list)

    @property
    def size(self) -> tuple[int, int]:
        return len(self.written_steps()), self.part_count + (self.pace != "hurried")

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
