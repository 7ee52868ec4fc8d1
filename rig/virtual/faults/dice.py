"""Bugs in the generator and in which dice are thrown."""

from rig.rules import Dice, DiceSource
from rig.virtual.faults.family import Family, FaultKind, Sound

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
