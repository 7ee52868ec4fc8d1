"""`rig compare`, on the toy game's simulator and on virtual boards."""

import json
import re
import shlex
import sys
from pathlib import Path
from random import Random

import pytest
from PIL import Image

from rig.games.chyacht.planned_games import plan_game, plan_jokers, with_other_chance
from rig.games.chyacht.rules import STOCK, Card
from rig.jobs.compare.moves import Move, script_lines
from rig.shelf.wear import Ledger
from tests.command import PROJECT
from tests.shelf.shelves import SERIAL_1, bus

__all__ = ["bus"]

TOY = PROJECT / "tests" / "games" / "toy_game.py"
BOARD = f"usb:{SERIAL_1}"
SAVING = "say J P\nwait 9\ntap START\ntap UP\ntap A\nwait 12\n"
YACHT = """\
scenarios:
  - name: a yacht
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: yacht}
      - expect: {total: 50}
      - turn: {dice: [2, 2, 2, 2, 5], box: four_kind}
"""


def toy(name="toy", *changes):
    """A build of the toy game, with these changes to its source."""
    text = TOY.read_text()
    for before, after in changes:
        assert before in text
        text = text.replace(before, after)
    Path(f"{name}.py").write_text(text)
    return "sim:" + shlex.join([sys.executable, "-S", f"{name}.py"])


def file(name, text):
    Path(name).write_text(text)
    return name


def test_a_build_does_not_differ_from_itself(rig):
    done = rig("compare", toy(), toy(), "--random", 300)
    assert done.status == 0
    assert re.search(r"no difference in 1\d\d frames and 300 ticks", done.out)


def test_a_difference_comes_with_a_film_and_a_short_script_that_repeats_it(rig):
    old, new = toy(), toy() + " --bug"
    done = rig("compare", old, new, "--random", 600)
    assert (done.status, "the pictures differ in 512 pixels" in done.out) == (1, True)
    (folder,) = Path("reports/compare").iterdir()
    assert re.fullmatch(
        r"hold \S*RIGHT\S*\nwait [123]\nsnap difference\n", (folder / "repeat.script").read_text()
    )
    with Image.open(folder / "difference.gif") as film:
        assert film.n_frames > 1
    assert rig("compare", old, new, folder / "repeat.script").status == 1
    assert rig("compare", old, old, folder / "repeat.script").status == 0


def test_a_frame_between_two_snaps_is_compared(rig):
    flicker = toy("flicker", ("column == self.bar", "column == self.bar + (self.frame == 30)"))
    done = rig("compare", toy(), flicker, file("a.txt", "wait 1\nwait 2\nwait 60\nsnap end\n"))
    assert done.status == 1
    assert "DIFFERENT in a.txt, line 3: wait 60, at tick 30" in done.out


def test_prints_timings_versions_and_held_lines_make_no_difference(rig):
    chatty = toy("chatty", ("else []), f", 'else []), "bar moved", f'), ("v2", "v3"))
    script = file("a.txt", "say D\nsay W\nperf\nprof\nsay U\nfree 0.1\ntap RIGHT\n")
    assert rig("compare", toy(), chatty, script).status == 0
    assert "L0" not in Path("heard.log").read_text()


def test_replies_are_compared_in_any_games_scenario(rig):
    scenario = file("a.yaml", "scenarios:\n  - {name: a, steps: [{wait: 1}, {say: W}]}\n")
    done = rig("compare", toy(), toy("other", ("BAR {", "BAR 1{")), scenario)
    assert done.status == 1
    assert "OLD  BAR 0 ; OK" in done.out


def test_a_project_can_name_its_games_state_query(rig):
    other = toy("other", ("BAR {", "BAR 1{"))
    assert rig("compare", toy(), other, "--random", 9).status == 0
    game = "from rig.game import Game\nclass Toy(Game):\n    id, state_query = 'TOY', 'W'\n"
    file("rig_games.py", game)
    assert "the states differ" in rig("compare", toy(), other, "--random", 9).out


def test_a_crash_of_one_side_is_a_difference(rig):
    crashing = toy("crashing", ("self.frame += ticks", "self.frame += ticks; 1 / (self.frame < 9)"))
    script = file("a.txt", "wait 30\n")
    done = rig("compare", toy(), crashing, script)
    assert (done.status, "only NEW fails: the firmware crashed" in done.out) == (1, True)
    assert "both sides fail" in rig("compare", crashing, crashing, script).out


