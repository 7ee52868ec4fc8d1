"""Bugs in the picture that leave `STATE` right."""

from dataclasses import replace

from rig.rules import Dice, Felt, GameState
from rig.rules.dice import DICE_COUNT
from rig.virtual.drawing.views import CamView, TableView
from rig.virtual.faults.family import Family, FaultKind, Sound
from rig.virtual.game import viewing
from rig.virtual.game.cam import DiceCam
from rig.virtual.game.machine import Machine
from rig.virtual.game.play import PlayScreen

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
