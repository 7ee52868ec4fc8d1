"""Capture, calibration and reading the screen. OpenCV loads only when a name here is first used."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rig.camera.calibration.fitting import calibrate
    from rig.camera.calibration.model import Calibration
    from rig.camera.dice import DiceReading, read_dice

__all__ = ["Calibration", "DiceReading", "calibrate", "read_dice"]

PATIENCE_S = 3.0  # For a late stream or a hunting lens, before a wrong picture is believed.

_HOMES = {
    "Calibration": "rig.camera.calibration.model",
    "DiceReading": "rig.camera.dice",
    "calibrate": "rig.camera.calibration.fitting",
    "read_dice": "rig.camera.dice",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
