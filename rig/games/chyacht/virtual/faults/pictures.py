"""Bugs in the picture, or between it and the panel, that leave `STATE` right."""

from dataclasses import replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from rig.games.chyacht.rules import Dice, Felt, GameState
from rig.games.chyacht.rules.dice import DICE_COUNT
from rig.games.chyacht.virtual import viewing
from rig.games.chyacht.virtual.dice_cam import DiceCam
from rig.games.chyacht.virtual.drawing import pips
from rig.games.chyacht.virtual.faults.family import Family, FaultKind, Sound
from rig.games.chyacht.virtual.machine import Machine
from rig.games.chyacht.virtual.play import PlayScreen
from rig.games.chyacht.virtual.views import CamView, TableView
from rig.virtual.camera import Panel

if TYPE_CHECKING:
    from rig.camera.pictures import Picture

DICE_CAM = Family(FaultKind.DICE_CAM, "dice_cam", "visual")
_CAM_VIEW = (viewing, "cam_view")
_TABLE_VIEW = (viewing, "table_view")


def _last_turned_over(faces: Dice) -> Dice:
    return (*faces[:-1], *(7 - face for face in faces[-1:]))


def _mispainted(view: CamView, *, when: bool) -> CamView:
    return replace(view, thrown=_last_turned_over(view.thrown)) if when else view


@DICE_CAM.fault(_CAM_VIEW, "One die lands with the rolled face down")
def wrong_face(sound: Sound[CamView], play: PlayScreen) -> CamView:
    return _mispainted(sound(play), when=True)


@DICE_CAM.fault(_CAM_VIEW, "One tumble in twenty leaves a die on a wrong face", intermittent=True)
def wrong_face_sometimes(sound: Sound[CamView], play: PlayScreen) -> CamView:
    return _mispainted(sound(play), when=play.cam.tumble.seed % 20 == 0)


@DICE_CAM.fault(_CAM_VIEW, "A die thrown alone lands on a wrong face")
def wrong_face_alone(sound: Sound[CamView], play: PlayScreen) -> CamView:
    return _mispainted(sound(play), when=len(play.cam.thrown_faces) == 1)


@DICE_CAM.fault(_CAM_VIEW, "One of the dealer's dice lands on a wrong face")
def wrong_face_for_dealer(sound: Sound[CamView], play: PlayScreen) -> CamView:
    return _mispainted(sound(play), when=play.memory.game.is_dealers_turn)


@DICE_CAM.fault(_CAM_VIEW, "On red felt, one of the fourth seat's dice lands on a wrong face")
def wrong_face_on_red(sound: Sound[CamView], play: PlayScreen) -> CamView:
    is_red = play.memory.save_state.options.felt is Felt.RED
    return _mispainted(sound(play), when=is_red and play.cam.seat == 3)


@DICE_CAM.fault((pips, "of_face"), "A six in the cam has a pip missing")
def pip_missing(sound: Sound[pips.Pips], face: int) -> pips.Pips:
    return sound(face)[:5]


@DICE_CAM.fault((DiceCam, "paint_faces"), "The first dice are painted, not the thrown ones")
def faces_by_position(sound: Sound[None], cam: DiceCam, game: GameState) -> None:
    sound(cam, game)
    cam.thrown_faces = game.dice[: len(cam.thrown_faces)]


@DICE_CAM.fault(_CAM_VIEW, "The plate shows a held die's opposite face")
def plate_wrong_face(sound: Sound[CamView], play: PlayScreen) -> CamView:
    view = sound(play)
    return replace(view, held=_last_turned_over(view.held))


@DICE_CAM.fault(_CAM_VIEW, "A yacht gets no banner and no confetti", "visual")
def no_confetti(sound: Sound[CamView], play: PlayScreen) -> CamView:
    view = sound(play)
    is_yacht = len(set(view.thrown + view.held)) == 1
    return replace(view, banner="") if is_yacht else view


@DICE_CAM.fault(_TABLE_VIEW, "The tray marks the holds from right to left")
def tray_holds_mirrored(sound: Sound[TableView], machine: Machine) -> TableView:
    view = sound(machine)
    return replace(view, held=int(f"{view.held:0{DICE_COUNT}b}"[::-1], 2))


@DICE_CAM.fault(_TABLE_VIEW, "The yacht box is lettered without its 100s", "joker")
def card_hides_bonus(sound: Sound[TableView], machine: Machine) -> TableView:
    view = sound(machine)
    return replace(view, boxes=tuple(machine.memory.game.cards[view.seat_shown].boxes))


PANEL = Family(FaultKind.PANEL, "dice_cam", "visual")
_SHOW = (Panel, "show")
_SHIFT_PX = 3
_last_before_cam: "WeakKeyDictionary[Panel, Picture]" = WeakKeyDictionary()


def _is_dice_cam(raw: bytes) -> bool:
    """A panel that fails from the start looks like a camera facing elsewhere, so some wait."""
    from rig.games.chyacht.vision.look import built_in_look
    from rig.protocol.screenshot import Screenshot

    return built_in_look("virtual").read("plate/roll", Screenshot(raw)) is not None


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
