from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.games.chyacht.rules import Box, Card, IllegalMove, parse_box

rolls = st.tuples(*[st.integers(1, 6)] * 5)
often_alike = st.one_of(rolls, st.integers(1, 6).map(lambda face: (face,) * 5))


def by_the_rule_book(dice):
    """Written apart from the rig's scorer, and in another way."""
    shape = sorted(Counter(dice).values())
    faces = set(dice)
    small = any(set(run) <= faces for run in ([1, 2, 3, 4], [2, 3, 4, 5], [3, 4, 5, 6]))
    return [
        *(sum(die for die in dice if die == face) for face in range(1, 7)),
        sum(dice) * (shape[-1] >= 3),
        sum(dice) * (shape[-1] >= 4),
        25 * (shape == [2, 3]),
        30 * small,
        40 * (sorted(dice) in ([1, 2, 3, 4, 5], [2, 3, 4, 5, 6])),
        50 * (shape == [5]),
        sum(dice),
    ]


def card_with(**points):
    return Card(boxes=[points.get(str(box)) for box in Box])


def test_all_7776_rolls_agree_with_an_independent_scorer():
    for dice in product(range(1, 7), repeat=5):
        assert list(Card().offers(dice).values()) == by_the_rule_book(dice), dice


@given(st.lists(st.tuples(often_alike, st.integers(0, 12)), min_size=13, max_size=13))
def test_any_thirteen_rolls_fill_the_card_and_add_up(turns):
    card, hundreds = Card(), 0
    for dice, choice in turns:
        legal = card.legal_boxes(dice)
        hundreds += len(set(dice)) == 1 and card.boxes[Box.YACHT] == 50
        card.score(dice, legal[choice % len(legal)])
    assert card.is_complete
    assert card.total == sum(card.boxes) + 100 * hundreds + 35 * (sum(card.boxes[:6]) >= 63)


@pytest.mark.parametrize("yacht", [50, 0])
def test_a_joker_goes_to_its_own_box_then_below_then_above(yacht):
    fours = (4,) * 5
    card = card_with(yacht=yacht)
    assert card.offers(fours) == {Box.FOURS: 20}
    card.score(fours, Box.FOURS)
    assert list(card.offers(fours).values()) == [20, 20, 25, 30, 40, 20]
    for box in card.legal_boxes(fours):
        card.score(fours, box)
    assert card.offers(fours) == dict.fromkeys(card.open_boxes(), 0)
    assert card.bonus_yachts == (7 if yacht else 0)


def test_five_of_a_kind_is_no_joker_while_the_yacht_box_is_open():
    offers = Card().offers((2,) * 5)
    assert (len(offers), offers[Box.FULL_HOUSE], offers[Box.LARGE_STRAIGHT]) == (13, 0, 0)


def test_the_upper_bonus_comes_at_63():
    assert card_with(fours=12, fives=20, sixes=30).total == 62
    assert card_with(ones=1, fours=12, fives=20, sixes=30).total == 98


def test_the_screen_letters_the_bonuses_in_the_yacht_box():
    card = card_with(yacht=50)
    card.score((1,) * 5, Box.ONES)
    assert card.lettered()[Box.YACHT] == 150


@pytest.mark.parametrize(
    ("spelling", "box"),
    [
        ("3 of a kind", Box.THREE_KIND),
        ("Four of a Kind", Box.FOUR_KIND),
        ("SM STRAIGHT", Box.SMALL_STRAIGHT),
        ("lg. straight", Box.LARGE_STRAIGHT),
        ("Yahtzee", Box.YACHT),
        ("Aces", Box.ONES),
        ("full-house", Box.FULL_HOUSE),
        (Box.ONES, Box.ONES),
    ],
)
def test_boxes_go_by_any_usual_spelling(spelling, box):
    assert parse_box(spelling) is box


def test_a_misspelt_box_gets_a_suggestion():
    with pytest.raises(IllegalMove, match="no box 'chanse'; did you mean chance"):
        parse_box("chanse")
