"""Believable firmware bugs. Each replaces one function of the model, in this process only."""

from collections.abc import Callable

from rig.files.words import fold, unknown
from rig.verdict import BadInput
from rig.virtual.faults import (
    buttons,
    dice,
    dice_cam,
    house,
    jokers,
    money,
    panel,
    saves,
    scoring,
    stops,
)
from rig.virtual.faults.family import FaultKind, PlantedFault

__all__ = ["FAULTS", "FaultKind", "PlantedFault", "find_fault", "plant"]

_FAMILIES = (
    scoring.SCORING,
    jokers.JOKERS,
    money.MONEY,
    dice.DICE,
    house.HOUSE,
    buttons.INPUT,
    saves.SAVES,
    dice_cam.DICE_CAM,
    panel.PANEL,
    stops.CRASHES,
    stops.HANGS,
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
