"""A plain scorer: one final roll a turn, no holds and no money."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rig.rules.boxes import BOXES, Box, parse_box
from rig.rules.card import Card
from rig.rules.dice import Dice, check_dice
from rig.rules.errors import IllegalMove, unknown_name
from rig.rules.tuning import STOCK, FirmwareConfig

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
