"""The steps that play the game and look at it."""

import re
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field, PlainValidator, WithJsonSchema

from rig.files.models import InvalidValue
from rig.files.words import fold, quoted, unknown
from rig.games.chyacht.player.dice_checks import SEE_NEEDS_A_DEALER
from rig.games.chyacht.player.throw import FrameBudget
from rig.games.chyacht.rules import Box, Dice, Felt, Mode, Speed
from rig.games.chyacht.rules.dice import DICE_COUNT
from rig.games.chyacht.rules.game_state import ROLLS_PER_TURN, ROUNDS
from rig.games.chyacht.steps import values
from rig.games.chyacht.steps.dry_run import YachtDryRun, YachtStep
from rig.scenario.values import (
    Count,
    Name,
    Ticks,
    listed,
    names_schema,
    one_or_more_schema,
    text,
)
from rig.verdict import BadInput

if TYPE_CHECKING:
    from rig.games.chyacht.player.player import Player

_MOST_TURNS = ROUNDS * Mode.PARTY4.seats


class NewGame(YachtStep):
    """Start a game from the known state. This saves nothing."""

    short_key = "mode"
    mode: values.ModeName = Mode.SOLO
    seed: values.Seed | None = Field(None, description="The default is --rig-seed, or else 1.")
    purse: values.Money | None = Field(None, description="Before the ante. The default is 500.")
    ante: values.Money | None = Field(None, description="5, 25 or 100. The default is the lowest.")
    speed: values.SpeedName = Speed.NORMAL
    felt: values.FeltName = Felt.GREEN

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.require_ante(self.ante)
        lowest_ante = self.ante in (None, dry_run.config.antes[0])
        if not lowest_ante or (self.speed, self.felt) != (Speed.NORMAL, Felt.GREEN):
            dry_run.full_build = True
        dry_run.new_game(self.mode)

    def run(self, player: "Player") -> None:
        player.new_game(
            str(self.mode),
            seed=self.seed,
            purse=self.purse,
            ante=self.ante,
            speed=str(self.speed),
            felt=str(self.felt),
        )


class Roll(YachtStep):
    """Throw the dice. Without `dice` the seed decides, and the rig predicts it."""

    short_key: ClassVar[str | None] = "dice"
    dice: values.Faces | None = Field(None, description="The thrown dice, or all five.")
    shake_ticks: Ticks | None = None
    see: bool = Field(False, description="Check the dice while they lie in the cam.")
    whole: bool = Field(False, description="Do not skip the tumble.")
    snapshot: Name | None = Field(None, description="Compare the throw with this golden.")
    every: Ticks = Field(6, description="The ticks between the snapshot's frames.")

    def model_post_init(self, context: Any) -> None:
        if self.snapshot is None and "every" in self.model_fields_set:
            raise InvalidValue("'every' needs a 'snapshot' beside it", "every")

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.camera |= self.see or self.snapshot is not None
        dry_run.roll(self.dice)

    def run(self, player: "Player") -> None:
        player.roll(
            self.dice,
            shake_ticks=self.shake_ticks,
            see=self.see,
            whole=self.whole,
            snapshot=self.snapshot,
            every=self.every,
        )


class Hold(YachtStep):
    """Hold exactly these dice, counted from 1 at the left."""

    short_key = "dice"
    dice: values.Positions

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.hold(self.dice)

    def run(self, player: "Player") -> None:
        player.hold(self.dice)


def _dealers_turn(written: Any) -> tuple[Dice, ...] | str:
    if isinstance(written, str) and fold(written) == "stop":
        return "stop"
    rolls = listed(written)
    if all(isinstance(roll, str | int) and len(str(roll)) == 1 for roll in rolls):
        rolls = [rolls]  # A plain list of faces is one roll.
    if len(rolls) > ROLLS_PER_TURN:
        raise ValueError(f"a turn has 3 rolls, not {len(rolls)}")
    forced = tuple(map(values.read_faces, rolls))
    if len(forced[0]) < DICE_COUNT:
        raise ValueError(f"the first roll needs all 5 dice, but {len(forced[0])} are given")
    return forced


DealersTurn = Annotated[
    tuple[Dice, ...] | Literal["stop"],
    PlainValidator(_dealers_turn),
    WithJsonSchema(
        {
            "anyOf": [{"const": "stop"}, one_or_more_schema(values.digits_schema(6))],
            "description": "The dealer's rolls, or stop to leave its turn under way.",
        }
    ),
]


class Score(YachtStep):
    """Score the dice in a box. In a dealer game, wait out the dealer's turn and check it."""

    short_key: ClassVar[str | None] = "box"
    box: values.BoxName
    dealer: DealersTurn | None = None
    see: bool = Field(False, description="Check the dealer's dice while they lie in the cam.")

    def check(self, dry_run: YachtDryRun) -> None:
        if dry_run.position.mode is not Mode.DEALER and self.see:
            dry_run.forbid(SEE_NEEDS_A_DEALER)
        self._check_score(dry_run)

    def run(self, player: "Player") -> None:
        self._score(player, see=self.see)

    def _check_score(self, dry_run: YachtDryRun) -> None:
        if dry_run.position.mode is not Mode.DEALER and self.dealer:
            dry_run.forbid("'dealer' needs `game: {mode: dealer}`")
        dry_run.camera |= self.see
        if self.dealer == "stop":
            dry_run.require_table()
            dry_run.forbid(dry_run.position.why_no_score(self.box))
            dry_run.lose_track()
        dry_run.score(self.box)

    def _score(self, player: "Player", *, see: bool) -> None:
        dealer = list(self.dealer) if isinstance(self.dealer, tuple) else self.dealer
        player.score(self.box, dealer=dealer, see=see)


