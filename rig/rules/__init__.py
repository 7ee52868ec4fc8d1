"""The rig's own judge: the game's rules, money, dice and house player. Nothing here does I/O."""

from rig.rules.boxes import LOWER_BOXES, UPPER_BOXES, Box, parse_box
from rig.rules.card import Card
from rig.rules.casino import Felt, Options, SaveState, Speed, Stats
from rig.rules.dice import ALL_HELD, Dice, DiceSource, check_dice
from rig.rules.errors import IllegalMove
from rig.rules.foresight import far_sighted_box
from rig.rules.game import GameState, Mode, Scored
from rig.rules.scorer import CardLine, YahtzeeGame, greedy_box
from rig.rules.tuning import STOCK, FirmwareConfig, Timings

Casino, Game, Tuning = SaveState, GameState, FirmwareConfig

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
