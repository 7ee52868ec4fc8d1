"""What every step is."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from rig.files.models import StrictModel
from rig.scenario.outline import DryRun

if TYPE_CHECKING:
    from rig.player.player import Player


class Step(StrictModel):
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

    def check(self, dry_run: DryRun) -> None:
        """At collection: note what the step needs, and raise BadInput if it cannot be made."""

    @abstractmethod
    def run(self, player: "Player") -> None: ...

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
