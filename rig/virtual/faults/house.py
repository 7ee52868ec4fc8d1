"""Bugs in the house player's judgement."""

from dataclasses import replace

from rig.rules import ALL_HELD, Box, Card, Dice, GameState, house
from rig.rules.controls.cursor import Intent
from rig.rules.dice import held_indices
from rig.virtual.faults.family import Family, FaultKind, Sound
from rig.virtual.game.house import HouseHand

HOUSE = Family(FaultKind.HOUSE, "dealer")
_PICK = (house, "pick_box")
_PLAN = (house, "plan_holds")


@HOUSE.fault(_PICK, "The house takes the box with the most points, whatever its par")
def house_is_greedy(_sound: Sound[Box], card: Card, dice: Dice) -> Box:
    return card.best_box(dice)


@HOUSE.fault(_PICK, "Of two boxes of equal value, the house takes the higher")
def house_box_tie_high(_sound: Sound[Box], card: Card, dice: Dice) -> Box:
    values = house.box_values(card, dice)
    return max(reversed(values), key=values.__getitem__)


@HOUSE.fault(_PICK, "The house still chases the upper bonus once it has it")
def house_chases_won_bonus(sound: Sound[Box], card: Card, dice: Dice) -> Box:
    return sound(replace(card, config=replace(card.config, upper_bonus_from=1000)), dice)


@HOUSE.fault(_PLAN, "The house's holds take no account of the upper bonus")
def house_ignores_upper_bonus(sound: Sound[int], card: Card, dice: Dice) -> int:
    return sound(replace(card, config=replace(card.config, house_upper_value=0)), dice)


@HOUSE.fault(_PLAN, "The house's holds take no account of the 100 bonus")
def house_ignores_yacht_bonus(sound: Sound[int], card: Card, dice: Dice) -> int:
    return sound(replace(card, config=replace(card.config, house_yacht_bonus_value=0)), dice)


@HOUSE.fault(_PLAN, "Of two like dice, the house holds the left one")
def house_hold_tie_low(sound: Sound[int], card: Card, dice: Dice) -> int:
    def kept(mask: int) -> list[int]:
        return sorted(dice[die] for die in held_indices(mask))

    wanted = kept(sound(card, dice))
    return next(mask for mask in range(ALL_HELD + 1) if kept(mask) == wanted)


@HOUSE.fault((HouseHand, "work_on_holds"), "The house never takes its third roll")
def house_skips_third_roll(
    sound: Sound[Intent | None], hand: HouseHand, game: GameState
) -> Intent | None:
    if game.rolls_left == 1:
        hand.plan = ALL_HELD
    return sound(hand, game)
