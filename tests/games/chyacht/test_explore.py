import random
import subprocess
import sys
import time

import pytest

from rig.games.chyacht.explore.branches import branches_by_subject, branches_of, coverage_table
from rig.games.chyacht.explore.episode import Episode
from rig.games.chyacht.explore.steering import card_coming_to, close_call
from rig.games.chyacht.rules import STOCK, Box, Card, DiceSource, Mode, SaveState
from rig.games.chyacht.rules.house import box_values


def run(folder, *arguments):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=240)


def explore(folder, *options):
    return run(folder, "rig", "explore", *options)


def test_a_clean_board_passes_and_the_branches_are_reported(tmp_path):
    done = explore(tmp_path, "--outings", "6")
    assert done.returncode == 0, done.stdout
    assert "6 episodes" in done.stdout
    assert "of 73 branches of the rules" in done.stdout
    assert not list(tmp_path.rglob("found.yaml"))


def test_coverage_is_a_row_for_each_subject_with_its_first_misses():
    assert list(coverage_table({"modes": ["a"], "boxes": list("bcdef")}, {"a", "c"})) == [
        "subject      reached   not reached",
        "modes        1 of 1",
        "boxes        1 of 5    b, d, and 2 more",
    ]


def test_a_fault_is_written_as_a_short_scenario_that_fails_the_same_way(tmp_path):
    done = explore(tmp_path, "--fault", "no-yacht-bonus", "--out", "found.yaml")
    assert done.returncode == 1, done.stdout
    assert "wrote 2 steps to found.yaml" in done.stdout
    again = run(tmp_path, "pytest", "found.yaml", "--rig-fault", "no-yacht-bonus")
    assert again.returncode == 1
    assert "100 for a second yacht" in again.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        "save-forgets-holds",
        "tie-pays-nothing",
        "upper-bonus-from-64",
        "seed-zero-sticks",
        "house-box-tie-high",
    ],
)
def test_rarer_faults_come_out_in_twelve_steps_or_fewer(tmp_path, fault):
    done = explore(tmp_path, "--fault", fault, "--out", "found.yaml", "--duration", "3m")
    assert done.returncode == 1, done.stdout
    assert (tmp_path / "found.yaml").read_text().count("      - ") <= 12
    assert run(tmp_path, "pytest", "found.yaml", "--rig-fault", fault).returncode == 1
    assert run(tmp_path, "pytest", "found.yaml").returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("board", ["virtual:retime=1.33", "sim:rig virtual --stdio"])
def test_a_long_exploration_raises_no_false_alarm(tmp_path, board):
    done = explore(tmp_path, "--board", board, "--outings", "100", "--duration", "3m")
    assert done.returncode == 0, done.stdout


def test_a_lean_build_is_explored_without_saves(tmp_path):
    done = explore(tmp_path, "--board", "virtual:lean", "--outings", "4")
    assert done.returncode == 0, done.stdout
    assert "playing without saves" in done.stdout
    assert " 0 saves reached" in done.stdout


def test_an_existing_file_is_never_overwritten(tmp_path):
    (tmp_path / "mine.yaml").write_text("mine")
    done = explore(tmp_path, "--out", "mine.yaml")
    assert (done.returncode, (tmp_path / "mine.yaml").read_text()) == (2, "mine")
    assert "exists already" in done.stderr


@pytest.mark.parametrize("total", [259, 260, 400, 500])
def test_a_card_can_be_aimed_at_an_exact_total(total):
    card = Card()
    for turn in card_coming_to(random.Random(1), card, total):
        card.score(*turn)
    assert (card.is_complete, card.total) == (True, total)


def test_a_close_call_on_an_empty_card_is_a_tie():
    values = sorted(box_values(Card(), close_call(random.Random(1), Card())).values())
    assert values[-1] == values[-2]


def test_a_roll_and_its_score_are_written_as_one_turn():
    steps = ["roll", {"hold": [1]}, {"roll": [1, 2, 3, 4, 5]}, {"score": "ones"}, "save"]
    assert Episode({}, steps=steps).written_steps() == [
        "roll",
        {"hold": [1]},
        {"turn": {"dice": [1, 2, 3, 4, 5], "box": "ones"}},
        "save",
    ]


def test_a_joker_is_named_by_its_branch():
    save_state = SaveState.fresh()
    game = save_state.start_game(Mode.SOLO)
    game.card.boxes[Box.YACHT], game.card.boxes[Box.TWOS] = 0, 4
    game.roll(DiceSource(forced=[(2,) * 5]))
    reached = list(branches_of("score", "full_house", save_state, save_state))
    assert reached == ["points in full_house", "a joker after 0 in a lower box"]
    assert set(reached) <= {it for each in branches_by_subject(STOCK).values() for it in each}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_a_cancelled_job_still_leaves_its_report(tmp_path):
    command = [sys.executable, "-m", "rig", "explore", "--duration", "3m"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        deadline = time.monotonic() + 60
        while not list(tmp_path.glob("reports/2*/*")) and time.monotonic() < deadline:
            time.sleep(0.1)
        time.sleep(1)
        process.terminate()
        said = process.communicate(timeout=60)[0]
    assert process.returncode == 130
    assert "branches of the rules" in said
    assert list(tmp_path.glob("reports/*/index.html"))
