"""What the model keeps in memory and in flash. It shares no code with the rig's page reader."""

import struct
import time
import zlib
from dataclasses import astuple
from typing import Protocol

from rig.games.chyacht.rules import (
    Box,
    Card,
    Dice,
    DiceSource,
    Felt,
    FirmwareConfig,
    GameState,
    Mode,
    Options,
    SaveState,
    Speed,
    Stats,
)
from rig.virtual.console import as_signed

PAGE_BYTES = 256
CHECKED_BYTES = 128
SIGNATURE = b"CHYD\x01"  # The magic, then the version.

_HEADER = struct.Struct("<5sBH")
_OPTIONS = struct.Struct("<5B3x")
_STATS_AND_PURSE = struct.Struct("<7H2x3i")
_TURN = struct.Struct("<10BH")
_CARD = struct.Struct("<13BxHBx")
_STATS_AT = _HEADER.size + _OPTIONS.size
_TURN_AT = _STATS_AT + _STATS_AND_PURSE.size
_CARDS_AT = _TURN_AT + _TURN.size


def pack_page(save_state: SaveState, number: int) -> bytes:
    options = save_state.options
    body = _HEADER.pack(SIGNATURE, save_state.game is not None, number)
    body += _OPTIONS.pack(
        options.ante_index, options.speed, options.felt, not options.sound, options.mode
    )
    *counts, best_purse, biggest_win, times_broke = astuple(save_state.stats)
    body += _STATS_AND_PURSE.pack(
        *(count & 0xFFFF for count in (*counts, times_broke)),
        *(as_signed(money, 32) for money in (best_purse, biggest_win, save_state.purse)),
    )
    if game := save_state.game:
        turn = (game.mode, game.seat, game.round, game.rolls_left, game.held)
        body += _TURN.pack(*turn, *game.dice, game.ante) + b"".join(map(_pack_card, game.cards))
    return sealed(body)


def sealed(body: bytes) -> bytes:
    """A whole page: the body, its CRC and zeros."""
    body = body[:CHECKED_BYTES].ljust(CHECKED_BYTES, b"\0")
    return (body + zlib.crc32(body).to_bytes(4, "little")).ljust(PAGE_BYTES, b"\0")


def is_valid(page: bytes) -> bool:
    return page.startswith(SIGNATURE) and sealed(page).startswith(page[: CHECKED_BYTES + 4])


def page_number(page: bytes) -> int:
    return int(_HEADER.unpack_from(page)[2])


def unpack_page(page: bytes, config: FirmwareConfig) -> SaveState:
    """The firmware trusts a page whose CRC is right. Here, values out of range wrap."""
    has_game = bool(_HEADER.unpack_from(page)[1])
    ante, speed, felt, silent, mode = _OPTIONS.unpack_from(page, _HEADER.size)
    options = Options(
        ante % len(config.antes),
        Speed(speed % len(Speed)),
        Felt(felt % len(Felt)),
        not silent,
        Mode(mode % len(Mode)),
    )
    *counts, times_broke, best_purse, biggest_win, purse = _STATS_AND_PURSE.unpack_from(
        page, _STATS_AT
    )
    stats = Stats(*(*counts, best_purse, biggest_win, times_broke))
    game = _unpack_game(page, config) if has_game else None
    return SaveState(purse, config, options, stats, game, in_progress=has_game)


def _pack_card(card: Card) -> bytes:
    full = sum(1 << box for box, points in enumerate(card.boxes) if points is not None)
    return _CARD.pack(*((points or 0) & 0xFF for points in card.boxes), full, card.bonus_yachts)


def _unpack_game(page: bytes, config: FirmwareConfig) -> GameState:
    mode_number, seat, rounds, rolls_left, held, *faces, ante = _TURN.unpack_from(page, _TURN_AT)
    mode = Mode(mode_number % len(Mode))
    cards = []
    for each_seat in range(mode.seats):
        *points, full, bonus_yachts = _CARD.unpack_from(page, _CARDS_AT + each_seat * _CARD.size)
        boxes = [value if full >> box & 1 else None for box, value in enumerate(points)]
        cards.append(Card(config, boxes, bonus_yachts))
    dice = tuple((face - 1) % 6 + 1 for face in faces)
    return GameState(mode, cards, ante, seat % mode.seats, rounds, rolls_left, held, dice)


PAGE_A, PAGE_B = 0, 1


class FlashPages(Protocol):
    def read(self, page: int, /) -> bytes: ...

    def write(self, page: int, data: bytes, /) -> bool: ...


class SaveStore:
    def __init__(self, flash: FlashPages, *, lean: bool) -> None:
        self.flash = flash
        self.lean = lean
        self.number = 0  # Of the last page loaded or written.
        self.has_failed = False
        self.staged = bytearray(PAGE_BYTES)  # By the save hook.

    def load(self, config: FirmwareConfig) -> SaveState:
        page = None if self.lean else self.newest_page()
        if page is None:
            return SaveState.fresh(config)
        self.number = page_number(page)
        return unpack_page(page, config)

    def newest_page(self) -> bytes | None:
        pages = [page for page in map(self.flash.read, (PAGE_A, PAGE_B)) if self.accepts(page)]
        if len(pages) == 2:
            return pages[PAGE_A if self.is_newer(*map(page_number, pages)) else PAGE_B]
        return pages[0] if pages else None

    def accepts(self, page: bytes) -> bool:
        return is_valid(page)

    def is_newer(self, number: int, other: int) -> bool:
        return as_signed(number - other, 16) > 0

    def save(self, save_state: SaveState) -> None:
        """Write the save_state as it is, with its game if it has one."""
        if self.lean or self.has_failed:
            return
        self.number = (self.number + 1) & 0xFFFF
        page = PAGE_B if self.number % 2 else PAGE_A
        self.has_failed = not self.write(page, pack_page(save_state, self.number))

    def write(self, page: int, data: bytes) -> bool:
        return self.flash.write(page, data)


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
