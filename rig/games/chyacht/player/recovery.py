"""Boots the game from a damaged save page, and requires the save before it, whole."""

import random
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Literal

from rig.games.chyacht import save_hook, wire
from rig.games.chyacht.player.driver import Driver
from rig.games.chyacht.player.saves import page_attachments
from rig.games.chyacht.rules import Mode
from rig.games.chyacht.save_page import HEADER, SavePages, record_bytes, resealed
from rig.protocol.bootloader import PAGE_BYTES
from rig.verdict import FirmwareFailure, IllegalMove, Mismatch

if TYPE_CHECKING:
    from rig.games.chyacht.player.player import Player

ERASED = b"\xff" * PAGE_BYTES
_LAST_NUMBER = 0xFFFF
_ANOTHER_GAME = b"CHBJ"


class Damage(StrEnum):
    FLIPPED_BIT = auto()
    HALF_WRITTEN = auto()
    OTHER_GAME = auto()
    OTHER_VERSION = auto()
    WRAPPED_COUNTER = auto()  # The newer save is number 0, and is then erased.

    @property
    def writes(self) -> int:
        """On a physical board."""
        return 6 if self is Damage.WRAPPED_COUNTER else 4


def recover(player: "Player", driver: Driver, damage: Damage) -> None:
    """Save, play on, save, and damage that page. The game ends where it began."""
    game = driver.model.game.copy()
    if driver.model.is_last_turn and game.why_no_roll():
        raise IllegalMove("cannot recover here: the only move left ends the game")
    player.save()
    if damage is Damage.WRAPPED_COUNTER:
        _renumber_as_last(driver)
        player.reboot()
    player.continue_game()
    if game.why_no_roll():
        dealer: Literal["stop"] | None = "stop" if game.mode is Mode.DEALER else None
        player.score(game.card.best_box(game.dice), dealer=dealer)
    else:
        player.roll([face % 6 + 1 for face in game.dice])
    player.save()
    player.reboot()
    _damage_newest(driver, damage, player.settings.run_seed)
    player.reboot()
    player.continue_game()
    # The next save must go over the damage, and leave the good page alone.
    player.save()
    player.reboot()
    player.continue_game()


def _newest(driver: Driver) -> tuple[int, bytes]:
    pages = SavePages(*save_hook.read_pages(driver.connection))
    if (newest := pages.newest_record()) is None:
        summary = "neither save page has the documented magic and CRC"
        raise FirmwareFailure(summary, attachments=page_attachments(pages))
    return newest, (pages.a, pages.b)[newest]


def _write(driver: Driver, page: int, data: bytes, staged: bytes = b"") -> None:
    driver.board.before_save()
    save_hook.write_page(driver.connection, page, data, staged)


def _renumber_as_last(driver: Driver) -> None:
    _, data = _newest(driver)
    _write(driver, _LAST_NUMBER & 1, resealed(data, number=_LAST_NUMBER))
    _write(driver, 1 - (_LAST_NUMBER & 1), ERASED)
    driver.saves.previous = None


def _damage_newest(driver: Driver, damage: Damage, seed: int | None) -> None:
    page, data = _newest(driver)
    lost = driver.saves.roll_back()
    assert driver.saves.latest is not None
    older, staged = driver.saves.latest.purse, b""
    tries = list(_damaged(data, damage))
    if driver.board.entry.physical:  # Each try wears its flash.
        tries = [random.Random(seed).choice(tries)]
    for what, damaged in tries:
        _write(driver, page, damaged, staged)
        staged = damaged
        purse = driver.connection.send(wire.soft_reboot(), wire.state())[-1].purse
        if purse != older:
            is_loaded = purse == lost.purse
            raise FirmwareFailure(
                "the game loaded a save page that it should have passed over"
                if is_loaded
                else "the game did not fall back on the older save page",
                [Mismatch("purse", str(older), str(purse), "each save's purse is unique")],
                notes=[f"the newer page had {what}"],
                attachments=page_attachments(SavePages(*save_hook.read_pages(driver.connection))),
            )
    driver.model.save_state = driver.saves.latest.copy()


def _damaged(page: bytes, damage: Damage) -> Iterator[tuple[str, bytes]]:
    used = record_bytes(page) or PAGE_BYTES
    if damage is Damage.FLIPPED_BIT:
        for at in range(used):
            flipped = page[:at] + bytes([page[at] ^ 1 << at % 8]) + page[at + 1 :]
            yield f"bit {at % 8} of byte {at} flipped", flipped
    elif damage is Damage.HALF_WRITTEN:
        for at in (HEADER.size, used // 2, used - 4):
            yield f"only its first {at} bytes written", page[:at] + ERASED[at:]
    elif damage is Damage.OTHER_GAME:
        yield "another game's magic, and a right CRC", resealed(page, magic=_ANOTHER_GAME)
    elif damage is Damage.OTHER_VERSION:
        version = HEADER.unpack_from(page)[1] ^ 0x40
        yield f"the version {version}, and a right CRC", resealed(page, version=version)
    else:
        yield "been erased, just after the numbers wrapped", ERASED
