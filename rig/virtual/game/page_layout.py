"""The bytes of a save page. Kept apart from the rig's own reader, which has to judge them."""

import struct
import zlib
from dataclasses import astuple

from rig.rules import Card, Felt, FirmwareConfig, GameState, Mode, Options, SaveState, Speed, Stats
from rig.virtual.game.numbers import as_signed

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
