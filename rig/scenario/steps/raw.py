"""Raw input, counted in ticks."""

from typing import TYPE_CHECKING

from pydantic import Field

from rig.protocol import Button
from rig.scenario import values
from rig.scenario.outline import DryRun
from rig.scenario.steps.base import Step
from rig.verdict import BadInput

if TYPE_CHECKING:
    from rig.player.player import Player


class Press(Step):
    """Hold buttons down for some ticks, let go, and run one tick more."""

    short_key = "buttons"
    buttons: values.Buttons
    ticks: values.Ticks = 1

    def check(self, dry_run: DryRun) -> None:
        limit = dry_run.config.timings.leave_game_hold
        if Button.START in self.buttons and self.ticks >= limit:
            raise BadInput(f"START held for {limit} ticks leaves the game")
        dry_run.lose_track(
            may_score=Button.A in self.buttons, may_save=Button.START in self.buttons
        )

    def run(self, player: "Player") -> None:
        player.press(*self.buttons, ticks=self.ticks)


class Wait(Step):
    """Run some ticks with no button down."""

    short_key = "ticks"
    ticks: int = Field(ge=0, le=values.MAX_TICKS)

    def run(self, player: "Player") -> None:
        if self.ticks:
            player.wait(self.ticks)


class Settle(Step):
    """Run until the dice cam, the score show and the dealer are done."""

    def run(self, player: "Player") -> None:
        player.settle()


class CancelShake(Step):
    """Start a shake and call it off with B."""

    def check(self, dry_run: DryRun) -> None:
        dry_run.require_table()
        dry_run.forbid(dry_run.position.why_no_roll())

    def run(self, player: "Player") -> None:
        player.cancel_shake()
