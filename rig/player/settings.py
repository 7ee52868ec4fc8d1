"""How a run wants its games played."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from rig.rules import STOCK, FirmwareConfig

if TYPE_CHECKING:
    from rig.camera.goldens import Goldens

Pace = Literal["hurried", "player"]

DEFAULT_SEED = 1


@dataclass(frozen=True)
class PlayerSettings:
    config: FirmwareConfig = STOCK
    goldens: "Goldens | None" = None
    run_seed: int | None = None  # For games that name no seed.
    shake_variant: int = 0  # Above 0, every throw gets another shake than it would have had.
