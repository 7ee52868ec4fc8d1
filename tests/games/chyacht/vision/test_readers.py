import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.games.chyacht.virtual.drawing.canvas import new_canvas
from rig.games.chyacht.virtual.drawing.table import paint_plate
from rig.games.chyacht.virtual.views import OptionsView, ResultView, StatsView, TitleView
from rig.games.chyacht.vision.layout import DIE_COLOURS, FELT, RED, WHITE
from rig.games.chyacht.vision.menus import OptionsReading, read_options, read_stats
from rig.games.chyacht.vision.table import (
    CardReading,
    PlateReading,
    TrayReading,
    read_card,
    read_plate,
    read_tray,
)
from tests.games.chyacht.vision.tables import BOXES, OFFERS, TABLE, shot, table

READERS = [read_card, read_options, read_plate, read_stats, read_tray]


def test_a_card_gives_its_boxes_offers_seat_and_upper_sum():
    assert read_card(table().indices) == CardReading(BOXES, OFFERS, seat=0, upper_sum=23)


@given(st.lists(st.tuples(st.booleans(), st.none() | st.integers(0, 99)), min_size=13, max_size=13))
def test_any_card_reads_back(cells):
    boxes = tuple(points if full else None for full, points in cells)
    offers = tuple(None if full else points for full, points in cells)
    reading = read_card(table(boxes=boxes, offers=offers).indices)
    assert (reading.boxes, reading.offers) == (boxes, offers)


def test_the_yacht_box_may_hold_four_digits():
    boxes = (*BOXES[:11], 1250, None)
    assert read_card(table(boxes=boxes).indices).boxes[11] == 1250


@pytest.mark.parametrize("box", range(13))
def test_the_cursor_does_not_upset_the_card(box):
    assert read_card(table(focus=3, selection=box).indices).offers == OFFERS


@pytest.mark.parametrize("seats", [1, 2, 3, 4])
def test_the_tabs_tell_whose_card_is_up(seats):
    for seat, shown in itertools.product(range(seats), repeat=2):
        screen = table(totals=(1575,) * seats, seat=seat, seat_shown=shown)
        assert read_card(screen.indices).seat == shown


def test_a_won_bonus_hides_the_upper_sum():
    assert read_card(table(upper_sum=63).indices).upper_sum is None


def test_a_fade_changes_no_value():
    assert read_card(shot(TABLE, brightness=0.25).indices).boxes == BOXES


@pytest.mark.parametrize("change", [{"banner": "FULL HOUSE"}, {"pause_cursor": 0}])
def test_a_covered_card_is_unreadable(change):
    assert read_card(table(**change).indices) is None


def test_a_full_box_with_no_number_is_unreadable():
    indices = table().indices.copy()
    indices[15:20, 58:61] = 0
    assert read_card(indices) is None


@pytest.mark.parametrize(("seat", "felt"), list(itertools.product(range(4), (0, 2))))
def test_the_tray_reads_in_every_colour(seat, felt):
    screen = table(felt, totals=(0,) * 4, seat=seat, dice=(1, 4, 5, 3, 6), held=0b00101)
    assert read_tray(screen.indices) == TrayReading((1, 4, 5, 3, 6), 0b00101)


def test_the_tray_is_unreadable_until_the_last_die_lands():
    readings = [read_tray(table(held=0, ticks_since_cam=tick).indices) for tick in range(23)]
    assert readings == [None] * 22 + [TrayReading((2, 6, 3, 2, 6), 0)]


def test_a_raised_die_with_no_frame_is_not_taken_for_held():
    indices = table(focus=0).indices.copy()
    indices[88:105, 31] = FELT
    assert read_tray(indices) is None


def test_before_the_first_roll_the_tray_has_no_dice():
    assert read_tray(table(dice=(), held=0).indices) == TrayReading((), 0)


@pytest.mark.parametrize("held", [(), (6,), (1, 2, 3), (4, 4, 5, 6)])
@pytest.mark.parametrize("colours", DIE_COLOURS)
def test_the_plate_gives_the_roll_and_the_held_faces(held, colours):
    canvas = new_canvas(FELT)
    paint_plate(canvas, 2, held, colours)
    assert read_plate(canvas) == PlateReading(2, held)


def test_confetti_on_a_held_die_makes_the_plate_unreadable():
    canvas = new_canvas(FELT)
    paint_plate(canvas, 2, (4,), DIE_COLOURS[0])
    assert canvas[16, 8] == RED
    canvas[16, 8:10] = WHITE
    assert read_plate(canvas) is None


def test_every_set_of_options_reads_back():
    rows = (("$5", "$25", "$100"), ("NORMAL", "FAST"), ("GREEN", "BLUE", "RED", "PURPLE"))
    rows += (("ON", "OFF"),)
    for *picks, row in itertools.product(*(range(len(each)) for each in rows), range(5)):
        view = OptionsView(tuple(each[pick] for each, pick in zip(rows, picks, strict=True)), row)
        read = read_options(shot(view).indices)
        assert [read.ante_index, read.speed, read.felt, read.sound_off, read.row] == [*picks, row]


def test_a_retuned_ante_gives_its_length():
    reading = read_options(shot(OptionsView(("$2500", "FAST", "RED", "ON"), 4)).indices)
    assert reading == OptionsReading(ante_characters=5, speed=1, felt=2, sound_off=0, row=4)
    assert reading.ante_index is None


def test_an_option_of_unknown_length_is_unreadable():
    assert read_options(shot(OptionsView(("$5", "SLOWEST", "RED", "ON"), 0)).indices) is None


@pytest.mark.parametrize(
    "values",
    [(0,) * 9, (12, 345, 6, 7, 8, 90, 1234, 56, 7), (65535,) * 6 + (2**31 - 1, -(2**31), 65535)],
)
def test_statistics_read_back(values):
    assert read_stats(shot(StatsView(values)).indices) == values


def test_statistics_are_named_in_the_screens_order():
    reading = read_stats(shot(StatsView((1, 2, 3, 4, 5, 6, 7, 8, 9))).indices)
    assert (reading.dealer_losses, reading.best_purse, reading.times_broke) == (6, 7, 9)


@pytest.mark.parametrize(
    "indices",
    [
        shot(TitleView(("CONTINUE", "SOLO", "OPTIONS", "STATS"), 1, 500)).indices,
        shot(ResultView("YOU WIN", (200, 100), 505)).indices,
        *(new_canvas(colour) for colour in (0, 2, 3, 8, 11)),
        np.random.default_rng(0).integers(0, 16, (128, 128), np.uint8),
        table().indices[:100],
        table().picture,
    ],
)
def test_no_reader_guesses_at_anything_else(indices):
    assert [reader(indices) for reader in READERS] == [None] * 5
