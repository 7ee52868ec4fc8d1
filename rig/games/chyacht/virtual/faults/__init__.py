"""Believable firmware bugs. Each replaces one function of the model, in this process only."""

from collections.abc import Callable

from rig.files.words import fold, unknown
from rig.games.chyacht.virtual.faults import buttons, saves, scoring
from rig.games.chyacht.virtual.faults.family import FaultKind, PlantedFault
from rig.games.chyacht.virtual.faults.pictures import DICE_CAM, PANEL
from rig.games.chyacht.virtual.faults.play import CRASHES, DICE, HANGS, HOUSE
from rig.games.chyacht.virtual.faults.scoring import JOKERS, MONEY
from rig.verdict import BadInput

__all__ = ["FAULTS", "FaultKind", "PlantedFault", "find_fault", "plant"]

_FAMILIES = (
    scoring.SCORING,
    JOKERS,
    MONEY,
    DICE,
    HOUSE,
    buttons.INPUT,
    saves.SAVES,
    DICE_CAM,
    PANEL,
    CRASHES,
    HANGS,
)
FAULTS: dict[str, PlantedFault] = {
    fault.name: fault for family in _FAMILIES for fault in family.faults
}


def find_fault(name: str) -> PlantedFault:
    fault = FAULTS.get(fold(name).replace("_", "-"))
    if fault is None:
        raise BadInput(f"{unknown('fault', name, FAULTS)} (`rig selftest --list` shows them all)")
    return fault


def plant(name: str) -> Callable[[], None]:
    """Plant a fault before the firmware is made. The result takes it out again."""
    return find_fault(name).plant()
