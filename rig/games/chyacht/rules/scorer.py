"""A plain scorer: one final roll a turn, no holds and no money."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from rig.games.chyacht.rules.card import BOXES, UPPER_BOXES, Box, Card, parse_box, points_by_box
from rig.games.chyacht.rules.config import STOCK, FirmwareConfig
from rig.games.chyacht.rules.dice import DICE_COUNT, FACES, Dice, check_dice
from rig.games.chyacht.rules.names import unknown_name
from rig.verdict import IllegalMove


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


Picker = Callable[[Card, Dice], Box]


class CardLine(NamedTuple):
    box: str
    used: bool
    points: int


def greedy_box(card: Card, dice: Dice) -> Box:
    """The box that is worth most now."""
    return card.best_box(dice)


class YahtzeeGame:
    """Scores rolls for one or more players, given as a count or as names, who take turns."""

    def __init__(
        self,
        players: int | Sequence[str] = 1,
        pick: Picker = greedy_box,
        config: FirmwareConfig = STOCK,
    ) -> None:
        self.players = _player_names(players)
        self._cards = [Card(config) for _ in self.players]
        self._pick = pick
        self._rolls = 0

    @property
    def is_complete(self) -> bool:
        return self._cards[-1].is_complete

    @property
    def current_player(self) -> str:
        return self.players[self._rolls % len(self.players)]

    def roll(self, dice: Iterable[int], box: Box | str | None = None) -> CardLine:
        """Score the current player's dice in `box`, or in the one that the picker chooses."""
        if self.is_complete:
            raise IllegalMove(f"the game is over: all {len(BOXES)} boxes are used")
        faces = check_dice(dice)
        card = self._card_of(self.current_player)
        chosen = self._pick(card.copy(), faces) if box is None else parse_box(box)
        points = card.score(faces, chosen)
        self._rolls += 1
        return CardLine(str(chosen), True, points)

    def score(self, player: int | str = 1) -> int:
        """The sum of a player's boxes. The bonuses count only once the game is complete."""
        card = self._card_of(player)
        return card.total if self.is_complete else card.box_sum

    def scorecard(self, player: int | str = 1) -> list[CardLine]:
        boxes = self._card_of(player).boxes
        return [CardLine(str(box), boxes[box] is not None, boxes[box] or 0) for box in BOXES]

    def winners(self) -> list[str]:
        if not self.is_complete:
            raise IllegalMove("the game is not over yet")
        best = max(card.total for card in self._cards)
        return [player for player in self.players if self.score(player) == best]

    def _card_of(self, player: int | str) -> Card:
        if isinstance(player, str) and player in self.players:
            return self._cards[self.players.index(player)]
        if isinstance(player, int) and 1 <= player <= len(self._cards):
            return self._cards[player - 1]
        raise unknown_name("player", player, self.players)


def _player_names(players: int | Sequence[str]) -> tuple[str, ...]:
    if isinstance(players, int):
        names = tuple(f"player {number}" for number in range(1, players + 1))
    else:
        names = (players,) if isinstance(players, str) else tuple(players)
    if not names or len(set(names)) != len(names):
        raise IllegalMove(f"a game needs one or more players with different names, not {players!r}")
    return names
