"""Lists of steps: the word for each step, reading a list, and `repeat`."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, PlainValidator, ValidationError, WithJsonSchema

from rig.files.models import InvalidValue, explain
from rig.files.tree import YamlList
from rig.files.words import fold, quoted, unknown
from rig.scenario.dumping import step_text
from rig.scenario.outline import DryRun
from rig.scenario.steps import expect, looking, moves, raw, saving
from rig.scenario.steps.base import PlacedStep, Step
from rig.verdict import BadInput

if TYPE_CHECKING:
    from rig.player.player import Player

MAX_REPEAT = 10_000
MAX_STEPS = 1_000_000  # In one scenario, with its repeats written out.


def read_steps(written: Any) -> tuple[PlacedStep, ...]:
    if not isinstance(written, list | tuple):
        raise ValueError(f"expected a list, each step after a dash, not {quoted(written)}")
    if not written:
        raise InvalidValue("there are no steps")
    steps = []
    for index, item in enumerate(written):
        line = written.lines[index] if isinstance(written, YamlList) else None
        try:
            steps.append(_read_step(item, line))
        except InvalidValue as problem:
            raise InvalidValue(str(problem), index, *problem.path) from None
    _check_count(sum(placed.step.count() for placed in steps))
    return tuple(steps)


def check_steps(steps: Sequence[PlacedStep], dry_run: DryRun) -> None:
    for placed in steps:
        try:
            placed.step.check(dry_run)
        except BadInput as problem:
            if problem.line is not None:
                raise
            raise BadInput(f"{placed.text}: {problem.cause}", line=placed.line) from None


def unroll(steps: Sequence[PlacedStep]) -> Iterator[PlacedStep]:
    for placed in steps:
        yield from placed.step.unrolled(placed)


Steps = Annotated[
    tuple[PlacedStep, ...],
    PlainValidator(read_steps),
    # `rig schema` fills in the items.
    WithJsonSchema({"type": "array", "minItems": 1, "title": "Steps"}),
]


class Repeat(Step):
    """Run some steps several times."""

    times: int = Field(ge=1, le=MAX_REPEAT)
    steps: Steps

    def model_post_init(self, context: Any) -> None:
        _check_count(self.count())

    def count(self) -> int:
        return self.times * sum(placed.step.count() for placed in self.steps)

    def check(self, dry_run: DryRun) -> None:
        """A pass that starts as an earlier one did is not followed, only counted."""
        seen: dict[Hashable, tuple[int, int]] = {}
        left = self.times
        while left:
            if earlier := seen.get(dry_run.fingerprint()):
                laps, left_over = divmod(left, earlier[0] - left)
                dry_run.saves += laps * (dry_run.saves - earlier[1])
                for _ in range(left_over):
                    check_steps(self.steps, dry_run)
                return
            seen[dry_run.fingerprint()] = left, dry_run.saves
            check_steps(self.steps, dry_run)
            left -= 1

    def unrolled(self, placed: PlacedStep) -> Iterator[PlacedStep]:
        for _ in range(self.times):
            yield from unroll(self.steps)

    def run(self, player: "Player") -> None:
        raise AssertionError("a repeat is unrolled, never run")


VERBS: dict[str, type[Step]] = {
    "roll": moves.Roll,
    "hold": moves.Hold,
    "score": moves.Score,
    "turn": moves.Turn,
    "refuse": moves.Refuse,
    "autoplay": moves.Autoplay,
    "new_game": moves.NewGame,
    "expect": expect.Expect,
    "save": saving.Save,
    "reboot": saving.Reboot,
    "continue": saving.Continue,
    "options": saving.SetOptions,
    "soak": saving.Soak,
    "press": raw.Press,
    "wait": raw.Wait,
    "settle": raw.Settle,
    "cancel_shake": raw.CancelShake,
    "see": looking.See,
    "snapshot": looking.Snapshot,
    "frame_budget": looking.BudgetedRoll,
    "repeat": Repeat,
}


def _read_step(item: Any, line: int | None) -> PlacedStep:
    word, value = _verb_and_value(item)
    verb = fold(word)
    if (kind := VERBS.get(verb)) is None:
        first, _, rest = word.partition(" ")
        if fold(first) in VERBS and value is None:
            raise InvalidValue(f"a colon is missing; did you mean {quoted(f'{first}: {rest}')}?")
        raise InvalidValue(unknown("step", word, VERBS))
    try:
        step = kind.model_validate(value)
    except ValidationError as problems:
        cause, where = explain(problems)
        if not (kind is Repeat and where[:1] == ("steps",)):
            cause = f"{verb}: {cause.removeprefix(f'{kind.short_key}: ')}"
        raise InvalidValue(cause, word, *where) from None
    return PlacedStep(step, verb if kind is Repeat else step_text(verb, value), line)


def _verb_and_value(item: Any) -> tuple[str, Any]:
    if isinstance(item, str):
        # To YAML, `score:yacht` is one word.
        pair = re.fullmatch(r"(\w+):(.+)", item)
        return (pair[1], pair[2]) if pair else (item, None)
    if not isinstance(item, dict) or not item:
        raise InvalidValue(f"expected a step, such as `roll` or `score: ones`, not {quoted(item)}")
    first, *others = item
    if others:
        if item[first] is None or fold(others[0]) not in VERBS:
            cause = f"{quoted(others[0])} stands beside the step {quoted(first)}, not inside it"
            raise InvalidValue(f"{cause}; write {first}: {{key: value, ...}}", others[0])
        raise InvalidValue(f"{quoted(others[0])} is a step, and needs its own dash", others[0])
    return first, item[first]


def _check_count(steps: int) -> None:
    if steps > MAX_STEPS:
        raise InvalidValue(f"this makes {steps:,} steps, past the limit of {MAX_STEPS:,}")
