import pytest

from rig.games.chyacht.rules import STOCK, Box, GameState, Mode
from rig.games.chyacht.rules.controls import (
    DOWN,
    LEFT,
    NO_FOCUS,
    ON_CARD,
    ON_DICE,
    ON_ROLL,
    RIGHT,
    UP,
    A,
    B,
    Cursor,
    Intent,
    Pad,
)


def game_with(rolls_left=2, held=0):
    game = GameState.start(Mode.SOLO, STOCK)
    game.dice, game.rolls_left, game.held = (3, 3, 1, 3, 4), rolls_left, held
    return game


def tap(cursor, game, *presses):
    """The intent of the last press."""
    for buttons in presses:
        pad = Pad(STOCK.timings)
        pad.sample(buttons)
        intent = cursor.steer(game, pad)
    return intent


@pytest.mark.parametrize(
    ("rolls_left", "house_plays", "expected"),
    [
        (3, False, (ON_ROLL, Box.ONES)),
        (1, False, (ON_DICE, 0)),
        (0, False, (ON_CARD, Box.THREE_KIND)),
        (1, True, (NO_FOCUS, Box.ONES)),
    ],
)
def test_the_default_cursor(rolls_left, house_plays, expected):
    cursor = Cursor()
    cursor.take_default(game_with(rolls_left), house_plays)
    assert (cursor.focus, cursor.selection) == expected


@pytest.mark.parametrize(
    ("rolls_left", "held", "intent"), [(3, 0, Intent.SHAKE), (0, 0, None), (2, 31, None)]
)
def test_a_on_roll_shakes_if_a_roll_is_allowed(rolls_left, held, intent):
    assert tap(Cursor(), game_with(rolls_left, held), A) is intent


@pytest.mark.parametrize(
    ("rolls_left", "presses", "expected"),
    [
        (3, [UP], (ON_ROLL, Box.ONES)),
        (2, [LEFT], (ON_DICE, 0)),
        (2, [RIGHT] * 6, (ON_DICE, 4)),
        (2, [LEFT | RIGHT], (ON_DICE, 1)),
        (2, [UP | DOWN], (ON_ROLL, Box.ONES)),
        (2, [DOWN, B], (ON_DICE, 0)),
        (2, [DOWN | B], (ON_CARD, Box.THREE_KIND)),
        (0, [DOWN], (ON_DICE, 0)),
    ],
)
def test_moves_from_the_dice(rolls_left, presses, expected):
    cursor = Cursor(ON_DICE)
    tap(cursor, game_with(rolls_left), *presses)
    assert (cursor.focus, cursor.selection) == expected


@pytest.mark.parametrize(
    ("box", "buttons", "expected"),
    [
        (Box.ONES, UP, (ON_CARD, Box.ONES)),
        (Box.TWOS, RIGHT, (ON_CARD, Box.FOUR_KIND)),
        (Box.CHANCE, LEFT, (ON_CARD, Box.SIXES)),
        (Box.SIXES, DOWN | RIGHT, (ON_CARD, Box.CHANCE)),
        (Box.SIXES, DOWN, (ON_DICE, Box.SIXES)),
        (Box.CHANCE, DOWN | LEFT, (ON_DICE, Box.CHANCE)),
        (Box.FIVES, B, (ON_DICE, Box.FIVES)),
    ],
)
def test_moves_on_the_card(box, buttons, expected):
    cursor = Cursor(ON_CARD, box=box)
    tap(cursor, game_with(), buttons)
    assert (cursor.focus, cursor.box) == expected


@pytest.mark.parametrize(
    ("box", "presses", "intent"),
    [
        (Box.CHANCE, [A], Intent.SCORE),
        (Box.CHANCE, [A | B], Intent.SCORE),
        (Box.YACHT, [A], None),
        (Box.YACHT, [A, A], Intent.SCORE),
        (Box.YACHT, [A, RIGHT, A], None),
    ],
)
def test_a_box_worth_nothing_asks_twice(box, presses, intent):
    assert tap(Cursor(ON_CARD, box=box), game_with(), *presses) is intent
