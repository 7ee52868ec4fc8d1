"""Whole games, made up so as to end on the edges of the rules."""

from random import Random

from rig.games.chyacht.rules import UPPER_BOXES, Box, Card, Dice, FirmwareConfig

Plan = list[tuple[Dice, Box]]

_TRIES = 2000
_CHANCE = range(6, 30)  # What five dice that are not all alike can add up to.


def dice_for(box: Box, random: Random) -> Dice:
    """Dice that suit the box."""
    a, b = random.sample(range(1, 7), 2)
    low = random.randint(1, 3)
    faces = {
        Box.THREE_KIND: [a] * 3,
        Box.FOUR_KIND: [a] * 4,
        Box.FULL_HOUSE: [a] * 3 + [b] * 2,
        Box.SMALL_STRAIGHT: [*range(low, low + 4)],
        Box.LARGE_STRAIGHT: [*range(1 + low % 2, 6 + low % 2)],
        Box.YACHT: [a] * 5,
        Box.CHANCE: [],
    }.get(box, [box + 1] * random.randint(2, 4))
    faces += [random.randint(1, 6) for _ in range(5 - len(faces))]
    return tuple(random.sample(faces, 5))


def any_dice(random: Random) -> Dice:
    """Every pattern is common, and so are near misses."""
    dice = list(dice_for(random.choice(list(Box)), random))
    if random.random() < 0.3:
        dice[random.randrange(5)] = random.randint(1, 6)
    return tuple(dice)


def plan_game(
    random: Random, config: FirmwareConfig, *, total: int | None = None, upper: int | None = None
) -> Plan:
    """One seat's turns, with this total or upper sum if the rules allow it."""
    for _ in range(_TRIES):
        card = Card(config)
        plan = _plan_all_but_chance(card, random, upper)
        gap = random.choice(_CHANCE) if total is None else total - card.total
        if gap in _CHANCE and upper in (None, card.upper_sum):
            break
    dice = _adding_up_to(gap if gap in _CHANCE else _CHANCE.start, random)
    plan.insert(random.randint(0, len(plan)), (dice, Box.CHANCE))
    return plan


def with_other_chance(plan: Plan, change: int, random: Random) -> Plan:
    """The same game, for so many points more where Chance has room for them."""
    return [
        (_adding_up_to(sum(dice) + change, random), box)
        if box is Box.CHANCE and sum(dice) + change in _CHANCE
        else (dice, box)
        for dice, box in plan
    ]


def plan_jokers(random: Random, config: FirmwareConfig) -> Plan:
    """A yacht or a scratched one, and then little else, so that jokers run out of places."""
    card = Card(config)
    first = dice_for(random.choice([Box.YACHT, Box.YACHT, Box.FULL_HOUSE]), random)
    plan = [(first, Box.YACHT)]
    card.score(first, Box.YACHT)
    favourite = random.randint(1, 6)
    while not card.is_complete:
        face = favourite if random.random() < 0.75 else random.randint(1, 6)
        dice = (face,) * 5 if random.random() < 0.9 else any_dice(random)
        plan.append((dice, random.choice(card.legal_boxes(dice))))
        card.score(*plan[-1])
    return plan


def _plan_all_but_chance(card: Card, random: Random, upper: int | None) -> Plan:
    luck, yachts = random.uniform(0.3, 1.3), random.choice([0, 0, 0.1, 0.3])
    plan: Plan = []
    while boxes := [box for box in card.open_boxes() if box is not Box.CHANCE]:
        box = random.choice(boxes)
        is_lucky = random.random() < luck or (upper and box in UPPER_BOXES)
        dice = dice_for(box, random) if is_lucky else any_dice(random)
        if random.random() < yachts:
            dice = dice_for(Box.YACHT, random)
        if legal := [it for it in card.legal_boxes(dice) if it is not Box.CHANCE]:
            plan.append((dice, box if box in legal else random.choice(legal)))
            card.score(*plan[-1])
    return plan


def _adding_up_to(points: int, random: Random) -> Dice:
    dice = [1] * 5
    while sum(dice) < points:
        dice[random.choice([index for index, face in enumerate(dice) if face < 6])] += 1
    if len(set(dice)) == 1:  # A yacht might be a joker.
        dice[:2] = dice[0] - 1, dice[1] + 1
    return tuple(dice)
