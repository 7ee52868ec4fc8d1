"""Bugs in five of a kind, once the yacht box is full."""

from rig.rules import Box, Card, Dice
from rig.rules.boxes import is_five_of_a_kind
from rig.virtual.faults.family import Family, FaultKind, Sound
from rig.virtual.faults.scoring import OFFERS, Offers, repriced

JOKERS = Family(FaultKind.JOKERS, "joker")
_BONUS = (Card, "earns_yacht_bonus")
_LEGAL = (Card, "legal_boxes")


@JOKERS.fault(_BONUS, "A further yacht earns no 100")
def no_yacht_bonus(_sound: Sound[bool], _card: Card, _dice: Dice) -> bool:
    return False


@JOKERS.fault(_BONUS, "The 100 is paid with 0 in the yacht box too")
def bonus_on_zeroed_yacht(_sound: Sound[bool], card: Card, dice: Dice) -> bool:
    return card.is_joker(dice)


@JOKERS.fault(_BONUS, "Only the first further yacht earns the 100")
def yacht_bonus_once(sound: Sound[bool], card: Card, dice: Dice) -> bool:
    return sound(card, dice) and not card.bonus_yachts


@JOKERS.fault(_BONUS, "A joker that has to go in a box for 0 earns no 100")
def no_bonus_for_zero(sound: Sound[bool], card: Card, dice: Dice) -> bool:
    return sound(card, dice) and any(card.offers(dice).values())


@JOKERS.fault((Card, "is_joker"), "With 0 in the yacht box there is no joker")
def no_joker_after_zero(sound: Sound[bool], card: Card, dice: Dice) -> bool:
    return sound(card, dice) and card.boxes[Box.YACHT] != 0


@JOKERS.fault(_LEGAL, "A joker may go in a lower box while its own upper box is open")
def joker_skips_own_box(sound: Sound[list[Box]], card: Card, dice: Dice) -> list[Box]:
    lower = [box for box in card.open_boxes() if box > Box.SIXES]
    return sorted({*sound(card, dice), *lower})


@JOKERS.fault(_LEGAL, "A joker may go in another upper box while a lower one is open")
def joker_upper_too_soon(sound: Sound[list[Box]], card: Card, dice: Dice) -> list[Box]:
    return sound(card, dice) if card.boxes[dice[0] - 1] is None else card.open_boxes()


@JOKERS.fault(OFFERS, "A joker is worth nothing as a large straight")
def joker_no_large_straight(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    return repriced(sound(card, dice), Box.LARGE_STRAIGHT, 0, when=card.is_joker(dice))


@JOKERS.fault(OFFERS, "Five of a kind is a full house while the yacht box is open")
def yacht_is_full_house(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    points = card.config.full_house
    return repriced(sound(card, dice), Box.FULL_HOUSE, points, when=is_five_of_a_kind(dice))
