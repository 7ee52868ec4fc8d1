"""The steps that check pictures and frame times."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from rig.scenario import values
from rig.scenario.outline import DryRun
from rig.scenario.steps.base import Step

if TYPE_CHECKING:
    from rig.player.player import Player


class See(Step):
    """Read the tray or the card from the screen, and compare it with the rules."""

    short_key = "what"
    what: Literal["tray", "card"]

    def check(self, dry_run: DryRun) -> None:
        dry_run.require_table()
        dry_run.camera = True

    def run(self, player: "Player") -> None:
        if self.what == "tray":
            player.see_tray()
        else:
            player.see_card()


class Snapshot(Step):
    """Compare the screen, exactly, with the golden picture of this name."""

    short_key = "name"
    name: values.Name

    def check(self, dry_run: DryRun) -> None:
        dry_run.camera = True

    def run(self, player: "Player") -> None:
        player.snapshot(self.name)


class BudgetedRoll(Step):
    """Roll with a whole tumble, and hold the board's own figures for it to these limits."""

    dice: values.Faces | None = None
    shake_ticks: values.Ticks | None = None
    mean_ms: float | None = Field(None, gt=0, description="The mean time to render a frame.")
    worst_ms: float | None = Field(None, gt=0, description="The longest time to render a frame.")
    late_frames: values.Count | None = None
    stack_bytes: int | None = Field(None, gt=0, description="The stack's high-water mark.")

    def model_post_init(self, context: Any) -> None:
        if {self.mean_ms, self.worst_ms, self.late_frames, self.stack_bytes} == {None}:
            raise ValueError("name at least one of mean_ms, worst_ms, late_frames and stack_bytes")

    def check(self, dry_run: DryRun) -> None:
        dry_run.roll(self.dice)

    def run(self, player: "Player") -> None:
        from rig.player.budget import FrameBudget

        budget = FrameBudget(self.mean_ms, self.worst_ms, self.late_frames, self.stack_bytes)
        player.roll(self.dice, shake_ticks=self.shake_ticks, whole=True, budget=budget)
