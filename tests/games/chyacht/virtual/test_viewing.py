import random

import pytest

from rig.games.chyacht.rules import Box
from rig.games.chyacht.rules.controls import DOWN, LEFT, RIGHT, SELECT, START, UP, A, B
from rig.games.chyacht.virtual.views import OptionsView, ResultView, TitleView
from tests.games.chyacht.virtual.console import Console


def test_the_menus_show_their_values():
    console = Console()
    console.tap(RIGHT)
    assert console.scene == TitleView(("VS DEALER", "OPTIONS", "STATS"), 0, 500)
    console.say("J O")
    console.tap(LEFT, DOWN, DOWN, RIGHT)
    assert console.scene == OptionsView(("$100", "NORMAL", "BLUE", "ON"), 2)
    assert console.firmware.view().felt == 1


def test_a_party_tie_goes_to_the_lowest_seat():
    assert Console("J 3", "J E").scene == ResultView("PLAYER 1 WINS", (0, 0, 0), 500)


def test_a_screen_change_fades_out_and_in():
    console = Console()
    console.run(8)
    console.run(1, A)
    levels = []
    for _ in range(4):
        console.run(4)
        levels.append(console.firmware.view().brightness)
    assert levels == [0.5, 0.0, 0.5, 1.0]


def test_the_cam_throws_the_free_dice_and_puts_the_held_on_the_plate():
    console = Console("J P")
    console.roll("61234")
    console.tap(A)
    console.say("C 2 0", "F 1 6 6 6 6")
    console.tap(A)
    console.ticks_until("cam", 4)
    cam = console.scene
    assert (cam.thrown, cam.held, cam.roll_number, cam.banner) == ((6, 6, 6, 6), (6,), 2, "YACHT!")


def test_select_shows_the_next_card_without_offers():
    console = Console("J 2")
    console.turn("66666", Box.YACHT)
    console.roll("11223")
    assert console.scene.offers[:3] == (2, 4, 3)
    console.tap(SELECT)
    table = console.scene
    assert (table.seat_shown, table.boxes[Box.YACHT], set(table.offers)) == (0, 50, {None})


@pytest.mark.parametrize(("button", "banner"), [(0, ""), (B, "YACHT!")])
def test_a_banner_outlasts_only_a_hurried_show(button, banner):
    console = Console("J P")
    console.roll("66666")
    console.say("G 11")
    console.run(1, button)
    console.ticks_until("busy", 0)
    console.run(10)
    assert console.scene.banner == banner


def test_a_message_survives_a_jump_for_seventy_ticks():
    console = Console("J P")
    console.roll("12346")
    console.say("C 3 11")
    console.run(1, A)
    console.say("J P")
    console.run(69)
    assert console.scene.banner == "ZERO?"
    console.run(1)
    assert console.scene.banner == ""


def film_after(history):
    """The steps of the known-state recipe that bear on the play screen, then one turn."""
    console = Console("R 5", "J C")
    for buttons, ticks in history:
        console.run(ticks, buttons)
    console.run(54 if console["cam"] in (1, 2) else 0)
    console.say("V", "J 2")
    console.tap(*[B] * 45)
    console.say("C 1 0", "C 3 0", "R 1", "M 500", "J P")
    views = []
    for buttons in [0] * 3 + [A] * 25 + [0] * 350 + [UP, A] + [0] * 60:
        console.run(1, buttons)
        views.append(console.firmware.view())
    return views


@pytest.mark.parametrize("seed", range(8))
def test_the_play_screen_looks_the_same_whatever_ran_before(seed):
    chance = random.Random(seed)
    buttons = (0, 0, A, A, A, B, UP, LEFT, RIGHT, SELECT)
    history = [(chance.choice(buttons), chance.randint(1, 25)) for _ in range(100)]
    assert film_after([*history, (START, 1)]) == film_after([])
