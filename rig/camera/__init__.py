"""Capture, calibration and goldens. OpenCV loads only when a name here is first used."""

from typing import TYPE_CHECKING

from rig import lazy_names

if TYPE_CHECKING:
    from rig.camera.calibration.calibration import Calibration
    from rig.camera.calibration.fit import calibrate
    from rig.games.chyacht.vision.dice import DiceReading, read_dice
else:
    __getattr__ = lazy_names(
        {
            "Calibration": "rig.camera.calibration.calibration",
            "calibrate": "rig.camera.calibration.fit",
            # CHYacht's dice reader was released under this package's name.
            "DiceReading": "rig.games.chyacht.vision.dice",
            "read_dice": "rig.games.chyacht.vision.dice",
        }
    )

__all__ = ["Calibration", "DiceReading", "calibrate", "read_dice"]

PATIENCE_S = 3.0  # For a late stream or a hunting lens, before a wrong picture is believed.
