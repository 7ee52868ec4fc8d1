"""The seeded play of a soak: one game, a move or two at a time."""

import random
from collections.abc import Callable

from rig.player.player import Player
from rig.rules import ALL_HELD, Box, Felt, GameState, Mode, Speed
from rig.rules.dice import DICE_COUNT, FACES, held_indices
from rig.rules.game import ROUNDS

_SHORT_GAME_CYCLES = range(3, 13)
_CYCLES_A_TURN = 2
_PURSES = (range(5), range(5, 130), range(130, 9000), range(130, 9000))  # From broke to rich.

# The chance of each turn of events.
_PLAYING_TO_THE_END = 0.3  # For one player.
_MUTING = 0.4
_ROLLING_AGAIN = 0.35
_STARTING_THE_NEXT_TURN = 0.8
_HOLDING_AFTER_A_ROLL = 0.7
_FIVE_OF_A_KIND = 0.12
_THE_BEST_BOX = 0.6
_STOPPING_THE_DEALER = 0.2


class SeededGame:
    """The same seed gives the same states, whether or not the board reboots between moves."""

    def __init__(self, player: Player, seed: str, tell: Callable[[str], None]) -> None:
        self._player = player
        self._random = random.Random(seed)
        self._tell = tell
        self._mode = self._random.choice(list(Mode))
        self._cycles_left = self._choose_length()
        self._has_begun = False
        self.is_over = False

    @property
    def is_done_with(self) -> bool:
        return self.is_over or self._cycles_left == 0

    def play_on(self) -> None:
        """Reach a new state, mostly in mid-turn. Only the game's last score writes flash."""
        if not self._has_begun:
            self._begin()
        self._player.settle()
        game = self._game
        can_roll = game.why_no_roll() is None
        if not game.has_rolled or (can_roll and self._happens(_ROLLING_AGAIN)):
            self._roll()
        else:
            self._score()
        self.is_over = self._game.is_over
        if self._cycles_left is not None:
            self._cycles_left -= 1

    @property
    def _game(self) -> GameState:
        game = self._player.model.game
        assert game is not None
        return game

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def _choose_length(self) -> int | None:
        """None is to the end, which for a party takes the saves of many other games."""
        players = 1 if self._mode.is_staked else self._mode.seats
        if self._happens(_PLAYING_TO_THE_END / players):
            return None
        return self._random.choice(_SHORT_GAME_CYCLES) + _CYCLES_A_TURN * (players - 1)

    def _begin(self) -> None:
        self._has_begun = True
        pick = self._random.choice
        mode, speed, felt = self._mode, pick(list(Speed)), pick(list(Felt))
        ante, purse = pick(self._player.settings.config.antes), pick(pick(_PURSES))
        self._tell(f"new {mode} game (purse {purse}, ante {ante}, {speed} speed, {felt} felt)")
        seed = self._random.getrandbits(32)
        self._player.new_game(mode, seed=seed, purse=purse, ante=ante, speed=speed, felt=felt)
        if self._happens(_MUTING):
            self._tell("sound off")
            for button in ("START", "DOWN", "DOWN", "A", "B"):  # The options screen would save.
                self._player.press(button)

    def _roll(self) -> None:
        forced = [self._random.choice(FACES)] * DICE_COUNT
        is_forced = self._happens(_FIVE_OF_A_KIND)
        self._tell(f"roll {forced[0]}s" if is_forced else "roll")
        self._player.roll(forced if is_forced else None)
        if self._game.rolls_left and self._happens(_HOLDING_AFTER_A_ROLL):
            positions = [die + 1 for die in held_indices(self._random.randint(0, ALL_HELD))]
            self._tell(f"hold {positions}")
            self._player.hold(positions)

    def _score(self) -> None:
        game = self._game
        box = game.card.best_box(game.dice)
        if not self._happens(_THE_BEST_BOX) and box is not Box.YACHT:
            box = self._random.choice(game.card.legal_boxes(game.dice))
        may_stop = game.mode is Mode.DEALER and game.round < ROUNDS - 1
        stops = may_stop and self._happens(_STOPPING_THE_DEALER)
        self._tell(f"score {box}" + (" and stop at the dealer's turn" if stops else ""))
        self._player.score(box, dealer="stop" if stops else None)
        if not stops and not self._game.is_over and self._happens(_STARTING_THE_NEXT_TURN):
            self._roll()
