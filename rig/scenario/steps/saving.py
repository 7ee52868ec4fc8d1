"""The steps that write flash or read it back."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from rig.files.models import StrictModel
from rig.scenario import values
from rig.scenario.outline import Outline
from rig.scenario.steps.base import Step

if TYPE_CHECKING:
    from rig.player.player import Player

MAX_SOAK_CYCLES = 1_000_000


class Save(Step):
    """START, then SAVE & QUIT."""

    def foresee(self, outline: Outline) -> None:
        outline.require_table()
        outline.save()
        outline.on_title = True

    def run(self, player: "Player") -> None:
        player.save()


class Reboot(Step):
    """Forget everything but the save. A hard reboot is a real reset."""

    short_key = "kind"
    kind: Literal["soft", "hard"] = "soft"

    def foresee(self, outline: Outline) -> None:
        outline.position = outline.require_save()
        outline.on_title = True
        outline.hard_reset |= self.kind == "hard"

    def run(self, player: "Player") -> None:
        player.reboot(hard=self.kind == "hard")


class Continue(Step):
    """Pick CONTINUE on the title, and read every seat's card."""

    def foresee(self, outline: Outline) -> None:
        outline.require_save()
        if outline.position.is_over:
            outline.forbid("the game is over, so there is nothing to continue")
        outline.on_title = False

    def run(self, player: "Player") -> None:
        player.continue_game()


class OptionValues(StrictModel):
    ante: values.Money | None = None
    speed: values.SpeedName | None = None
    felt: values.FeltName | None = None
    sound: values.Switch | None = None

    def model_post_init(self, context: Any) -> None:
        if not self.chosen():
            raise ValueError("name at least one of ante, speed, felt and sound")

    def chosen(self) -> dict[str, Any]:
        return {
            row: value if row in ("ante", "sound") else str(value)
            for row, value in self
            if value is not None
        }


class SetOptions(Step, OptionValues):
    """Change options through the menu, which saves."""

    def foresee(self, outline: Outline) -> None:
        outline.require_ante(self.ante)
        outline.save()

    def run(self, player: "Player") -> None:
        player.set_options(**self.chosen())


class Soak(Step):
    """Play on, save, reboot, continue and compare, many times."""

    short_key = "cycles"
    cycles: int = Field(ge=1, le=MAX_SOAK_CYCLES)
    hard_every: int = Field(0, ge=0, description="Make every nth reboot a real reset. 0 is never.")

    def foresee(self, outline: Outline) -> None:
        outline.hard_reset |= 0 < self.hard_every <= self.cycles
        outline.lose_track()
        outline.save(self.cycles)

    def run(self, player: "Player") -> None:
        from rig.player.cycles import SaveCycles

        SaveCycles(player, player.settings.run_seed or 0).run(self.cycles, self.hard_every)
