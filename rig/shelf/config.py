"""Which boards the user asked for, and each board as the shelf knows it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from rig.camera import PATIENCE_S


def new_run_id() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True)
class ShelfRequest:
    """Built-in types only, so that `asdict` of it can travel to an xdist worker."""

    boards: tuple[str, ...] = ()
    shelf_file: str | None = None
    root: str = "."
    allow_flash: bool = False
    over_budget: bool = False
    faults: tuple[str, ...] = ()
    strict: bool = False
    config_file: str | None = None  # None means firmware.yaml in the root, if there is one.
    # Processes with the same id share one quarantine and one per-run wear budget.
    run_id: str = field(default_factory=new_run_id)
    option_prefix: str = "--rig-"  # The `rig` command's options start with "--" alone.

    def __post_init__(self) -> None:
        if any("://" in spec for spec in self.boards):  # Commands and soak files repeat these.
            from rig.shelf.shelf_file import without_login

            object.__setattr__(self, "boards", tuple(map(without_login, self.boards)))

    def option(self, name: str) -> str:
        """An option as this user would type it."""
        return self.option_prefix + name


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
    spec: str = ""  # The value of their --board.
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
