"""The dice cam: dice shaken, thrown down a tray, and seen from a crane once they rest."""

from rig.virtual.drawing.dice_cam.painter import paint_cam

__all__ = ["paint_cam"]
