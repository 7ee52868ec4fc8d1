import itertools

import numpy as np
import pytest

from rig.games.chyacht.rules import STOCK, Card
from rig.games.chyacht.virtual.drawing.canvas import Rect, fill, new_canvas, outline, write
from rig.games.chyacht.virtual.views import ResultView, TitleView
from tests.games.chyacht.vision.tables import TABLE, shot, table
from tools.benchmark.screens import labelled

FELTS = ["green", "blue", "red", "purple"]


def rgb444(screenshot):
    return ["{2:X}{1:X}{0:X}".format(*entry // 17) for entry in screenshot.palette]


def test_the_palette_is_the_firmwares():
    assert (
        " ".join(rgb444(table())[:14]) == "000 FFF 042 173 4B5 BBC E12 702 FC2 741 26E 125 FB8 6EF"
    )
    assert rgb444(table(felt=3))[2:5] == ["203", "517", "95B"]


def test_colour_15_runs_from_gold_to_white():
    assert [rgb444(shot(TABLE, clock=clock))[15] for clock in (0, 15, 32)] == ["FC2", "FFF", "FC2"]


def test_a_fade_dims_the_palette_and_leaves_the_pixels():
    faded = shot(TABLE, brightness=0.5)
    assert rgb444(faded)[1] == "777"
    assert faded.raw[:8192] == table().raw[:8192]


def test_one_drawing_leaves_nothing_in_the_next():
    first = table()
    table(boxes=(9,) * 13, banner="YACHT!", pause_cursor=2)
    assert table() == first


@pytest.mark.parametrize(
    "scenes",
    [
        [TitleView(("SOLO", "OPTIONS", "STATS"), cursor, 500) for cursor in range(3)],
        [ResultView("GAME OVER", (total, 100), 505) for total in (99, 100, 101)],
    ],
)
def test_plain_screens_show_their_values(scenes):
    assert len({shot(scene).raw for scene in scenes}) == 3


def test_the_pause_menu_shows_its_cursor_and_the_sound():
    pictures = {table(pause_cursor=row, sound=on).raw for row in range(4) for on in (True, False)}
    assert len(pictures) == 8


def test_shapes_and_text_are_clipped_at_every_edge():
    canvas = new_canvas(0)
    fill(canvas, Rect(-2, -3, 4, 5), 1)
    fill(canvas, Rect(126, 127, 9, 9), 1)
    outline(canvas, Rect(200, -40, 9, 9), 1, radius=3)
    write(canvas, "FAR AWAY", -90, 60, 1)
    assert np.argwhere(canvas).tolist() == [[0, 0], [0, 1], [1, 0], [1, 1], [127, 126], [127, 127]]


def test_palette_numbers_and_dice_match_the_real_firmwares_exactly(recordings):
    for real, label in itertools.islice(labelled(recordings, "tables"), 0, 600, 10):
        turn, dice, totals = ([*map(int, part.split())] for part in label["state"][5:].split("|"))
        ours = table(
            FELTS.index(label["felt"]),
            seat=turn[1],
            seat_shown=turn[1],
            totals=tuple(totals[:-1]),
            boxes=Card(STOCK, label["boxes"], label["bonus_yachts"]).lettered(),
            offers=tuple(label["offers"]),
            dice=tuple(dice[:5]),
            held=dice[5],
        )
        assert ours.raw[8192:8220] == real.raw[8192:8220]
        numbers = [np.s_[15 + 10 * row : 20 + 10 * row, 113:124] for row in range(7)]
        faces = [np.s_[94:103, 9 + 23 * die : 26 + 23 * die] for die in range(5)]
        for region in numbers + faces:
            assert np.array_equal(ours.indices[region], real.indices[region])