class Turn(Score, Roll):
    """A roll and a score."""

    short_key = None
    see: bool = Field(False, description="Check every throw, the dealer's too, in the cam.")

    def check(self, dry_run: YachtDryRun) -> None:
        Roll.check(self, dry_run)
        self._check_score(dry_run)

    def run(self, player: "Player") -> None:
        Roll.run(self, player)
        game = player.model.game if self.see else None
        self._score(player, see=game is not None and game.mode is Mode.DEALER)


def _refusals(written: Any) -> tuple[Box | str, ...]:
    moves = [text(move, "a box, roll or hold") for move in listed(written)]
    if not moves:
        raise ValueError("name a box, roll or hold")
    return tuple(fold(m) if fold(m) in ("roll", "hold") else values.read_box(m) for m in moves)


class Refuse(YachtStep):
    """Try moves that the rules forbid, and require that nothing changes."""

    short_key = "moves"
    moves: Annotated[
        tuple[Box | str, ...],
        PlainValidator(_refusals),
        WithJsonSchema(one_or_more_schema(names_schema("roll", "hold", *Box))),
    ]

    def check(self, dry_run: YachtDryRun) -> None:
        if dry_run.position.is_over:
            return
        dry_run.require_table()
        for move in self.moves:
            if dry_run.position.surely_allows(move):
                dry_run.forbid(f"the rules allow {move} here, so it cannot be refused")

    def run(self, player: "Player") -> None:
        player.refuse(*self.moves)


def _turn_count(written: Any) -> int | None:
    word = fold(text(written, "game, or a number of turns"))
    if word == "game":
        return None
    if re.fullmatch("[0-9]{1,9}", word) and 1 <= int(word) <= _MOST_TURNS:
        return int(word)
    raise ValueError(f"expected game, or 1 to {_MOST_TURNS} turns, not {quoted(written)}")


class Autoplay(YachtStep):
    """The house plays to the end, or so many of the player's turns."""

    short_key = "turns"
    turns: Annotated[
        int | None,
        PlainValidator(_turn_count),
        WithJsonSchema({"anyOf": [{"const": "game"}, {"type": "integer", "minimum": 1}]}),
    ] = None

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.require_table()
        dry_run.pass_turns(self.turns or _MOST_TURNS)

    def run(self, player: "Player") -> None:
        player.autoplay(self.turns)


class Settle(YachtStep):
    """Run until the dice cam, the score show and the dealer are done."""

    def run(self, player: "Player") -> None:
        player.settle()


class CancelShake(YachtStep):
    """Start a shake and call it off with B."""

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.require_table()
        dry_run.forbid(dry_run.position.why_no_roll())

    def run(self, player: "Player") -> None:
        player.cancel_shake()


class See(YachtStep):
    """Compare the screen with the rules, or the one remembered. tray and card mean the table."""

    short_key = "what"
    what: Literal["screen", "tray", "card", "same", "different"]

    def check(self, dry_run: YachtDryRun) -> None:
        if self.what in ("tray", "card"):
            dry_run.require_table()
        if self.what not in ("same", "different"):
            dry_run.camera = True
        elif not dry_run.has_remembered:
            raise BadInput("there is nothing to compare with; put `remember` before this")

    def run(self, player: "Player") -> None:
        getattr(player, f"see_{self.what}")()


class Remember(YachtStep):
    """Note how the screen looks, for `see: same` and `see: different`."""

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.has_remembered = True

    def run(self, player: "Player") -> None:
        player.remember()


class MoveCursor(YachtStep):
    """Walk to a row of the title, pause or options menu by its name, such as save_and_quit."""

    short_key = "row"
    row: str

    def check(self, dry_run: YachtDryRun) -> None:
        menus = dry_run.config.menus
        if fold(self.row) not in (rows := {*menus.title, *menus.pause, *menus.options}):
            raise BadInput(unknown("row", self.row, sorted(rows)))

    def run(self, player: "Player") -> None:
        player.cursor(self.row)


class BudgetedRoll(YachtStep):
    """Roll with a whole tumble, and hold the board's own figures for it to these limits."""

    dice: values.Faces | None = None
    shake_ticks: Ticks | None = None
    mean_ms: float | None = Field(None, gt=0, description="The mean time to render a frame.")
    worst_ms: float | None = Field(None, gt=0, description="The longest time to render a frame.")
    late_frames: Count | None = None
    stack_bytes: int | None = Field(None, gt=0, description="The stack's high-water mark.")

    def model_post_init(self, context: Any) -> None:
        if {self.mean_ms, self.worst_ms, self.late_frames, self.stack_bytes} == {None}:
            raise ValueError("name at least one of mean_ms, worst_ms, late_frames and stack_bytes")

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.roll(self.dice)

    def run(self, player: "Player") -> None:
        budget = FrameBudget(self.mean_ms, self.worst_ms, self.late_frames, self.stack_bytes)
        player.roll(self.dice, shake_ticks=self.shake_ticks, whole=True, budget=budget)
