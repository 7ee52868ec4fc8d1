"""The two flash pages that hold the save, field for field."""

import struct
import zlib
from dataclasses import dataclass, replace
from typing import Self

from rig.protocol.bootloader import PAGE_BYTES

USED_BYTES = 132
MAGIC = b"CHYD"
VERSION = 1

HEADER = struct.Struct("<4sBBH")  # Magic, version, a flag and the number, as every game has them.
_HEAD = struct.Struct("<4sBBH5B3x7H2xiii")
_TURN = struct.Struct("<5B5sH")
_CARD = struct.Struct("<13sxHBx")
_CRC_OFFSET = 128
_SEATS = 4


class DamagedPage(ValueError):
    """A page that the game would not load."""


@dataclass(frozen=True)
class SavedCard:
    scores: tuple[int, ...] = (0,) * 13
    full: int = 0  # Bit i is box i.
    bonus_yachts: int = 0


@dataclass(frozen=True)
class SavedGame:
    mode: int
    seat: int
    round: int
    rolls_left: int
    held: int
    dice: tuple[int, ...]
    ante: int
    cards: tuple[SavedCard, ...]  # Always four when decoded; fewer are padded when encoded.

    def encode(self) -> bytes:
        turn = (self.mode, self.seat, self.round, self.rolls_left, self.held)
        cards = (*self.cards, *[SavedCard()] * (_SEATS - len(self.cards)))
        return _TURN.pack(*turn, bytes(self.dice), self.ante) + b"".join(
            _CARD.pack(bytes(card.scores), card.full, card.bonus_yachts) for card in cards
        )

    @classmethod
    def decode(cls, data: bytes) -> Self:
        mode, seat, rounds, rolls_left, held, dice, ante = _TURN.unpack_from(data)
        cards = tuple(
            SavedCard(tuple(scores), full, bonus_yachts)
            for scores, full, bonus_yachts in _CARD.iter_unpack(data[_TURN.size :])
        )
        return cls(mode, seat, rounds, rolls_left, held, tuple(dice), ante, cards)


@dataclass(frozen=True)
class SavePage:
    """One save. The fields are in the page's own order."""

    number: int = 1
    ante_index: int = 0
    speed: int = 0
    felt: int = 0
    sound_off: int = 0
    title_mode: int = 0
    games: int = 0
    best_score: int = 0
    yachts: int = 0
    upper_bonuses: int = 0
    dealer_wins: int = 0
    dealer_losses: int = 0
    times_broke: int = 0
    best_purse: int = 0
    biggest_win: int = 0
    purse: int = 500
    game: SavedGame | None = None

    @property
    def page(self) -> int:
        """Where a save of this number belongs: 0 is page A, and 1 is page B."""
        return self.number & 1

    def encode(self) -> bytes:
        *numbers, game = vars(self).values()
        body = _HEAD.pack(MAGIC, VERSION, game is not None, *numbers)
        body = (body + (game.encode() if game else b"")).ljust(_CRC_OFFSET, b"\0")
        return (body + _crc(body)).ljust(PAGE_BYTES, b"\0")

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Raises DamagedPage, with the reason, for a page that the game would not load."""
        if len(data) < USED_BYTES:
            raise DamagedPage(f"it has {len(data)} bytes, and a save takes {USED_BYTES}")
        magic, version, has_game, *numbers = _HEAD.unpack_from(data)
        if magic != MAGIC:
            erased = set(data[:USED_BYTES]) == {0xFF}
            raise DamagedPage("it is erased" if erased else f"its magic is {magic!r}")
        if version != VERSION:
            raise DamagedPage(f"its version is {version}, and the rig knows {VERSION}")
        if _crc(data[:_CRC_OFFSET]) != data[_CRC_OFFSET:USED_BYTES]:
            raise DamagedPage("its CRC is wrong")
        game = SavedGame.decode(data[_HEAD.size : _CRC_OFFSET]) if has_game else None
        return replace(cls(*numbers), game=game)


@dataclass(frozen=True)
class SavePages:
    a: bytes
    b: bytes

    def decoded(self) -> tuple[SavePage | None, SavePage | None]:
        """Pages A and B, with None for one that would not load."""
        return _loadable(self.a), _loadable(self.b)

    def newest(self) -> SavePage | None:
        """The save that the game should load. Numbers are 16 bits and wrap."""
        a, b = self.decoded()
        if a and b:
            return a if _is_newer(a.number, b.number) else b
        return a or b

    def newest_record(self) -> int | None:
        """Which page has this game's newest save, in whatever layout: 0 is A."""
        numbers = {
            page: HEADER.unpack_from(data)[-1]
            for page, data in enumerate((self.a, self.b))
            if data.startswith(MAGIC) and record_bytes(data)
        }
        return (
            int(not _is_newer(*numbers.values()))
            if len(numbers) == 2
            else min(numbers, default=None)
        )


def _is_newer(number: int, other: int) -> bool:
    return 0 < (number - other) & 0xFFFF < 0x8000


def record_bytes(page: bytes) -> int | None:
    """A record ends in the CRC of all before it, so its length can be found."""
    ends = range(HEADER.size + 4, len(page) + 1, 4)
    return next((n for n in ends if page[n - 4 : n] == _crc(page[: n - 4])), None)


def resealed(page: bytes, **changes: bytes | int) -> bytes:
    """With another magic, version or number, and the right CRC for it."""
    end = record_bytes(page) or USED_BYTES
    header = dict(
        zip(("magic", "version", "flag", "number"), HEADER.unpack_from(page), strict=True)
    )
    body = HEADER.pack(*(header | changes).values()) + page[HEADER.size : end - 4]
    return body + _crc(body) + page[end:]


def _crc(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little")


def _loadable(data: bytes) -> SavePage | None:
    try:
        return SavePage.decode(data)
    except DamagedPage:
        return None