def test_a_game_that_never_repeats_is_not_judged_unless_only_new_is_so(rig):
    erratic = toy("erratic", ("BAR {self.bar}", "BAR {time.time_ns()}"))
    script = file("a.txt", "wait 1\nsay W\n")
    done = rig("compare", erratic, erratic, script)
    assert (done.status, "does not go the same way twice" in done.err) == (10, True)
    assert rig("compare", toy(), erratic, script).status == 1


@pytest.mark.parametrize(
    ("new", "plain", "bisecting"), [("sim:./not-built", 10, 125), ("virtal", 2, 128)]
)
def test_bisecting_skips_a_rig_error_and_stops_at_bad_input(rig, new, plain, bisecting):
    assert rig("compare", toy(), new).status == plain
    assert rig("compare", toy(), new, "--bisect").status == bisecting


def test_what_cannot_be_compared_is_refused(rig):
    assert "sim:toy.py" in rig("compare", toy(), "toy.py").err
    assert "one board cannot be both" in rig("compare", BOARD, BOARD).err
    assert "a.txt:2" in rig("compare", toy(), toy(), file("a.txt", "wait 1\nwiat 2\n")).err
    assert "nothing was compared" in rig("compare", toy(), toy(), file("b.txt", "release\n")).err
    assert "runs TOY and NEW runs CHYD" in rig("compare", toy(), "virtual").err


@pytest.mark.slow
def test_a_scenario_is_played_to_its_end_on_builds_that_the_model_does_not_fit(rig):
    old = "virtual:tuning=" + file("tuned.yaml", "yacht: 60\n")
    done = rig("compare", old, f"{old},fault=four-kind-sums-four", file("a.yaml", YACHT))
    assert (done.status, "a.yaml::a yacht, line 6" in done.out) == (1, True)


def test_a_board_saves_only_with_permission_and_within_its_budget(rig, bus, tmp_path):
    flash = tmp_path / "flash"
    bus.attach(flash_file=flash)
    before = flash.exists() and flash.read_bytes()
    refused = rig("compare", "virtual", BOARD, file("a.txt", SAVING))
    assert (refused.status, "--allow-flash" in refused.out) == (10, True)
    assert (flash.exists() and flash.read_bytes()) == before
    file(
        "shelf.yaml",
        json.dumps({"boards": [{"name": "a", "serial": SERIAL_1}], "wear": {"per_run": 1}}),
    )
    over = rig("compare", "virtual", "a", "a.txt", "--allow-flash")
    assert (over.status, "wear budget" in over.err) == (10, True)
    assert Ledger(SERIAL_1).read().lifetime == 1


@pytest.mark.slow
@pytest.mark.parametrize("permission", [[], ["--allow-flash"]])
def test_a_board_with_a_past_does_not_differ_from_a_blank_one(rig, bus, tmp_path, permission):
    flash = tmp_path / "flash"
    bus.attach(flash_file=flash)
    game = file("game.txt", "say J O\ntap RIGHT\nsay J P\nsay A 1\nidle 30\n")
    assert rig("run", game, "out", "--board", BOARD, "--allow-flash").status == 0
    before = flash.read_bytes()
    files = [file("a.txt", "say V\nwait 9\nsay J S\nwait 9\n"), file("a.yaml", YACHT)]
    done = rig("compare", "virtual", BOARD, *files, "--random", 1500, *permission)
    assert done.status == 0, done
    assert ("not compared" in done.out) == (flash.read_bytes() == before) == (not permission)


@pytest.mark.slow
def test_random_play_finds_a_planted_bug_in_a_save(rig):
    done = rig("compare", "virtual", "virtual:fault=save-narrows-seat", "--random", 5000)
    assert done.status == 1


def test_a_script_keeps_the_frames_that_were_drawn():
    moves = [Move(1, 3), Move(0, 1), Move(0, 3), Move(0, 2), Move(0, 3), Move(6, 2), Move(line="V")]
    expected = ["tap A", "wait 5", "wait 3", "hold B+UP", "wait 2", "say V"]
    assert list(script_lines(moves)) == expected


def card_after(plan):
    card = Card()
    for dice, box in plan:
        card.score(dice, box)
    assert card.is_complete
    return card


def test_planned_games_end_on_the_edges_of_the_rules():
    random = Random(1)
    for points, _ in STOCK.paytable:
        assert card_after(plan_game(random, STOCK, total=points)).total == points
    for upper in (62, 63):
        assert card_after(plan_game(random, STOCK, upper=upper)).upper_sum == upper
    plan = plan_game(random, STOCK, total=200)
    assert card_after(with_other_chance(plan, 1, random)).total == 201
    assert max(card_after(plan_jokers(random, STOCK)).bonus_yachts for _ in range(5)) > 5
