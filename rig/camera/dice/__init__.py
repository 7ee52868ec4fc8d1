"""Reads the faces of dice at rest in the dice cam. It is never told what was rolled."""

from rig.camera.dice.outline import outline_dice
from rig.camera.dice.reader import DiceReading, DieReading, read_dice

__all__ = ["DiceReading", "DieReading", "outline_dice", "read_dice"]
