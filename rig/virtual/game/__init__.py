"""A tick-exact model of CHYacht's firmware."""

from rig.virtual.game.firmware import Firmware

__all__ = ["Firmware"]
