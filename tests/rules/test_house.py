import json

import pytest

from rig.rules import ALL_HELD, Box, Card, Casino, DiceSource, Mode
from rig.rules.house import pick_box, plan_holds, play_turn

MODES = dict(zip("PC234", Mode, strict=True))


def play_out(seed, mode):
    casino, source = Casino.fresh(), DiceSource()
    source.seed(seed)
    game = casino.start_game(mode)
    while not game.is_over:
        play_turn(casino, source)
    return casino


@pytest.mark.parametrize(
    "games", [slice(40), pytest.param(slice(40, None), marks=pytest.mark.slow)]
)
def test_the_real_firmwares_games_are_reproduced(traces, games):
    lines = (traces / "house-games.jsonl").read_text().splitlines()[games]
    assert lines
    for recorded in map(json.loads, lines):
        casino = play_out(recorded["seed"], MODES[recorded["jump"]])
        assert casino.purse == recorded["purse"]
        assert list(casino.game.totals) == recorded["totals"]
        assert [card.boxes for card in casino.game.cards] == recorded["boxes"]
        assert [card.bonus_yachts for card in casino.game.cards] == recorded["bonus_yachts"]


def test_a_dealer_game_as_the_firmware_played_it():
    casino = play_out(2, Mode.DEALER)
    assert (casino.game.totals, casino.purse) == ((206, 266), 495)


def test_a_large_straight_is_kept_whole():
    assert plan_holds(Card(), (1, 2, 3, 4, 5)) == ALL_HELD


def test_of_two_equal_holds_the_higher_mask_wins():
    assert plan_holds(Card(), (1, 4, 1, 3, 5)) == 0b11010
    assert plan_holds(Card(), (3, 4, 4, 3, 5)) == 0b11100


def test_four_sixes_go_upstairs_until_the_upper_bonus_is_won():
    assert pick_box(Card(), (6, 6, 6, 6, 1)) is Box.SIXES
    with_bonus = Card(boxes=[5, 10, 15, 20, 25] + [None] * 8)
    assert pick_box(with_bonus, (6, 6, 6, 6, 1)) is Box.FOUR_KIND
