import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.games.chyacht.save_page import DamagedPage, SavedCard, SavedGame, SavePage, SavePages

# Written by the real firmware: a party of three, after a large straight and a full house.
RECORDED = bytes.fromhex(
    "43485944010102000000000000000000000000000000000000000000000000000000000000000000f4010000"
    "0302000300060606050500000000000000000000000028000000000400000000000000000000190000000000"
    "00010000000000000000000000000000000000000000000000000000000000000000000000000000dbaa0a81"
)
ERASED = b"\xff" * 256
U8, U16, I32 = st.integers(0, 255), st.integers(0, 65_535), st.integers(-(2**31), 2**31 - 1)
CARDS = st.builds(SavedCard, st.tuples(*[U8] * 13), U16, U8)
GAMES = st.builds(SavedGame, *[U8] * 5, st.tuples(*[U8] * 5), U16, st.tuples(*[CARDS] * 4))
PAGES = st.builds(SavePage, U16, *[U8] * 5, *[U16] * 7, *[I32] * 3, st.none() | GAMES)


def with_crc(body):
    return body + zlib.crc32(body).to_bytes(4, "little")


def test_a_recorded_page_is_read_and_written_back_the_same():
    page = SavePage.decode(RECORDED)
    game = page.game
    assert (page.number, page.page, page.purse) == (2, 0, 500)
    assert (game.mode, game.seat, game.round, game.rolls_left) == (3, 2, 0, 3)
    assert game.dice == (6, 6, 6, 5, 5)
    assert game.cards[0] == SavedCard((0,) * 10 + (40, 0, 0), full=1 << 10)
    assert game.cards[1] == SavedCard((0,) * 8 + (25, 0, 0, 0, 0), full=1 << 8)
    assert page.encode() == RECORDED + bytes(124)


def test_options_and_statistics_lie_at_their_offsets():
    data = SavePage(7, 2, 1, 3, 1, 4, 11, 12, 13, 14, 15, 16, 17, 1000, -2, 640).encode()
    assert data[4:16].hex() == "010007000201030104000000"
    assert data[16:44].hex() == "0b000c000d000e000f00100011000000e8030000feffffff80020000"


def test_the_older_firmwares_filler_reads_as_no_game():
    page = with_crc(SavePage(purse=7).encode()[:44] + b"\xff" * 84)
    assert SavePage.decode(page) == SavePage(purse=7)


@given(PAGES)
def test_any_page_survives_the_flash(page):
    assert SavePage.decode(page.encode()) == page


@given(st.integers(0, 132 * 8 - 1))
def test_one_wrong_bit_damages_a_page(bit):
    damaged = (int.from_bytes(RECORDED, "little") ^ 1 << bit).to_bytes(132, "little")
    assert SavePages(damaged, ERASED).newest() is None


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (ERASED, "erased"),
        (RECORDED[:100], "100 bytes"),
        (with_crc(b"CHCR" + RECORDED[4:128]), "magic is b'CHCR'"),
        (with_crc(b"CHYD\x02" + RECORDED[5:128]), "version is 2"),
        (RECORDED[:-1] + b"\0", "CRC"),
    ],
)
def test_a_damaged_page_says_why(data, reason):
    with pytest.raises(DamagedPage, match=reason):
        SavePage.decode(data)


@pytest.mark.parametrize(
    ("a", "b", "winner"),
    [(2, 1, "A"), (2, 3, "B"), (0, 65_535, "A"), (65_534, 1, "B"), (5, 5, "B"), (32_768, 0, "B")],
)
def test_the_newest_page_is_found_across_the_wrap(a, b, winner):
    pages = SavePages(SavePage(a, purse=ord("A")).encode(), SavePage(b, purse=ord("B")).encode())
    assert chr(pages.newest().purse) == winner
