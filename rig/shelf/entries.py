"""A board as the shelf knows it, whether it came from the command line or from a shelf file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from rig.camera import PATIENCE_S

# The chip's endurance is assumed to be 10,000 erases a page. Saves alternate between two pages,
# so this is half of the chip's life, and all of it for an image that leaves only one page.
LIFETIME_SAVES = 10_000
SAVES_A_RUN = 500

# Words that stand in place of a camera's address.
BUILT_IN_CAMERA = "virtual"
NO_CAMERA = "none"


class Kind(StrEnum):
    USB = "usb"
    PORT = "port"
    SIMULATOR = "simulator"
    VIRTUAL = "virtual"


@dataclass(frozen=True)
class Budget:
    """The most saves that the rig may cause on one board."""

    per_run: int = SAVES_A_RUN
    lifetime: int = LIFETIME_SAVES


@dataclass(frozen=True)
class BoardEntry:
    name: str
    kind: Kind
    key: str  # What it is locked and accounted under: the same in every run that uses the board.
    again_options: tuple[str, ...] = ()  # The arguments that select it.
    serial: str | None = None
    port: str | None = None
    command: tuple[str, ...] = ()  # A simulator's.
    settings: Mapping[str, str] = field(default_factory=dict)  # A virtual board's.
    virtual: bool = False  # The rig's own model, however it is reached: no firmware is tested.
    exclusive: bool = True  # False where every process starts one of its own.
    camera: str | None = field(default=None, repr=False)  # A URL can hold a password.
    camera_patience_s: float = PATIENCE_S
    labels: frozenset[str] = frozenset()
    power_cycle: tuple[str, ...] = field(default=(), repr=False)
    folder: Path | None = None  # Where its commands run.
    flash_writes: bool = True
    budget: Budget | None = None  # None where there is no flash to wear out.

    @property
    def physical(self) -> bool:
        return self.kind in (Kind.USB, Kind.PORT)

    @property
    def can_reset(self) -> bool:
        return self.kind is not Kind.SIMULATOR

    @property
    def has_camera(self) -> bool:
        return self.camera is not None
