"""Picks dice that land on the edges of the rules, which fair dice seldom do."""

import math
import random
from itertools import combinations_with_replacement

from rig.rules import STOCK, Box, Card, Dice
from rig.rules.dice import DICE_COUNT, FACES
from rig.rules.house import box_values

_ALL_HANDS = tuple(combinations_with_replacement(FACES, DICE_COUNT))
_TRIES_FOR_A_TOTAL = 60

Turn = tuple[Dice, Box]


def any_hand(chance: random.Random) -> Dice:
    """Mostly a combination, or one die short of it."""
    face, other = chance.sample(FACES, 2)
    start = chance.randint(1, 3)
    shapes: tuple[list[int], ...] = (
        [face] * chance.randint(3, 5),
        [face] * 3 + [other] * 2,
        [face] * 2 + [other] * 2,
        list(range(start, start + 4)),
        list(range(min(start, 2), min(start, 2) + 5)),
        chance.sample(FACES, DICE_COUNT),
        [],
    )
    return _filled(chance, chance.choice(shapes), list(FACES))


def with_count(chance: random.Random, face: int, count: int) -> Dice:
    return _filled(chance, [face] * count, [other for other in FACES if other != face])


def close_call(chance: random.Random, card: Card) -> Dice:
    """A hand whose two best boxes are worth the same to the house, or as nearly as any."""

    def margin(dice: Dice) -> float:
        best, *others = sorted(box_values(card, dice).values(), reverse=True)
        return best - others[0] if others else math.inf

    hand = min(chance.sample(_ALL_HANDS, len(_ALL_HANDS)), key=margin)
    return _filled(chance, list(hand), [])


def upper_section(chance: random.Random, wanted_sum: int) -> list[Turn]:
    """Turns for an empty card whose upper boxes come to the sum, or as near as can be found."""
    faces = FACES[chance.randint(0, 2) :]  # The bonus is due even with boxes still open.
    tries = ({face: chance.randint(0, 4) for face in faces} for _ in range(300))
    counts = min(tries, key=lambda it: abs(sum(face * n for face, n in it.items()) - wanted_sum))
    turns = [(with_count(chance, face, n), Box(face - 1)) for face, n in counts.items() if n]
    chance.shuffle(turns)
    return turns


def card_coming_to(chance: random.Random, card: Card, total: int) -> list[Turn] | None:
    """Turns that fill the rest of the card and leave exactly this total, if any are found."""
    for _ in range(_TRIES_FOR_A_TOTAL):
        trial, turns = card.copy(), []
        while len(trial.open_boxes()) > 1:
            turns.append(_turn_toward(chance, trial, total))
            trial.score(*turns[-1])
        for dice in chance.sample(_ALL_HANDS, len(_ALL_HANDS)):
            last = (dice, trial.open_boxes()[0])
            if _total_after(trial, last) == total:
                return [*turns, last]
    return None


def _turn_toward(chance: random.Random, card: Card, total: int) -> Turn:
    """Of a few turns, the one after which ordinary play would end nearest to the total."""
    hands = [any_hand(chance) for _ in range(6)]
    hands.append((chance.choice(FACES),) * DICE_COUNT)  # The top tiers take several yachts.
    turns = [(dice, chance.choice(card.legal_boxes(dice))) for dice in hands]
    turns += [(dice, card.best_box(dice)) for dice, _ in turns]
    pars = {box: STOCK.house_par[box] / STOCK.house_point_value for box in card.open_boxes()}
    missing = total - sum(pars.values())
    return min(turns, key=lambda turn: abs(_total_after(card, turn) - pars[turn[1]] - missing))


def _total_after(card: Card, turn: Turn) -> int:
    trial = card.copy()
    trial.score(*turn)
    return trial.total


def _filled(chance: random.Random, dice: list[int], faces: list[int]) -> Dice:
    dice = dice + chance.choices(faces, k=DICE_COUNT - len(dice))
    chance.shuffle(dice)
    return tuple(dice)
