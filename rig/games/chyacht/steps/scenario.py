"""CHYacht's keys in a scenario, its opening, and the word for each of its steps."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, Literal

from pydantic import Field

from rig.files.words import fold
from rig.files.yaml_reader import line_of
from rig.games.chyacht.game import CHYacht
from rig.games.chyacht.player.expectations import STATE_KEYS
from rig.games.chyacht.player.player import Pace, Player
from rig.games.chyacht.steps import moves, saving
from rig.games.chyacht.steps.dry_run import YachtDryRun, YachtStep
from rig.games.chyacht.steps.expect import Expect
from rig.games.chyacht.steps.moves import NewGame, See
from rig.scenario.scenario import WrittenScenario
from rig.scenario.steps import PlacedStep, Snapshot, Step, step_text
from rig.verdict import FirmwareFailure, ModelMismatch, RigProblem

STEPS: dict[str, type[Step]] = {
    "roll": moves.Roll,
    "hold": moves.Hold,
    "score": moves.Score,
    "turn": moves.Turn,
    "refuse": moves.Refuse,
    "autoplay": moves.Autoplay,
    "new_game": NewGame,
    "expect": Expect,
    "save": saving.Save,
    "reboot": saving.Reboot,
    "continue": saving.Continue,
    "options": saving.SetOptions,
    "soak": saving.Soak,
    "settle": moves.Settle,
    "cancel_shake": moves.CancelShake,
    "see": See,
    "remember": moves.Remember,
    "recover": saving.Recover,
    "cursor": moves.MoveCursor,
    "frame_budget": moves.BudgetedRoll,
}

_ON_THE_WIRE = (*STATE_KEYS, "cursor")


class YachtScenario(WrittenScenario):
    """What a player does. The rig checks CHYacht against its own rules after every step."""

    game: NewGame = Field(default_factory=lambda: NewGame.model_validate({}))
    pace: Pace = Field(
        "hurried", description="player: whole tumbles and shows, and the D-pad for every move."
    )
    see: bool = Field(False, description="Check the dice of every throw while they lie in the cam.")
    house: Literal["exact", "legal"] = Field(
        "exact", description="legal checks only that the house's moves are allowed."
    )

    def opening(self, tree: Any, line: int | None) -> list[PlacedStep]:
        game = next((value for key, value in tree.items() if fold(key) == "game"), None)
        step = Opening.model_construct(
            game=self.game, pace=self.pace, see=self.see, house=self.house
        )
        return [PlacedStep(step, step_text("new_game", game), line_of(tree, ["game"], line))]

    def dry_run(self, game: CHYacht) -> YachtDryRun:
        return YachtDryRun(game.config)

    @property
    def seed(self) -> int | None:
        return self.game.seed


class Opening(YachtStep):
    game: NewGame
    pace: Pace
    see: bool
    house: str

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.camera |= self.see
        self.game.check(dry_run)

    def run(self, player: Player) -> None:
        player.pace = self.pace
        player.see_every_throw = self.see
        player.house_legal |= self.house == "legal"
        self.game.run(player)

    def explain(
        self, failure: FirmwareFailure, failed: PlacedStep, later: Iterator[PlacedStep], player: Any
    ) -> None:
        if isinstance(failure, ModelMismatch):
            failure.notes += _second_opinion(failure, failed, later, player)


def _second_opinion(
    failure: ModelMismatch, failed: PlacedStep, later: Iterator[PlacedStep], player: Player
) -> list[str]:
    """What the scenario's own values for this moment say: is it the board, or the rig's rules?"""
    checked = []
    disputed = {each.field.split()[0] for each in failure.mismatches}
    if "total" in disputed:
        is_first_seats = any(each.field == "total" for each in failure.mismatches)
        disputed = disputed - {"total"} | {"totals", *["total"] * is_first_seats}
    for line, expect in _expects_for_now(failed, later):
        own = "the scenario's own expect" + (f" on line {line}" if line else "")
        # Screens cannot be reached safely once the board and the model have parted.
        wanted = {key: value for key, value in expect.wanted().items() if key in _ON_THE_WIRE}
        if not wanted:
            continue
        try:
            differences = player.differences(**wanted)
        except RigProblem:
            return [f"{own} could not be checked"]
        if differences:
            return [f"{own} fails too, on {', '.join(each.field for each in differences)}"]
        # A value that the two agree on says nothing of which is right about another.
        if held := [key for key in wanted if key in disputed]:
            checked.append(f"{own} holds for {', '.join(held)}")
    if checked:
        checked.append(
            "so the rig's model may be what is wrong: "
            "if the game was changed on purpose, say how in firmware.yaml"
        )
    return checked


def _expects_for_now(
    failed: PlacedStep, later: Iterator[PlacedStep]
) -> list[tuple[int | None, Expect]]:
    """Those from the failed step up to the next one that changes anything."""
    looking = takewhile(lambda placed: isinstance(placed.step, Expect | See | Snapshot), later)
    once_each = {id(placed): placed for placed in (failed, *looking)}.values()
    return [(placed.line, placed.step) for placed in once_each if isinstance(placed.step, Expect)]
