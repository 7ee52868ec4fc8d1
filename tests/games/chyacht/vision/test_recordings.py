import itertools

import numpy as np
import pytest

from rig.games.chyacht.virtual.drawing.canvas import paint_banner, write
from rig.games.chyacht.vision.table import read_card, read_tray
from tools.benchmark.screens import labelled, tally


@pytest.mark.parametrize(
    ("name", "readers"),
    [
        ("tables", {"card", "tray"}),
        ("menus", {"card", "tray", "options", "statistics"}),
        pytest.param("throws", {"plate"}, marks=pytest.mark.slow),
    ],
)
def test_every_recorded_screen_is_read_right_and_by_no_other_reader(recordings, name, readers):
    outcomes = {what: set(count) for what, count in tally(recordings, name).items()}
    assert outcomes == {reader: {"right"} for reader in readers}


@pytest.fixture(scope="module")
def tables(recordings):
    return [
        shot.indices for shot, _ in itertools.islice(labelled(recordings, "tables"), 0, 600, 15)
    ]


def test_a_banner_across_a_real_card_makes_it_unreadable(tables):
    for age, indices in enumerate(tables):
        crossed = indices.copy()
        paint_banner(crossed, "YACHT!", 20 + age, age)
        assert read_card(crossed) is None


def test_a_number_floating_over_a_real_card_never_changes_what_is_read(tables):
    for indices in tables[:6]:
        clear = read_card(indices)
        for y, x, colour in itertools.product(range(10, 80), (48, 111, 113), (1, 15)):
            crossed = indices.copy()
            write(crossed, "+25", x, y, colour)
            reading = read_card(crossed)
            assert reading is None or (reading.boxes, reading.offers) == (clear.boxes, clear.offers)


def test_confetti_over_a_real_table_never_changes_what_is_read(tables):
    random = np.random.default_rng(1)
    for indices in tables * 10:
        showered = indices.copy()
        for y, x in random.integers(11, 110, (36, 2)):
            showered[y, x : x + 2] = random.choice([6, 8, 4, 13, 10, 1])
        assert read_card(showered) is None
        assert read_tray(showered) in (None, read_tray(indices))


@pytest.mark.parametrize("shift", [(0, 1), (0, -2), (1, 0), (-1, 1), (2, 0)])
def test_a_shaken_screen_is_unreadable(tables, shift):
    for indices in tables:
        shaken = np.roll(indices, shift, axis=(0, 1))
        assert (read_card(shaken), read_tray(shaken)) == (None, None)
