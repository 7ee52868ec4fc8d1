"""A way of picking boxes that weighs what each would be worth if it were kept for later."""

import math
from collections import Counter
from functools import cache
from itertools import product

from rig.rules.boxes import BOXES, UPPER_BOXES, Box, points_by_box
from rig.rules.card import Card
from rig.rules.dice import DICE_COUNT, FACES, Dice
from rig.rules.tuning import FirmwareConfig


def far_sighted_box(card: Card, dice: Dice) -> Box:
    """The legal box that gains most now against what the rest of the card can then expect."""
    offers = card.offers(dice)
    future = _future_points(card.config)
    open_mask = sum(1 << box for box in card.open_boxes())

    def outlook(box: Box) -> float:
        return offers[box] + future[open_mask ^ 1 << box] + _bonus_outlook(card, box, offers[box])

    return max(offers, key=outlook)


def _bonus_outlook(card: Card, box: Box, points: int) -> float:
    """The upper bonus, weighted by a rough chance of still reaching it."""
    upper_sum = card.upper_sum + (points if box in UPPER_BOXES else 0)
    missing = card.config.upper_bonus_from - upper_sum
    faces = [other + 1 for other in card.open_boxes(UPPER_BOXES) if other != box]
    if missing <= 0 or not faces:
        return card.config.upper_bonus * (missing <= 0)
    # An upper box gets about two of its face, give or take one.
    shortfall = (missing - 2 * sum(faces)) / math.hypot(*faces)
    return card.config.upper_bonus * math.erfc(shortfall / math.sqrt(2)) / 2


@cache
def _future_points(config: FirmwareConfig) -> list[float]:
    """For each set of open boxes, the mean of the best play with one roll a turn, bonuses aside."""
    import numpy as np  # Only this picker needs it, and the rules must import quickly.

    rolls = Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=DICE_COUNT))
    chances = np.array(list(rolls.values())) / rolls.total()
    points = np.array([points_by_box(roll, config) for roll in rolls], dtype=float)
    future = [0.0] * (1 << len(BOXES))
    for mask in range(1, len(future)):
        boxes = [box for box in range(len(BOXES)) if mask >> box & 1]
        outlooks = points[:, boxes] + [future[mask ^ 1 << box] for box in boxes]
        future[mask] = float(chances @ outlooks.max(axis=1))
    return future
