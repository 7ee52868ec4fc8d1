"""A game that the rig has no code for."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from rig.runner.runner import Case, run_test
from rig.verdict import Needs, Verdict
from tests.command import PROJECT
from tests.shelf.shelves import on_usb, virtual

TOY = [sys.executable, str(Path(__file__).with_name("toy_game.py"))]
SCENARIO = """\
scenarios:
  - name: the bar moves
    steps:
      - say: Z 3
      - repeat: {times: 2, steps: [{press: {buttons: right, ticks: 4}}]}
      - wait: 5
      - snapshot: bar
"""
PYTHON_TESTS = """
import pytest

def test_held(board):
    assert board.raw("D") == ["OK"]
    assert board.ticks == 15
    assert board.raw("W") == ["BAR 40", "OK"]

def test_starts_afresh(player):
    assert player.say("W") == ["BAR 0", "OK"]

def test_state(board):
    board.state()

def test_roll(player):
    player.new_game()

@pytest.mark.rig(game_id="CHYD")
def test_marked(board): ...

def test_refused(player):
    player.say("U")

def test_crash(player):
    player.say("X")
"""


@pytest.fixture
def toy(unrelated_project):
    project = unrelated_project
    project.write("pytest.ini", "[pytest]\nrig_scenarios = tests\nrig_scripts = tests\n")
    project.write("tests/bar.yaml", SCENARIO)
    shelve(project, toy=TOY)
    return project


def shelve(project, **commands):
    boards = [{"name": name, "sim": command} for name, command in commands.items()]
    project.write("shelf.yaml", json.dumps({"reply_seconds": 0.7, "boards": boards}))


def letters_heard(project):
    return {line[0] for line in (project.path / "heard.log").read_text().split("\n") if line}


def test_scenarios_and_scripts_are_held_to_the_games_own_goldens(toy):
    toy.write("tests/walk.txt", "tap RIGHT 5\nsnap one\nsay D\nsnap two\n")
    assert toy.run().ret == 10
    assert toy.run("--rig-update-goldens").ret == 0
    assert len(list(toy.path.glob("fixtures/goldens/firmware/toy/*.png"))) == 3
    toy.run().assert_outcomes(passed=2)
    assert letters_heard(toy) == set("?!KLNSZD")
    shelve(toy, toy=[*TOY, "--bug"])
    toy.run().assert_outcomes(failed=2)


def test_python_tests_get_true_verdicts_and_no_hook_of_chyachts_is_sent(toy):
    toy.write("test_it.py", PYTHON_TESTS)
    toy.run("test_it.py")
    summaries = {name: (it["verdict"], it.get("summary")) for name, it in toy.results.items()}
    assert summaries.pop("test_crash")[1].startswith("the firmware crashed: mcause=00000005")
    assert summaries == {
        "test_held": ("passed", None),
        "test_starts_afresh": ("passed", None),
        "test_state": ("rig error", "this is for the game CHYD, and the board runs TOY"),
        "test_roll": ("rig error", "the board runs TOY, whose player has no `new_game`"),
        "test_marked": ("rig error", "this is for the game CHYD, and toy runs TOY"),
        "test_refused": ("failed", "the board answered ERR to `U`"),
    }
    assert letters_heard(toy) <= set("?!KLNSDWUX")


def test_every_shipped_scenario_is_a_rig_error_that_names_the_game(toy):
    shutil.copytree(PROJECT / "scenarios", toy.path / "tests" / "shipped")
    assert toy.run("tests/shipped", "--tb=no").ret == 10
    results = toy.report["results"]
    assert len(results) > 200
    assert {it["summary"] for it in results} == {"this is for the game CHYD, and toy runs TOY"}
    assert letters_heard(toy) <= set("?!KL")


@pytest.mark.slow
def test_a_hook_that_never_returns_is_a_hang(toy):
    toy.write(
        "rig_games.py", "from rig.game import Game\nclass Toy(Game): id, hook_seconds = 'TOY', 0"
    )
    toy.write("tests/bar.yaml", "scenarios: [{name: hang, steps: [say: Y]}]")
    assert toy.run().ret == 1
    assert toy.results["hang"]["summary"].startswith("the firmware hangs")


@pytest.mark.slow
def test_each_test_finds_its_game_on_a_mixed_shelf(toy):
    shelve(toy, toy=TOY, yacht=["rig", "virtual", "--stdio"])
    scenarios = [
        {"name": "dice", "steps": ["roll"]},
        {"name": "bar", "game_id": "TOY", "steps": [{"say": "Z 1"}]},
        {"name": "unnamed", "steps": [{"wait": 1}]},
        {"name": "raw", "steps": [{"say": "J P"}, {"press": "A"}]},
    ]
    toy.write("tests/bar.yaml", json.dumps({"scenarios": scenarios}))
    assert toy.run().ret == 0
    boards = {name: result["board"] for name, result in toy.results.items()}
    assert boards == {"dice": "yacht", "bar": "toy", "unnamed": "yacht", "raw": "yacht"}
    toy.run("-o", "rig_game_id=TOY", "-k", "dice or unnamed")
    assert [result["board"] for result in toy.report["results"]] == ["yacht", "toy"]


def test_the_manuals_own_verb_works(toy):
    manual = (PROJECT / "docs" / "games.md").read_text(encoding="utf-8")
    toy.write("rig_games.py", re.search(r"```python rig_games.py\n(.*?)```", manual, re.S)[1])
    toy.write("walk.txt", "say Z 2\ngoto 9\nsay W\n")
    done = toy.pytester.run(sys.executable, "-m", "rig", "run", "walk.txt", "out")
    assert (done.ret, done.outlines[0]) == (0, "BAR 9")


@pytest.mark.parametrize(
    ("games", "script", "message"),
    [
        ("", "zigzag 3", "walk.txt:1: unknown verb 'zigzag'.*own verbs go in rig_games.py"),
        ("import nothing_so_named", "wait 1", "rig_games.py:1: ModuleNotFoundError"),
        ("\nclass (:", "wait 1", "rig_games.py:2: SyntaxError"),
        ("from rig.game import Game\nclass Toy(Game): ...", "wait 1", "Toy needs an `id`"),
    ],
)
def test_a_mistake_in_a_verb_names_its_file_and_line(rig, tmp_path, games, script, message):
    (tmp_path / "rig_games.py").write_text(games)
    (tmp_path / "walk.txt").write_text(script)
    done = rig("run", "walk.txt", "out")
    assert done.status == 2
    assert re.search(message, done.err)


@pytest.mark.parametrize(
    "move", [lambda player: player.press("A"), lambda player: player.say("M 1")]
)
def test_input_on_a_physical_board_needs_permission_and_counts_as_a_save(shelves, bus, move):
    bus.attach(greeting="CHBJ 1.0")
    case = Case("a", "a")
    with shelves.write(on_usb()).open() as shelf:
        assert run_test(shelf, lambda player: player.wait(3), case).verdict is Verdict.PASSED
        refused = run_test(shelf, move, case)
    assert refused.verdict is Verdict.SKIPPED
    assert "allow-flash" in refused.summary
    shelf = shelves.open(allow_flash=True)
    result = run_test(shelf, lambda player: (move(player), move(player)), case)
    assert (result.verdict, result.findings.saves) == (Verdict.PASSED, 1)


def test_a_physical_board_is_reset_before_each_test(shelves, bus):
    board = bus.attach(greeting="CHBJ 1.0")
    shelf = shelves.write(on_usb()).open()
    for _ in range(2):
        run_test(shelf, lambda player: player.wait(1), Case("a", "a"))
    assert board.counts()["boots"] == 3


@pytest.mark.slow
@pytest.mark.parametrize(("faults", "verdict"), [((), "skipped"), (("panel-mirrored",), "failed")])
def test_the_camera_checks_the_panel_of_any_game(shelves, faults, verdict):
    def test(player):
        for screen in "PO":
            player.say(f"J {screen}")
            player.wait(30)
            player.snapshot(screen)

    shelf = shelves.write(virtual("one", greeting="CHBJ 1.0")).open(faults=faults)
    result = run_test(shelf, test, Case("a", "a", needs=Needs(camera=True)))
    assert (result.verdict, result.findings.retries) == (verdict, [])
    assert ("mirrored" if faults else "this run has no goldens") in result.summary


@pytest.mark.slow
@pytest.mark.parametrize("command", ["shot", "doctor", "calibrate", "boards"])
def test_the_commands_serve_any_game(rig, command):
    assert rig(command, "--board", "virtual:greeting=CHBJ 1.0").status == 0


@pytest.mark.parametrize("command", ["soak --cycles 1", "explore --episodes 1", "replay t.trace"])
def test_chyachts_commands_name_the_other_game(rig, tmp_path, command):
    (tmp_path / "t.trace").write_text("> V\n< OK\n")
    done = rig(*command.split(), "--board", f"sim:{' '.join(Path(it).as_posix() for it in TOY)}")
    assert done.status == 10
    assert "this is for the game CHYD, and sim runs TOY" in done.out + done.err
    assert "V" not in (tmp_path / "heard.log").read_text()
