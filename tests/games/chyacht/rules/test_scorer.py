import random
from statistics import mean

import pytest

from rig.games.chyacht.rules import IllegalMove, YahtzeeGame, far_sighted_box, greedy_box


def played_out(dice, **settings):
    game = YahtzeeGame(**settings)
    while not game.is_complete:
        game.roll(dice())
    return game


def test_a_roll_takes_the_open_box_worth_most():
    game = YahtzeeGame()
    assert game.roll([1, 2, 3, 4, 5]) == ("large_straight", True, 40)
    assert game.roll([1, 2, 3, 4, 5]).box == "small_straight"
    assert game.score() == 70


def test_the_scorecard_lists_every_box():
    game = YahtzeeGame()
    game.roll([1, 2, 3, 4, 5], "Chance")
    game.roll([1, 2, 3, 4, 5], "sixes")
    card = game.scorecard()
    assert len(card) == 13
    assert [card[0], card[5], card[12]] == [
        ("ones", False, 0),
        ("sixes", True, 0),
        ("chance", True, 15),
    ]


def test_the_bonuses_count_only_once_the_game_is_complete():
    game = YahtzeeGame()
    for face in (6, 1, 2, 3, 4, 5, 6, 6, 6, 6, 6, 6):
        game.roll([face] * 5)
    assert game.score() == 315
    game.roll([6] * 5)
    assert game.score() == 1575


@pytest.mark.parametrize(
    ("dice", "box", "message"),
    [
        ([7, 1, 1, 1, 1], None, "1 to 6, not 7"),
        ([0, 1, 1, 1, 1], None, "1 to 6, not 0"),
        ([-1, 1, 1, 1, 1], None, "1 to 6, not -1"),
        ([1.0, 1, 1, 1, 1], None, "1 to 6, not 1.0"),
        ([True, 1, 1, 1, 1], None, "1 to 6, not True"),
        ([1, 1, 1, 1], None, "expected 5 dice, got 4"),
        ("11111", None, "a list of faces"),
        ([1, 2, 3, 4, 5], "yacht", "already used: it holds 50"),
        ([2] * 5, "chance", "this joker must go in twos"),
        ([1, 2, 3, 4, 5], "sevens", "there is no box 'sevens'"),
    ],
)
def test_a_bad_roll_is_refused_and_changes_nothing(dice, box, message):
    game = YahtzeeGame()
    game.roll([6] * 5)
    before = game.scorecard()
    with pytest.raises(ValueError, match=message):
        game.roll(dice, box)
    assert (game.scorecard(), game.score()) == (before, 50)


def test_a_14th_roll_is_refused():
    game = played_out(lambda: [1, 2, 3, 4, 6])
    with pytest.raises(IllegalMove, match="the game is over"):
        game.roll([1, 2, 3, 4, 5])
    assert game.score() == 62


def test_players_take_turns():
    game = YahtzeeGame(["north", "south"])
    game.roll([6] * 5)
    assert game.current_player == "south"
    game.roll([1, 2, 3, 4, 5])
    assert (game.score("north"), game.score(2), game.current_player) == (50, 40, "north")
    with pytest.raises(IllegalMove, match="no player 3"):
        game.score(3)


def test_equal_cards_share_the_win():
    assert played_out(lambda: [1, 2, 3, 4, 6], players=2).winners() == ["player 1", "player 2"]


def test_the_far_sighted_picker_beats_the_greedy_one_on_the_same_rolls():
    def mean_score(pick):
        chance = random.Random(1)
        games = (
            played_out(lambda: chance.choices(range(1, 7), k=5), pick=pick) for _ in range(300)
        )
        return mean(game.score() for game in games)

    assert mean_score(far_sighted_box) > mean_score(greedy_box) + 3
