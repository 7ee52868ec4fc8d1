"""Which boards the user asked for, and on what terms."""

import os
from dataclasses import dataclass, field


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
            from rig.shelf.specs import without_login

            object.__setattr__(self, "boards", tuple(map(without_login, self.boards)))

    def option(self, name: str) -> str:
        """An option as this user would type it."""
        return self.option_prefix + name
