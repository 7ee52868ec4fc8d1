"""The house player: which dice it holds, and which box it takes."""

from functools import lru_cache
from itertools import combinations_with_replacement

from rig.games.chyacht.rules.card import UPPER_BOXES, Box, Card
from rig.games.chyacht.rules.config import FirmwareConfig
from rig.games.chyacht.rules.dice import ALL_HELD, DICE_COUNT, FACES, Dice, DiceSource, held_indices
from rig.games.chyacht.rules.save_state import SaveState

_PAR_DICE_PER_UPPER_BOX = 3


def box_values(card: Card, dice: Dice) -> dict[Box, int]:
    config = card.config
    bonus = config.house_yacht_bonus_value if card.earns_yacht_bonus(dice) else 0
    upper_value = 0 if card.has_upper_bonus else config.house_upper_value
    values = {}
    for box, points in card.offers(dice).items():
        values[box] = config.house_point_value * points - config.house_par[box] + bonus
        if box < len(UPPER_BOXES):
            values[box] += upper_value * (points - _PAR_DICE_PER_UPPER_BOX * (box + 1))
    return values


def pick_box(card: Card, dice: Dice) -> Box:
    values = box_values(card, dice)
    return max(values, key=values.__getitem__)


def plan_holds(card: Card, dice: Dice) -> int:
    """The mask with the best mean hand after one more roll. Holding all means scoring now."""
    sums = _value_sums(card.config, tuple(card.boxes))

    def scaled_mean(mask: int) -> int:
        kept = tuple(sorted(dice[die] for die in held_indices(mask)))
        scale: int = len(FACES) ** len(kept)  # Whole numbers, so that ties are exact.
        return sums[kept] * scale

    return max(range(ALL_HELD, -1, -1), key=scaled_mean)


@lru_cache(maxsize=16)
def _value_sums(config: FirmwareConfig, boxes: tuple[int | None, ...]) -> dict[Dice, int]:
    """For each set of kept faces, the hand's value summed over every throw of the other dice."""
    card = Card(config, list(boxes))
    sums: dict[Dice, int] = {
        hand: max(box_values(card, hand).values())
        for hand in combinations_with_replacement(FACES, DICE_COUNT)
    }
    for count in reversed(range(DICE_COUNT)):
        for kept in combinations_with_replacement(FACES, count):
            sums[kept] = sum(sums[tuple(sorted((*kept, face)))] for face in FACES)
    return sums


def play_turn(save_state: SaveState, source: DiceSource) -> None:
    """Play what is left of the current turn as the house would."""
    game = save_state.game
    assert game is not None
    if not game.has_rolled:
        game.roll(source)
    while game.rolls_left:
        game.held = plan_holds(game.card, game.dice)
        if game.held == ALL_HELD:
            break
        game.roll(source)
    save_state.score(pick_box(game.card, game.dice))
