import json

import pytest

from rig.games.chyacht.rules import ALL_HELD, Box, Card, DiceSource, Mode, SaveState
from rig.games.chyacht.rules.house import pick_box, plan_holds, play_turn

MODES = dict(zip("PC234", Mode, strict=True))


def play_out(seed, mode):
    save_state, source = SaveState.fresh(), DiceSource()
    source.seed(seed)
    game = save_state.start_game(mode)
    while not game.is_over:
        play_turn(save_state, source)
    return save_state


@pytest.mark.parametrize(
    "games", [slice(40), pytest.param(slice(40, None), marks=pytest.mark.slow)]
)
def test_the_real_firmwares_games_are_reproduced(traces, games):
    lines = (traces / "house-games.jsonl").read_text().splitlines()[games]
    assert lines
    for recorded in map(json.loads, lines):
        save_state = play_out(recorded["seed"], MODES[recorded["jump"]])
        assert save_state.purse == recorded["purse"]
        assert list(save_state.game.totals) == recorded["totals"]
        assert [card.boxes for card in save_state.game.cards] == recorded["boxes"]
        assert [card.bonus_yachts for card in save_state.game.cards] == recorded["bonus_yachts"]


def test_a_dealer_game_as_the_firmware_played_it():
    save_state = play_out(2, Mode.DEALER)
    assert (save_state.game.totals, save_state.purse) == ((206, 266), 495)


def test_a_large_straight_is_kept_whole():
    assert plan_holds(Card(), (1, 2, 3, 4, 5)) == ALL_HELD


def test_of_two_equal_holds_the_higher_mask_wins():
    assert plan_holds(Card(), (1, 4, 1, 3, 5)) == 0b11010
    assert plan_holds(Card(), (3, 4, 4, 3, 5)) == 0b11100


def test_four_sixes_go_upstairs_until_the_upper_bonus_is_won():
    assert pick_box(Card(), (6, 6, 6, 6, 1)) is Box.SIXES
    with_bonus = Card(boxes=[5, 10, 15, 20, 25] + [None] * 8)
    assert pick_box(with_bonus, (6, 6, 6, 6, 1)) is Box.FOUR_KIND
