import pytest

from rig.games.chyacht.rules import STOCK, Felt, Mode, Options, SaveState, Speed
from rig.games.chyacht.rules.controls import (
    DOWN,
    LEFT,
    RIGHT,
    START,
    UP,
    A,
    B,
    OptionsMenu,
    Pad,
    PauseItem,
    PauseMenu,
    TitleItem,
    TitleMenu,
)


def tap(menu, save_state, *presses):
    """What the last press gives."""
    for buttons in presses:
        pad = Pad(STOCK.timings)
        pad.sample(buttons)
        outcome = menu.steer(save_state, pad)
    return outcome


def test_a_held_button_repeats_on_its_23rd_tick_and_every_fifth_after():
    pad, pressed, repeats = Pad(STOCK.timings), [], []
    for tick in range(1, 35):
        pad.sample(DOWN)
        pressed += [tick] if pad.pressed else []
        repeats += [tick] if pad.repeating else []
    assert (pressed, repeats) == ([1], [1, 23, 28, 33])


@pytest.mark.parametrize(
    ("in_progress", "cursor", "presses", "item"),
    [
        (False, 0, [UP, A], TitleItem.NEW_GAME),
        (True, 0, [START], TitleItem.CONTINUE),
        (False, 0, [DOWN] * 5 + [A], TitleItem.STATS),
        (False, 0, [UP | DOWN | A], TitleItem.OPTIONS),
        (False, 3, [A], TitleItem.NEW_GAME),
    ],
)
def test_the_title_picks(in_progress, cursor, presses, item):
    assert tap(TitleMenu(cursor), SaveState(500, in_progress=in_progress), *presses) == item


@pytest.mark.parametrize(
    ("presses", "mode"), [([RIGHT], Mode.DEALER), ([LEFT], Mode.PARTY4), ([DOWN, RIGHT], Mode.SOLO)]
)
def test_the_title_cycles_the_mode_only_on_its_row(presses, mode):
    save_state = SaveState.fresh()
    tap(TitleMenu(), save_state, *presses)
    assert save_state.options.mode is mode


@pytest.mark.parametrize(
    ("presses", "options", "leaves"),
    [
        ([LEFT], Options(ante_index=2), False),
        ([LEFT | A], Options(ante_index=1), False),
        ([DOWN, RIGHT | B], Options(speed=Speed.FAST), True),
        ([DOWN, DOWN, LEFT], Options(felt=Felt.PURPLE), False),
        ([UP, UP, A], Options(sound=False), False),
        ([UP, A], Options(), True),
    ],
)
def test_the_options_menu(presses, options, leaves):
    save_state = SaveState.fresh()
    assert tap(OptionsMenu(), save_state, *presses) is leaves
    assert save_state.options == options


@pytest.mark.parametrize(
    ("presses", "picked", "stays_open"),
    [
        ([A], None, False),
        ([DOWN, B], None, False),
        ([DOWN, A], PauseItem.OPTIONS, True),
        ([UP | DOWN, A], PauseItem.SAVE_AND_QUIT, True),
        ([UP, START | A], PauseItem.SAVE_AND_QUIT, False),
    ],
)
def test_the_pause_menu(presses, picked, stays_open):
    menu = PauseMenu()
    menu.open()
    assert tap(menu, SaveState.fresh(), *presses) == picked
    assert menu.is_open is stays_open
