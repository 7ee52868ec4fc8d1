import zlib

import pytest

from rig.games.chyacht.rules import Box
from rig.games.chyacht.rules.controls import DOWN, RIGHT, SELECT, START, A, B
from rig.virtual.flash import Flash
from tests.games.chyacht.virtual.console import Console

BLANK = b"\xff" * 256


def page(number, purse, magic=b"CHYD\x01"):
    body = magic + b"\0" + number.to_bytes(2, "little") + bytes(32) + purse.to_bytes(4, "little")
    body = body.ljust(128, b"\0")
    return (body + zlib.crc32(body).to_bytes(4, "little")).ljust(256, b"\0")


def flash_with(page_a, page_b):
    flash = Flash(None)
    flash.write(0, page_a)
    flash.write(1, page_b)
    return flash


def save_options(console, purse):
    console.say(f"M {purse}", "J O")
    console.tap(B)


@pytest.mark.parametrize(
    ("page_a", "page_b", "purse"),
    [
        (page(2, 20), page(1, 10), 20),
        (page(2, 20), page(3, 30), 30),
        (page(2, 20), page(2, 30), 30),
        (page(0, 20), page(65535, 30), 20),
        (page(2, 20)[:70] + BLANK[70:], page(1, 10), 10),
        (page(2, 20, b"CHCR\x01"), BLANK, 500),
        (page(2, 20, b"CHYD\x02"), BLANK, 500),
    ],
    ids=["a", "b", "tie", "wrap", "torn", "magic", "version"],
)
def test_which_page_is_loaded(page_a, page_b, purse):
    assert Console(flash=flash_with(page_a, page_b))["purse"] == purse


def test_saves_alternate_and_their_number_wraps():
    console = Console(flash=flash_with(BLANK, page(65535, 7)))
    save_options(console, 8)
    assert [console.flash.read(0), console.flash.read(1)] == [page(0, 8), page(65535, 7)]
    save_options(console, 9)
    assert [console.flash.read(0), console.flash.read(1)] == [page(0, 8), page(1, 9)]


def test_a_turn_under_way_survives_a_reset():
    console = Console("J 3")
    console.turn("66666", Box.YACHT)
    console.roll("12234")
    console.tap(RIGHT, A)
    console.save_and_quit()
    assert Console(flash=console.flash).line == "STATE 500 1 0 2 0 0 2 0 | 1 2 2 3 4 2 | 50 0 0 0"


def test_a_lean_build_bounces_off_its_menus_and_never_saves():
    console = Console("J S", lean=True)
    console.run(1)
    assert console["busy"] == 1
    console.say("J P")
    console.save_and_quit()
    assert [console.flash.read(0), console.flash.read(1)] == [BLANK, BLANK]


def test_a_failed_write_turns_saving_off_until_a_real_reset(monkeypatch):
    console = Console()
    with monkeypatch.context() as worn:
        worn.setattr(console.flash, "write", lambda page, data: False)
        save_options(console, 1)
    console.say("V")
    save_options(console, 2)
    assert Console(flash=console.flash)["purse"] == 500


def test_the_last_score_saves_the_purse_without_the_game():
    console = Console("J P")
    for box in Box:
        console.turn("12346", box)
    assert Console(flash=console.flash).line == "STATE 495 0 0 0 0 0 2 0 | 0 0 0 0 0 0 | 0"


def test_broke_saves_no_game_but_leaves_continue_on_the_title():
    console = Console("M 5", "J P", "J E")
    for _ in ("result", "broke"):
        console.run(59)
        console.run(1, A)
        assert console["busy"] == 0
        console.run(1, START)
        console.ticks_until("busy", 0)
    assert console.scene.items[0] == "CONTINUE"
    assert console.flash.read(1) == page(1, 500)


def test_select_clears_the_statistics_on_its_ninetieth_tick():
    console = Console("J P")
    console.turn("66666", Box.YACHT)
    console.say("J S")
    console.run(89, SELECT)
    assert (console.scene.values[2], console.flash.read(1)) == (1, BLANK)
    console.run(1, SELECT)
    assert console.scene.values[2] == 0
    assert console.flash.read(1).startswith(b"CHYD")


def test_options_opened_from_the_pause_menu_return_to_the_same_cursor():
    console = Console("J P")
    console.roll("12346")
    console.say("C 3 7")
    console.tap(START, DOWN, A)
    console.ticks_until("busy", 0)
    console.tap(B)
    console.ticks_until("busy", 0)
    assert (console.scene.focus, console.scene.selection, console.scene.pause_cursor) == (
        3,
        7,
        None,
    )
