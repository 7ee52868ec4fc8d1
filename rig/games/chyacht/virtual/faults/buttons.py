"""Bugs in what the buttons do."""

from rig.games.chyacht.rules import ALL_HELD, Box, Card, Dice, GameState, SaveState
from rig.games.chyacht.rules.controls import (
    LEFT,
    ON_CARD,
    ON_DICE,
    SELECT,
    START,
    B,
    Cursor,
    Intent,
    OptionsMenu,
    Pad,
    PauseMenu,
    TitleMenu,
)
from rig.games.chyacht.rules.dice import DICE_COUNT
from rig.games.chyacht.virtual.dice_cam import DiceCam
from rig.games.chyacht.virtual.faults.family import Family, FaultKind, Sound
from rig.games.chyacht.virtual.machine import Machine
from rig.games.chyacht.virtual.play import PlayScreen

INPUT = Family(FaultKind.INPUT, "controls")
_STEER = (Cursor, "steer")
_Steer = Sound[Intent | None]


@INPUT.fault(_STEER, "A box worth 0 is taken at the first A")
def zero_taken_at_once(sound: _Steer, cursor: Cursor, game: GameState, pad: Pad) -> Intent | None:
    cursor.asked_once = cursor.box
    return sound(cursor, game, pad)


@INPUT.fault(_STEER, "Moving on the card does not forget the first A on a box worth 0")
def first_a_remembered(sound: _Steer, cursor: Cursor, game: GameState, pad: Pad) -> Intent | None:
    asked_once = cursor.asked_once
    intent = sound(cursor, game, pad)
    if cursor.asked_once is None:
        cursor.asked_once = asked_once
    return intent


@INPUT.fault(_STEER, "LEFT on the first die wraps to the last")
def tray_cursor_wraps(sound: _Steer, cursor: Cursor, game: GameState, pad: Pad) -> Intent | None:
    if cursor.focus == ON_DICE and cursor.die == 0 and pad.repeating & LEFT:
        cursor.die = DICE_COUNT
    return sound(cursor, game, pad)


@INPUT.fault(_STEER, "B does not leave the card")
def card_ignores_b(sound: _Steer, cursor: Cursor, game: GameState, pad: Pad) -> Intent | None:
    if cursor.focus == ON_CARD:
        pad.pressed &= ~B
    return sound(cursor, game, pad)


@INPUT.fault((Card, "best_box"), "Of boxes worth the same, the cursor goes to the last")
def best_box_tie_high(_sound: Sound[Box], card: Card, dice: Dice) -> Box:
    offers = card.offers(dice)
    return max(reversed(offers), key=offers.__getitem__)


@INPUT.fault((GameState, "why_no_roll"), "A roll with all five dice held is not refused", "scoring")
def roll_with_all_held(sound: Sound[str | None], game: GameState) -> str | None:
    return None if game.held == ALL_HELD and game.rolls_left else sound(game)


@INPUT.fault((DiceCam, "lets_go"), "B during a shake throws the dice")
def b_throws(sound: Sound[bool], cam: DiceCam, pad: Pad) -> bool:
    return bool(pad.pressed & B) or sound(cam, pad)


@INPUT.fault((Pad, "sample"), "A held direction never repeats")
def no_repeat(sound: Sound[None], pad: Pad, buttons: int) -> None:
    sound(pad, buttons)
    pad.repeating = pad.pressed


@INPUT.fault((PlayScreen, "take_players_input"), "SELECT does not show the next card")
def select_ignored(sound: Sound[None], play: PlayScreen, pad: Pad) -> None:
    pad.pressed &= ~SELECT
    sound(play, pad)


@INPUT.fault((PlayScreen, "wants_pause"), "START pauses while the dice are in the cam")
def pause_in_cam(_sound: Sound[bool], play: PlayScreen, pad: Pad) -> bool:
    return bool(pad.pressed & START) and not play.show.steps_left


@INPUT.fault((PauseMenu, "steer"), "B does not resume from the pause menu")
def pause_ignores_b(
    sound: Sound[str | None], menu: PauseMenu, save_state: SaveState, pad: Pad
) -> str | None:
    pad.pressed &= ~B
    return sound(menu, save_state, pad)


@INPUT.fault((PauseMenu, "open"), "The pause menu opens where it was left, not on RESUME")
def pause_keeps_item(_sound: Sound[None], menu: PauseMenu) -> None:
    menu.is_open = True


@INPUT.fault((TitleMenu, "steer"), "START picks nothing on the title")
def title_ignores_start(
    sound: Sound[str | None], menu: TitleMenu, save_state: SaveState, pad: Pad
) -> str | None:
    pad.pressed &= ~START
    return sound(menu, save_state, pad)


@INPUT.fault((OptionsMenu, "cycle"), "LEFT cycles an option forward")
def option_left_goes_right(
    sound: Sound[None], menu: OptionsMenu, save_state: SaveState, step: int
) -> None:
    sound(menu, save_state, abs(step))


@INPUT.fault((Cursor, "move_on_card"), "UP at the top of the card wraps to the bottom")
def card_wraps(sound: Sound[None], cursor: Cursor, across: int, down: int) -> None:
    bottom = {Box.ONES: Box.SIXES, Box.THREE_KIND: Box.CHANCE}.get(cursor.box)
    sound(cursor, across, down)
    if down < 0 and bottom is not None:
        cursor.box = bottom


@INPUT.fault((Machine, "tick_stats"), "A tap of SELECT clears the statistics")
def stats_cleared_at_once(sound: Sound[None], machine: Machine) -> None:
    if machine.pad.pressed & SELECT:
        machine.clear_stats()
    sound(machine)
