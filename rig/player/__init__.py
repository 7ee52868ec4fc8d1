"""Game moves on a board, each checked against the rules."""

from rig.player.board import PlayerBoard
from rig.player.budget import FrameBudget
from rig.player.player import Player
from rig.player.settings import Pace, PlayerSettings

__all__ = ["FrameBudget", "Pace", "Player", "PlayerBoard", "PlayerSettings"]
