"""All that the rig knows of CHYacht. `game.CHYacht` is the core's way in."""

GAME_ID = "CHYD"
GAME_IDS = frozenset([GAME_ID])
