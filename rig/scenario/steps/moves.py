"""The steps that play the game."""

import re
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field, PlainValidator, WithJsonSchema

from rig.files.models import InvalidValue
from rig.files.words import fold, quoted
from rig.player.dice_checks import SEE_NEEDS_A_DEALER
from rig.rules import Box, Dice, Felt, Mode, Speed
from rig.rules.dice import DICE_COUNT
from rig.rules.game import ROLLS_PER_TURN, ROUNDS
from rig.scenario import values
from rig.scenario.outline import DryRun
from rig.scenario.steps.base import Step

if TYPE_CHECKING:
    from rig.player.player import Player

_MOST_TURNS = ROUNDS * Mode.PARTY4.seats


class NewGame(Step):
    """Start a game from the known state. This saves nothing."""

    short_key = "mode"
    mode: values.ModeName = Mode.SOLO
    seed: values.Seed | None = Field(None, description="The default is --rig-seed, or else 1.")
    purse: values.Money | None = Field(None, description="Before the ante. The default is 500.")
    ante: values.Money | None = Field(None, description="5, 25 or 100. The default is the lowest.")
    speed: values.SpeedName = Speed.NORMAL
    felt: values.FeltName = Felt.GREEN

    def check(self, dry_run: DryRun) -> None:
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


class Roll(Step):
    """Throw the dice. Without `dice` the seed decides, and the rig predicts it."""

    short_key: ClassVar[str | None] = "dice"
    dice: values.Faces | None = Field(None, description="The thrown dice, or all five.")
    shake_ticks: values.Ticks | None = None
    see: bool = Field(False, description="Check the dice while they lie in the cam.")
    whole: bool = Field(False, description="Do not skip the tumble.")
    snapshot: values.Name | None = Field(None, description="Compare the throw with this golden.")
    every: values.Ticks = Field(6, description="The ticks between the snapshot's frames.")

    def model_post_init(self, context: Any) -> None:
        if self.snapshot is None and "every" in self.model_fields_set:
            raise InvalidValue("'every' needs a 'snapshot' beside it", "every")

    def check(self, dry_run: DryRun) -> None:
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


class Hold(Step):
    """Hold exactly these dice, counted from 1 at the left."""

    short_key = "dice"
    dice: values.Positions

    def check(self, dry_run: DryRun) -> None:
        dry_run.hold(self.dice)

    def run(self, player: "Player") -> None:
        player.hold(self.dice)


def _dealers_turn(written: Any) -> tuple[Dice, ...] | str:
    if isinstance(written, str) and fold(written) == "stop":
        return "stop"
    rolls = values.listed(written)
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
            "anyOf": [{"const": "stop"}, values.one_or_more_schema(values.digits_schema(6))],
            "description": "The dealer's rolls, or stop to leave its turn under way.",
        }
    ),
]


class Score(Step):
    """Score the dice in a box. In a dealer game, wait out the dealer's turn and check it."""

    short_key: ClassVar[str | None] = "box"
    box: values.BoxName
    dealer: DealersTurn | None = None
    see: bool = Field(False, description="Check the dealer's dice while they lie in the cam.")

    def check(self, dry_run: DryRun) -> None:
        if dry_run.position.mode is not Mode.DEALER and self.see:
            dry_run.forbid(SEE_NEEDS_A_DEALER)
        self._check_score(dry_run)

    def run(self, player: "Player") -> None:
        self._score(player, see=self.see)

    def _check_score(self, dry_run: DryRun) -> None:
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

    def check(self, dry_run: DryRun) -> None:
        Roll.check(self, dry_run)
        self._check_score(dry_run)

    def run(self, player: "Player") -> None:
        Roll.run(self, player)
        game = player.model.game if self.see else None
        self._score(player, see=game is not None and game.mode is Mode.DEALER)


def _refusals(written: Any) -> tuple[Box | str, ...]:
    moves = [values.text(move, "a box, roll or hold") for move in values.listed(written)]
    if not moves:
        raise ValueError("name a box, roll or hold")
    return tuple(fold(m) if fold(m) in ("roll", "hold") else values.read_box(m) for m in moves)


class Refuse(Step):
    """Try moves that the rules forbid, and require that nothing changes."""

    short_key = "moves"
    moves: Annotated[
        tuple[Box | str, ...],
        PlainValidator(_refusals),
        WithJsonSchema(values.one_or_more_schema(values.names_schema("roll", "hold", *Box))),
    ]

    def check(self, dry_run: DryRun) -> None:
        if dry_run.position.is_over:
            return
        dry_run.require_table()
        for move in self.moves:
            if dry_run.position.surely_allows(move):
                dry_run.forbid(f"the rules allow {move} here, so it cannot be refused")

    def run(self, player: "Player") -> None:
        player.refuse(*self.moves)


def _turn_count(written: Any) -> int | None:
    word = fold(values.text(written, "game, or a number of turns"))
    if word == "game":
        return None
    if re.fullmatch("[0-9]{1,9}", word) and 1 <= int(word) <= _MOST_TURNS:
        return int(word)
    raise ValueError(f"expected game, or 1 to {_MOST_TURNS} turns, not {quoted(written)}")


class Autoplay(Step):
    """The house plays to the end, or so many of the player's turns."""

    short_key = "turns"
    turns: Annotated[
        int | None,
        PlainValidator(_turn_count),
        WithJsonSchema({"anyOf": [{"const": "game"}, {"type": "integer", "minimum": 1}]}),
    ] = None

    def check(self, dry_run: DryRun) -> None:
        dry_run.require_table()
        dry_run.pass_turns(self.turns or _MOST_TURNS)

    def run(self, player: "Player") -> None:
        player.autoplay(self.turns)
