"""Bugs between the framebuffer and the panel, which only a camera can see."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from rig.virtual.camera.panel import Panel
from rig.virtual.faults.family import Family, FaultKind, Sound

if TYPE_CHECKING:
    from rig.camera.pictures import Picture

PANEL = Family(FaultKind.PANEL, "dice_cam", "visual")
_SHOW = (Panel, "show")
_SHIFT_PX = 3
_last_before_cam: "WeakKeyDictionary[Panel, Picture]" = WeakKeyDictionary()


def _is_dice_cam(raw: bytes) -> bool:
    """A panel that fails from the start looks like a camera facing elsewhere, so some wait."""
    from rig.camera.screens import read_plate
    from rig.protocol.screenshot import Screenshot

    return read_plate(Screenshot(raw).indices) is not None


@PANEL.fault(_SHOW, "The panel goes dark in the dice cam")
def panel_dead(sound: "Sound[Picture]", panel: Panel, raw: bytes) -> "Picture":
    picture = sound(panel, raw).copy()
    if _is_dice_cam(raw):
        picture.fill(0)
    return picture


@PANEL.fault(_SHOW, "The dice cam's frames are never flushed, so the panel keeps its last picture")
def panel_stuck(sound: "Sound[Picture]", panel: Panel, raw: bytes) -> "Picture":
    if panel not in _last_before_cam or not _is_dice_cam(raw):
        _last_before_cam[panel] = sound(panel, raw)
    return _last_before_cam[panel].copy()


@PANEL.fault(_SHOW, "The panel's columns run from right to left")
def panel_mirrored(sound: "Sound[Picture]", panel: Panel, raw: bytes) -> "Picture":
    return sound(panel, raw)[:, ::-1].copy()


@PANEL.fault(_SHOW, "The panel's window is three columns out, and the picture wraps")
def panel_shifted(sound: "Sound[Picture]", panel: Panel, raw: bytes) -> "Picture":
    picture = sound(panel, raw)
    return picture[:, [column - _SHIFT_PX for column in range(picture.shape[1])]].copy()


@PANEL.fault(_SHOW, "The panel has red and blue swapped")
def panel_miscoloured(sound: "Sound[Picture]", panel: Panel, raw: bytes) -> "Picture":
    return sound(panel, raw)[:, :, ::-1].copy()
