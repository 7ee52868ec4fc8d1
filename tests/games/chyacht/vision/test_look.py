import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.games.chyacht.project import project_config
from rig.games.chyacht.rules import Box
from rig.games.chyacht.virtual.drawing.canvas import new_canvas, write
from rig.games.chyacht.virtual.views import OptionsView, ResultView, StatsView
from rig.games.chyacht.vision.look import built_in_look
from rig.verdict import BadInput
from tests.games.chyacht.vision.tables import BOXES, OFFERS, TABLE, shot, table

LOOK = built_in_look("virtual")
FONT = LOOK.fonts["3x5"]


def read(screenshot, kind, names):
    return tuple(LOOK.read(f"{kind}{name}", screenshot) for name in names)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 99)), min_size=13, max_size=13))
def test_any_card_reads_back(cells):
    boxes = tuple(points if full else None for full, points in cells)
    screenshot = table(boxes=boxes, offers=tuple(points for _, points in cells))
    assert read(screenshot, "table/box ", Box) == tuple(points for _, points in cells)
    assert read(screenshot, "table/filled ", Box) == tuple("yes" if it else None for it, _ in cells)


def test_the_yacht_box_may_hold_four_digits():
    assert LOOK.read("table/box yacht", table(boxes=(*BOXES[:11], 1250, None))) == 1250


@pytest.mark.parametrize("box", Box)
def test_the_cursor_is_found_and_does_not_upset_the_card(box):
    screenshot = table(focus=3, selection=box)
    assert LOOK.read("table/cursor", screenshot) == str(box)
    assert LOOK.read("table/offer chance", screenshot) == OFFERS[Box.CHANCE]


def test_the_tabs_tell_whose_turn_it_is_and_whose_card_is_up():
    for seat, shown in itertools.product(range(3), repeat=2):
        screenshot = table(totals=(175, 8, 90), seat=seat, seat_shown=shown)
        assert read(screenshot, "table/total party3 ", "123") == (175, 8, 90)
        assert read(screenshot, "table/", ["seat party3", "card party3"]) == (
            f"seat {seat + 1}",
            None if shown == seat else f"seat {shown + 1}",
        )


def test_a_fade_changes_no_value():
    assert LOOK.read("table/box yacht", shot(TABLE, brightness=0.25)) == 150


@pytest.mark.parametrize(("seat", "felt"), list(itertools.product(range(4), (0, 2))))
def test_the_tray_reads_in_every_colour(seat, felt):
    screenshot = table(felt, totals=(0,) * 4, seat=seat, dice=(1, 4, 5, 3, 6), held=0b00101)
    assert read(screenshot, "table/die ", "12345") == (1, 4, 5, 3, 6)
    assert read(screenshot, "table/held ", "12345") == ("yes", None, "yes", None, None)


def test_every_set_of_options_reads_back():
    words = ((5, 25, 2500), ("normal", "fast"), ("green", "blue", "red", "purple"), ("on", "off"))
    for ante, *others, row in itertools.product(*words, range(5)):
        screenshot = shot(OptionsView((f"${ante}", *map(str.upper, others)), row))
        names = ("ante", "speed", "felt", "sound", "cursor")
        assert read(screenshot, "options/", names) == (ante, *others, LOOK.menus.options[row])


@pytest.mark.parametrize("values", [(0,) * 9, (65535, 345, 6, 7, 8, 90, 2**31 - 1, 56, 1)])
def test_statistics_read_back(values):
    assert read(shot(StatsView(values)), "statistics/", LOOK.menus.statistics) == values


def test_no_number_or_die_is_guessed_on_another_screen():
    screenshot = shot(ResultView("BROKE", (), 0))
    assert {LOOK.read(name, screenshot) for name in (*LOOK.numbers, *LOOK.dice)} == {None}


def test_a_number_is_read_across_a_comma_but_not_across_a_space():
    canvas = new_canvas(3)
    write(canvas, "12.345 678", 10, 20, 1)
    assert [(run.value, run.left, run.y) for run in FONT.find(canvas, 1)] == [
        (12345, 10, 20),
        (678, 38, 20),
    ]


class TestTheFile:
    def load(self, folder, text):
        (folder / "look.json").write_text(text)
        return project_config(None, folder)

    def test_it_reads_back_as_it_was_written(self, tmp_path):
        assert self.load(tmp_path, LOOK.text()).look == LOOK

    def test_firmware_yaml_overrules_its_menus(self, tmp_path):
        rows = "pause_menu: [Resume, Save and quit, help, options]"
        (tmp_path / "firmware.yaml").write_text(rows)
        (tmp_path / "look.json").write_text(LOOK.text().replace('"back"]', '"hints", "back"]'))
        menus = project_config(tmp_path / "firmware.yaml", tmp_path).menus
        assert menus.pause == ("resume", "save_and_quit", "help", "options")
        assert menus.options[-2:] == ("hints", "back")

    def test_a_menu_that_lacks_a_row_is_refused(self, tmp_path):
        (tmp_path / "firmware.yaml").write_text("\npause_menu: [resume, options, save]")
        with pytest.raises(BadInput, match=r"firmware.yaml:2: .*lacks the row save_and_quit"):
            project_config(tmp_path / "firmware.yaml", tmp_path)

    @pytest.mark.parametrize(
        ("old", "new", "cause"),
        [
            ('"version": 1', '"version": 2', "upgrade"),
            ('"font": "3x5"', '"font": "9x9"', "there is no font '9x9'"),
            ('"y": 26', '"y": 260', "less than 128"),
            (json.dumps(FONT.digits[1]), json.dumps(FONT.digits[2]), "no two alike"),
            ('"numbers": {', '<<<<<<< HEAD\n"numbers": {', "merge conflict"),
        ],
    )
    def test_damage_is_refused_with_its_line(self, tmp_path, old, new, cause):
        with pytest.raises(BadInput, match=cause) as caught:
            self.load(tmp_path, LOOK.text().replace(old, new, 1))
        assert caught.value.line == LOOK.text().split(old)[0].count("\n") + 1
