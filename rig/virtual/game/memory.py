"""What a soft reboot forgets or loads again: the save_state, the dice and autoplay."""

import time

from rig.rules import Box, Card, Dice, DiceSource, FirmwareConfig, GameState, Mode, SaveState
from rig.virtual.game.saves import SaveStore


class _UnusedCard(Card):
    """Zeroed memory, where no game is loaded: every box is legal and worth nothing."""

    def offers(self, dice: Dice) -> dict[Box, int]:
        return dict.fromkeys(self.open_boxes(), 0)


class Memory:
    def __init__(self, store: SaveStore, config: FirmwareConfig) -> None:
        self.store = store
        self.config = config
        self.reload()

    def reload(self) -> None:
        self.save_state: SaveState = self.store.load(self.config)
        if self.save_state.game is None:
            cards: list[Card] = [_UnusedCard(self.config)]
            self.save_state.game = GameState(Mode.SOLO, cards, rolls_left=0, dice=(0,) * 5)
        self.autoplay = False
        self.dice_source = DiceSource()
        self.dice_source.seed(time.perf_counter_ns())  # Unforeseeable until `R`, as on a board.

    @property
    def game(self) -> GameState:
        assert self.save_state.game is not None
        return self.save_state.game

    @property
    def totals(self) -> tuple[int, ...]:
        """One for each seat, and there are no seats until a game is started or loaded."""
        game = self.game
        return () if isinstance(game.card, _UnusedCard) else game.totals

    @property
    def house_plays(self) -> bool:
        return self.autoplay or self.game.is_dealers_turn

    def save(self) -> None:
        self.store.save(self.save_state.as_saved())

    def save_and_quit(self) -> None:
        self.save_state.in_progress = True
        self.save()

    def refill_and_save(self) -> None:
        """The page has no game, though one in progress stays so in memory."""
        self.save_state.refill()
        saved = self.save_state.copy()
        saved.game = None
        self.store.save(saved)
