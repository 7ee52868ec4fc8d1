"""Readers for the flat screens. They take a screenshot's palette indices; None is "cannot tell"."""

from rig.camera.screens.card import CardReading, read_card
from rig.camera.screens.flat_dice import PlateReading, TrayReading, read_plate, read_tray
from rig.camera.screens.options import OptionsReading, read_options
from rig.camera.screens.statistics import StatsReading, read_stats

__all__ = [
    "CardReading",
    "OptionsReading",
    "PlateReading",
    "StatsReading",
    "TrayReading",
    "read_card",
    "read_options",
    "read_plate",
    "read_stats",
    "read_tray",
]
