"""The rig's own judge: the game's rules, money, dice and house player. Nothing here does I/O."""

from rig.rules.boxes import LOWER_BOXES, UPPER_BOXES, Box, parse_box
from rig.rules.card import Card
from rig.rules.casino import Casino, Felt, Options, Speed, Stats
from rig.rules.dice import ALL_HELD, Dice, DiceSource, check_dice
from rig.rules.errors import IllegalMove
from rig.rules.foresight import far_sighted_box
from rig.rules.game import Game, Mode, Scored
from rig.rules.scorer import CardLine, YahtzeeGame, greedy_box
from rig.rules.tuning import STOCK, Timings, Tuning

__all__ = [
    "ALL_HELD",
    "LOWER_BOXES",
    "STOCK",
    "UPPER_BOXES",
    "Box",
    "Card",
    "CardLine",
    "Casino",
    "Dice",
    "DiceSource",
    "Felt",
    "Game",
    "IllegalMove",
    "Mode",
    "Options",
    "Scored",
    "Speed",
    "Stats",
    "Timings",
    "Tuning",
    "YahtzeeGame",
    "check_dice",
    "far_sighted_box",
    "greedy_box",
    "parse_box",
]
