"""Bugs in the boxes, the upper bonus and the order of turns."""

from rig.rules import UPPER_BOXES, Box, Card, Dice, GameState, Mode
from rig.virtual.faults.family import Family, FaultKind, Sound

SCORING = Family(FaultKind.SCORING, "scoring")
OFFERS = (Card, "offers")
Offers = dict[Box, int]


def repriced(offers: Offers, box: Box, points: int, *, when: bool) -> Offers:
    return {**offers, box: points} if when and box in offers else offers


def _counts(dice: Dice) -> list[int]:
    return sorted(map(dice.count, set(dice)))


@SCORING.fault(OFFERS, "Four alike are not accepted as three of a kind")
def three_kind_exactly(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    return repriced(sound(card, dice), Box.THREE_KIND, 0, when=4 in _counts(dice))


@SCORING.fault(OFFERS, "Four of a kind adds up the four, not all five dice")
def four_kind_sums_four(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    points = 4 * max(dice, key=dice.count)
    return repriced(sound(card, dice), Box.FOUR_KIND, points, when=4 in _counts(dice))


@SCORING.fault(OFFERS, "Two pairs pass for a full house")
def two_pairs_full_house(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    points = card.config.full_house
    return repriced(sound(card, dice), Box.FULL_HOUSE, points, when=_counts(dice) == [1, 2, 2])


@SCORING.fault(OFFERS, "3 4 5 6 is not seen as a small straight")
def small_straight_misses_top(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    is_missed = 2 not in dice and not card.is_joker(dice)
    return repriced(sound(card, dice), Box.SMALL_STRAIGHT, 0, when=is_missed)


@SCORING.fault(OFFERS, "A pair inside a small straight breaks the run")
def pair_breaks_straight(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    inner = sorted(dice)[1:4]
    is_broken = len(set(dice)) == 4 and len(set(inner)) < 3
    return repriced(sound(card, dice), Box.SMALL_STRAIGHT, 0, when=is_broken)


@SCORING.fault(OFFERS, "Any five different faces make a large straight")
def large_straight_with_gap(sound: Sound[Offers], card: Card, dice: Dice) -> Offers:
    points = card.config.large_straight
    return repriced(sound(card, dice), Box.LARGE_STRAIGHT, points, when=len(set(dice)) == 5)


@SCORING.fault((Card, "has_upper_bonus"), "The upper bonus needs 64")
def upper_bonus_from_64(_sound: Sound[bool], card: Card) -> bool:
    return card.upper_sum > card.config.upper_bonus_from


@SCORING.fault((Card, "has_upper_bonus"), "The upper bonus comes at 62")
def upper_bonus_from_62(_sound: Sound[bool], card: Card) -> bool:
    return card.upper_sum >= card.config.upper_bonus_from - 1


@SCORING.fault((Card, "has_upper_bonus"), "The upper bonus waits until all six boxes are full")
def upper_bonus_late(sound: Sound[bool], card: Card) -> bool:
    return sound(card) and not card.open_boxes(UPPER_BOXES)


@SCORING.fault((Card, "legal_boxes"), "A box that holds 0 can be scored again")
def zeroed_box_reopens(sound: Sound[list[Box]], card: Card, dice: Dice) -> list[Box]:
    zeroed = [] if card.is_joker(dice) else [box for box in Box if card.boxes[box] == 0]
    return sorted([*sound(card, dice), *zeroed])


@SCORING.fault((GameState, "pass_turn"), "Scoring does not clear the holds")
def holds_survive_score(sound: Sound[None], game: GameState) -> None:
    held = game.held
    sound(game)
    game.held = held


@SCORING.fault((GameState, "pass_turn"), "The fourth seat never gets a turn", "party")
def fourth_seat_skipped(sound: Sound[None], game: GameState) -> None:
    sound(game)
    if game.mode is Mode.PARTY4 and game.seat == 3:
        sound(game)
