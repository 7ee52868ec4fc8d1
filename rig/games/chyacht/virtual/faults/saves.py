"""Bugs in saving and loading."""

import itertools
from collections.abc import Callable

from rig.games.chyacht.rules import Box, Felt, GameState, SaveState, Stats
from rig.games.chyacht.rules.game_state import ROLLS_PER_TURN
from rig.games.chyacht.virtual.faults.family import Family, FaultKind, Sound
from rig.games.chyacht.virtual.memory import PAGE_A, PAGE_B, FlashPages, Memory, SaveStore

SAVES = Family(FaultKind.SAVES, "save_mid_turn", "reboot_continue")
_SAVE = (SaveStore, "save")
_WRITE = (SaveStore, "write")
_writes = itertools.count(1)


def _spoils_game(
    description: str, *likeliest: str
) -> Callable[[Callable[[GameState], None]], Callable[[GameState], None]]:
    """Declare a fault that changes the game on its way to the page, and not in memory."""

    def declare(spoil: Callable[[GameState], None]) -> Callable[[GameState], None]:
        def bug(sound: Sound[None], store: SaveStore, save_state: SaveState) -> None:
            if save_state.game:
                spoil(save_state.game)
            sound(store, save_state)

        bug.__name__ = spoil.__name__
        SAVES.fault(_SAVE, description, *likeliest)(bug)
        return spoil

    return declare


@_spoils_game("The holds are not saved")
def save_forgets_holds(game: GameState) -> None:
    game.held = 0


@_spoils_game("A save after the last roll gives a roll back")
def save_returns_a_roll(game: GameState) -> None:
    game.rolls_left = game.rolls_left or 1


@_spoils_game("The seat is saved in one bit, so the third and fourth come back as the first two")
def save_narrows_seat(game: GameState) -> None:
    game.seat &= 1


@_spoils_game("The count of 100 bonuses is saved as yes or no")
def save_caps_bonus_yachts(game: GameState) -> None:
    for card in game.cards:
        card.bonus_yachts = min(card.bonus_yachts, 1)


@_spoils_game("The ante is not saved, so a continued game pays on $5")
def save_forgets_ante(game: GameState) -> None:
    game.ante = min(game.ante, game.card.config.antes[0])


@_spoils_game("The fourth card is not saved")
def save_forgets_last_card(game: GameState) -> None:
    for card in game.cards[3:]:
        card.boxes = [None] * len(Box)


@_spoils_game("A box that holds 0 comes back open")
def save_reopens_zeroes(game: GameState) -> None:
    for card in game.cards:
        card.boxes = [points or None for points in card.boxes]


@_spoils_game("Three and four of a kind change places, which leaves the total as it was")
def save_swaps_boxes(game: GameState) -> None:
    for boxes in (card.boxes for card in game.cards):
        boxes[Box.THREE_KIND], boxes[Box.FOUR_KIND] = boxes[Box.FOUR_KIND], boxes[Box.THREE_KIND]


@_spoils_game("The dice of a turn under way are saved in ascending order")
def save_sorts_dice(game: GameState) -> None:
    if game.rolls_left < ROLLS_PER_TURN:
        game.dice = tuple(sorted(game.dice))


@SAVES.fault(_SAVE, "The purse is saved in 16 bits", "reboot_continue")
def save_narrows_purse(sound: Sound[None], store: SaveStore, save_state: SaveState) -> None:
    save_state.purse &= 0xFFFF
    sound(store, save_state)


@SAVES.fault(_SAVE, "The felt is not saved", "reboot_continue")
def save_forgets_felt(sound: Sound[None], store: SaveStore, save_state: SaveState) -> None:
    save_state.options.felt = Felt.GREEN
    sound(store, save_state)


@SAVES.fault(_SAVE, "The statistics are not saved", "reboot_continue")
def save_forgets_stats(sound: Sound[None], store: SaveStore, save_state: SaveState) -> None:
    save_state.stats = Stats()
    sound(store, save_state)


@SAVES.fault((Memory, "save"), "The end of a game is not saved", "reboot_continue")
def finished_game_unsaved(sound: Sound[None], memory: Memory) -> None:
    if not memory.game.is_over:
        sound(memory)


@SAVES.fault((Memory, "save"), "A finished game is saved as in progress", "reboot_continue")
def finished_game_continues(sound: Sound[None], memory: Memory) -> None:
    memory.save_state.in_progress |= memory.game.is_over
    sound(memory)


@SAVES.fault(_WRITE, "No save reaches the flash, and none reports it")
def save_dropped(_sound: Sound[bool], _store: SaveStore, _page: int, _data: bytes) -> bool:
    return True


@SAVES.fault(_WRITE, "One save in fifty never reaches the flash", "soak", intermittent=True)
def save_dropped_sometimes(sound: Sound[bool], store: SaveStore, page: int, data: bytes) -> bool:
    return next(_writes) % 50 == 0 or sound(store, page, data)


@SAVES.fault(_WRITE, "Every save goes to page A, so a torn one has no spare", "reboot_continue")
def one_page_only(sound: Sound[bool], store: SaveStore, _page: int, data: bytes) -> bool:
    return sound(store, PAGE_A, data)


@SAVES.fault((SaveStore, "is_newer"), "Of two good pages, the older is loaded")
def older_page_loaded(sound: Sound[bool], store: SaveStore, number: int, other: int) -> bool:
    return not sound(store, number, other)


class _WriteCache:
    """FlashPages in memory that are never flushed."""

    def __init__(self, flash: FlashPages) -> None:
        self._pages = [flash.read(PAGE_A), flash.read(PAGE_B)]

    def read(self, page: int) -> bytes:
        return self._pages[page]

    def write(self, page: int, data: bytes) -> bool:
        self._pages[page] = data
        return True


@SAVES.fault((SaveStore, "__init__"), "A save survives `V` but not a reset", "reboot_continue")
def save_lost_on_reset(
    sound: Sound[None], store: SaveStore, flash: FlashPages, *, lean: bool
) -> None:
    sound(store, _WriteCache(flash), lean=lean)
