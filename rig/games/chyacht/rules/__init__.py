"""The rig's own model: the game's rules, money, dice and house player. Nothing here does I/O."""

from rig.games.chyacht.rules.card import LOWER_BOXES, UPPER_BOXES, Box, Card, parse_box
from rig.games.chyacht.rules.config import STOCK, FirmwareConfig, Timings
from rig.games.chyacht.rules.dice import ALL_HELD, Dice, DiceSource, check_dice
from rig.games.chyacht.rules.game_state import GameState, Mode, Scored
from rig.games.chyacht.rules.save_state import Felt, Options, SaveState, Speed, Stats
from rig.games.chyacht.rules.scorer import CardLine, YahtzeeGame, far_sighted_box, greedy_box
from rig.verdict import IllegalMove

__all__ = [
    "ALL_HELD",
    "LOWER_BOXES",
    "STOCK",
    "UPPER_BOXES",
    "Box",
    "Card",
    "CardLine",
    "Dice",
    "DiceSource",
    "Felt",
    "FirmwareConfig",
    "GameState",
    "IllegalMove",
    "Mode",
    "Options",
    "SaveState",
    "Scored",
    "Speed",
    "Stats",
    "Timings",
    "YahtzeeGame",
    "check_dice",
    "far_sighted_box",
    "greedy_box",
    "parse_box",
]
