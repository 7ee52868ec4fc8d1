"""Bugs in the dice and the house's judgement, and those that stop the game."""

from dataclasses import replace

from rig.games.chyacht.rules import ALL_HELD, Box, Card, Dice, DiceSource, GameState, Scored, house
from rig.games.chyacht.rules.controls import Intent
from rig.games.chyacht.rules.dice import held_indices
from rig.games.chyacht.virtual.dice_cam import DiceCam
from rig.games.chyacht.virtual.faults.family import Family, FaultKind, Sound
from rig.games.chyacht.virtual.memory import Memory
from rig.games.chyacht.virtual.play import HouseHand
from rig.virtual.console import Crashed, Hung

DICE = Family(FaultKind.DICE, "scoring")
_THROW = (DiceSource, "throw")


@DICE.fault((DiceSource, "next_face"), "A face is the generator's state modulo 6")
def faces_by_modulo(sound: Sound[int], source: DiceSource) -> int:
    sound(source)
    return 1 + source.state % 6


@DICE.fault((DiceSource, "seed"), "Seed 0 is taken as it is, and the generator sticks")
def seed_zero_sticks(_sound: Sound[None], source: DiceSource, seed: int) -> None:
    source.state = seed


@DICE.fault(_THROW, "Held dice take a step of the generator too")
def held_dice_take_steps(sound: Sound[Dice], source: DiceSource, dice: Dice, held: int) -> Dice:
    thrown = sound(source, dice, 0)
    return tuple(dice[die] if held >> die & 1 else face for die, face in enumerate(thrown))


@DICE.fault(_THROW, "A forced roll takes a step of the generator")
def forced_roll_takes_step(sound: Sound[Dice], source: DiceSource, dice: Dice, held: int) -> Dice:
    if source.forced:
        source.next_face()
    return sound(source, dice, held)


@DICE.fault(_THROW, "The fifth die is thrown even when it is held")
def fifth_hold_ignored(sound: Sound[Dice], source: DiceSource, dice: Dice, held: int) -> Dice:
    return sound(source, dice, held & 0b01111)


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


CRASHES = Family(FaultKind.CRASH)
HANGS = Family(FaultKind.HANG)
_LOAD_ACCESS_FAULT, _STORE_MISALIGNED = 5, 6  # RISC-V's mcause


def _trap(mcause: int, mepc: int, mtval: int) -> Crashed:
    return Crashed(
        {"mcause": mcause, "mepc": mepc, "mtval": mtval, "ra": mepc - 0x1A4, "sp": 0x20004E10}
    )


@CRASHES.fault((GameState, "score"), "A 100 bonus reads past the end of a table", "joker")
def crash_on_yacht_bonus(sound: Sound[Scored], game: GameState, box: Box) -> Scored:
    scored = sound(game, box)
    if scored.yacht_bonus:
        raise _trap(_LOAD_ACCESS_FAULT, 0x7A3C, 0x20005004)
    return scored


@CRASHES.fault(
    (Memory, "save_and_quit"), "Saving a third card is a misaligned store", "save_mid_turn"
)
def crash_on_party_save(sound: Sound[None], memory: Memory) -> None:
    if len(memory.game.cards) > 2:
        raise _trap(_STORE_MISALIGNED, 0x9B12, 0x20000A5E)
    sound(memory)


@HANGS.fault((house, "plan_holds"), "The house plans for ever over five of a kind", "dealer")
def hang_in_house_plan(sound: Sound[int], card: Card, dice: Dice) -> int:
    if len(set(dice)) == 1:
        raise Hung
    return sound(card, dice)


@HANGS.fault((DiceCam, "throw"), "The physics never ends for a single die", "scoring")
def hang_on_single_die(sound: Sound[None], cam: DiceCam, game: GameState) -> None:
    sound(cam, game)
    if len(cam.thrown_faces) == 1:
        raise Hung
