"""The steps that write flash or read it back."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from rig.files.models import StrictModel
from rig.games.chyacht.player.recovery import Damage
from rig.games.chyacht.steps import values
from rig.games.chyacht.steps.dry_run import YachtDryRun, YachtStep

if TYPE_CHECKING:
    from rig.games.chyacht.player.player import Player

MAX_SOAK_CYCLES = 1_000_000


class Save(YachtStep):
    """START, then SAVE & QUIT."""

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.require_table()
        dry_run.save()
        dry_run.on_title = True

    def run(self, player: "Player") -> None:
        player.save()


class Reboot(YachtStep):
    """Forget everything but the save. A hard reboot is a real reset."""

    short_key = "kind"
    kind: Literal["soft", "hard"] = "soft"

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.position = dry_run.require_save()
        dry_run.on_title = True
        dry_run.hard_reset |= self.kind == "hard"

    def run(self, player: "Player") -> None:
        player.reboot(hard=self.kind == "hard")


class Recover(YachtStep):
    """Boot from a damaged save page, and require the save before it. It needs the save hook."""

    short_key = "damage"
    damage: Damage

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.require_table()
        if dry_run.config.save_hook:
            dry_run.save(self.damage.writes)

    def run(self, player: "Player") -> None:
        player.recover(self.damage)


class Continue(YachtStep):
    """Pick CONTINUE on the title, and read every seat's card."""

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.require_save()
        if dry_run.position.is_over:
            dry_run.forbid("the game is over, so there is nothing to continue")
        dry_run.on_title = False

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


class SetOptions(YachtStep, OptionValues):
    """Change options through the menu, which saves."""

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.require_ante(self.ante)
        dry_run.save()

    def run(self, player: "Player") -> None:
        player.set_options(**self.chosen())


class Soak(YachtStep):
    """Play on, save, reboot, continue and compare, many times."""

    short_key = "cycles"
    cycles: int = Field(ge=1, le=MAX_SOAK_CYCLES)
    hard_every: int = Field(0, ge=0, description="Make every nth reboot a real reset. 0 is never.")

    def check(self, dry_run: YachtDryRun) -> None:
        dry_run.hard_reset |= 0 < self.hard_every <= self.cycles
        dry_run.lose_track()
        dry_run.save(self.cycles)

    def run(self, player: "Player") -> None:
        from rig.games.chyacht.soak.cycles import SaveCycles

        SaveCycles(player, player.settings.run_seed or 0).run(self.cycles, self.hard_every)
