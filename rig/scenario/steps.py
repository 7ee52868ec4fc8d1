"""What every step is, the steps that all games share, and lists of steps as YAML."""

import json
import re
from abc import abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field, PlainValidator, ValidationError, WithJsonSchema

from rig.files.models import InvalidValue, StrictModel, explain
from rig.files.words import fold, quoted, unknown
from rig.files.yaml_reader import YamlList
from rig.game import built_in_game
from rig.player import BasicPlayer, check_raw_line
from rig.protocol import Button
from rig.protocol.hooks import LEAVE_GAME_TICKS
from rig.scenario import values
from rig.verdict import BadInput, FirmwareFailure

_NEEDS_NO_QUOTES = re.compile(r"\w([\w +.'-]*\w)?", re.ASCII)


def step_text(verb: str, value: Any) -> str:
    return verb if value is None else f"{verb}: {flow_text(value)}"


def flow_text(value: Any) -> str:
    """Plain values as one line of YAML."""
    if isinstance(value, dict):
        pairs = (f"{flow_text(k)}: {flow_text(v)}" for k, v in value.items() if v is not None)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow_text, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    return text if _NEEDS_NO_QUOTES.fullmatch(text) else json.dumps(text, ensure_ascii=False)


class DryRun:
    """Steps act on this at collection, to learn their needs. A game's own follows the play too."""

    def __init__(self, leave_game_ticks: int = LEAVE_GAME_TICKS) -> None:
        self.saves = 0
        self.full_build = False
        self.hard_reset = False
        self.camera = False
        self._leave_game_ticks = leave_game_ticks

    def fingerprint(self) -> Hashable:
        """Equal fingerprints have equal futures."""
        return None

    def press(self, buttons: Button, ticks: int) -> None:
        if Button.START in buttons and ticks >= self._leave_game_ticks:
            raise BadInput(f"START held for {self._leave_game_ticks} ticks leaves the game")

    def say(self, line: str) -> None: ...


class Step(StrictModel):
    game_id: ClassVar[str] = ""  # The game whose step it is, whose dry run and player it is given.
    short_key: ClassVar[str | None] = None  # `verb: value` means `verb: {short_key: value}`.

    @classmethod
    def spell_out(cls, written: Any) -> Any:
        if written is None:
            return {}
        if isinstance(written, dict):
            return written
        if not cls.model_fields:
            raise ValueError("this step takes no value")
        return {cls.short_key: written} if cls.short_key else written

    def check(self, dry_run: Any) -> None:
        """At collection: note what the step needs, and raise BadInput if it cannot be made."""

    @abstractmethod
    def run(self, player: Any) -> None: ...

    def explain(
        self,
        failure: FirmwareFailure,
        failed: "PlacedStep",
        later: "Iterator[PlacedStep]",
        player: Any,
    ) -> None:
        """A scenario's first step may add notes to the failure of any of them."""

    def is_key(self, written: str, keys: tuple[str, ...]) -> bool:
        """Whether this is how the last of these nested keys was written."""
        return fold(written) == fold(keys[-1])

    def inner_steps(self) -> "Sequence[PlacedStep]":
        return ()

    def count(self) -> int:
        """How many steps running this one makes."""
        return 1

    def unrolled(self, placed: "PlacedStep") -> Iterator["PlacedStep"]:
        yield placed


@dataclass(frozen=True, slots=True)
class PlacedStep:
    step: Step
    text: str
    line: int | None
    written: Any = field(default=None, compare=False, repr=False)  # Its value, as YAML.


_LONGEST_FILM_TICKS = 1800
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


def walk(steps: Sequence[PlacedStep]) -> Iterator[PlacedStep]:
    """Each step once, those inside others too."""
    for placed in steps:
        yield placed
        yield from walk(placed.step.inner_steps())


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

    def inner_steps(self) -> Sequence[PlacedStep]:
        return self.steps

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

    def run(self, player: BasicPlayer) -> None:
        raise AssertionError("a repeat is unrolled, never run")


