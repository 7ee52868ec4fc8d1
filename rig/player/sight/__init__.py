"""Checks on what the board shows: its screenshots and, where there is a camera, its panel."""

from rig.player.sight.film import Film
from rig.player.sight.sight import Sight

__all__ = ["Film", "Sight"]