class Press(Step):
    """Hold buttons down for some ticks, let go, and run one tick more."""

    short_key = "buttons"

    buttons: values.Buttons
    ticks: values.Ticks = 1

    def check(self, dry_run: DryRun) -> None:
        dry_run.press(self.buttons, self.ticks)

    def run(self, player: BasicPlayer) -> None:
        player.press(*self.buttons, ticks=self.ticks)


class Wait(Step):
    """Run some ticks with no button down."""

    short_key = "ticks"

    ticks: int = Field(ge=0, le=values.MAX_TICKS)

    def run(self, player: BasicPlayer) -> None:
        if self.ticks:
            player.wait(self.ticks)


class Say(Step):
    """Send a raw line. ERR is a failure."""

    short_key = "line"

    line: Annotated[values.Name, AfterValidator(check_raw_line)]

    def check(self, dry_run: DryRun) -> None:
        dry_run.say(self.line)

    def run(self, player: BasicPlayer) -> None:
        player.say(self.line)


class Snapshot(Step):
    """Compare the screen, exactly, with the golden picture of this name."""

    short_key = "name"

    name: values.Name
    ticks: int = Field(0, ge=0, le=_LONGEST_FILM_TICKS, description="Film for this long.")
    every: values.Ticks = Field(6, description="The ticks between a film's frames.")
    hold: values.Buttons = Field(Button(0), description="Buttons to keep down during a film.")

    def model_post_init(self, context: Any) -> None:
        if self.hold and self.ticks < self.every:
            raise InvalidValue("`hold` needs a film, so give `ticks`", "hold")

    def check(self, dry_run: DryRun) -> None:
        dry_run.camera = True
        if self.hold:
            dry_run.press(self.hold, self.ticks)

    def run(self, player: BasicPlayer) -> None:
        player.snapshot(self.name, ticks=self.ticks, every=self.every, hold=list(self.hold))


@cache
def step_types() -> dict[str, type[Step]]:
    """By their words."""
    common: tuple[type[Step], ...] = (Press, Wait, Say, Snapshot, Repeat)
    return {**built_in_game().steps(), **{kind.__name__.lower(): kind for kind in common}}


def _read_step(item: Any, line: int | None) -> PlacedStep:
    word, value = _verb_and_value(item)
    verb = fold(word)
    if (kind := step_types().get(verb)) is None:
        first, _, rest = word.partition(" ")
        if fold(first) in step_types() and value is None:
            raise InvalidValue(f"a colon is missing; did you mean {quoted(f'{first}: {rest}')}?")
        raise InvalidValue(unknown("step", word, step_types()))
    try:
        step = kind.model_validate(value)
    except ValidationError as problems:
        cause, where = explain(problems)
        if not (kind is Repeat and where[:1] == ("steps",)):
            cause = f"{verb}: {cause.removeprefix(f'{kind.short_key}: ')}"
        raise InvalidValue(cause, word, *where) from None
    return PlacedStep(step, verb if kind is Repeat else step_text(verb, value), line, value)


def _verb_and_value(item: Any) -> tuple[str, Any]:
    if isinstance(item, str):
        # To YAML, `score:yacht` is one word.
        pair = re.fullmatch(r"(\w+):(.+)", item)
        return (pair[1], pair[2]) if pair else (item, None)
    if not isinstance(item, dict) or not item:
        raise InvalidValue(f"expected a step, such as `roll` or `score: ones`, not {quoted(item)}")
    first, *others = item
    if others:
        if item[first] is None or fold(others[0]) not in step_types():
            cause = f"{quoted(others[0])} stands beside the step {quoted(first)}, not inside it"
            raise InvalidValue(f"{cause}; write {first}: {{key: value, ...}}", others[0])
        raise InvalidValue(f"{quoted(others[0])} is a step, and needs its own dash", others[0])
    return first, item[first]


def _check_count(steps: int) -> None:
    if steps > MAX_STEPS:
        raise InvalidValue(f"this makes {steps:,} steps, past the limit of {MAX_STEPS:,}")
