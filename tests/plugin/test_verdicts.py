import json
import os
import shlex
import signal
import sys

import pytest

WAITS = """
import pathlib, time

def test_waits(player):
    player.new_game()
    pathlib.Path("started").touch()
    time.sleep(200)
"""


def test_a_passing_run_says_which_boards_first_and_last(project):
    project.write_saving()
    outcome = project.run()
    assert outcome.ret == 0
    outcome.stdout.fnmatch_lines(
        [
            "rig: boards: one virtual board per worker*",
            "rig: *no firmware was tested",
            "rig: flash: about 1 save, *",
            "scenarios/joker.yaml ..*",
            "flash: 1 save in this run",
            "boards: one virtual board per worker*",
            "*no firmware was tested",
            "report: reports*index.html",
            "Passed: 3 passed",
        ]
    )


def test_a_firmware_failure_gives_its_line_values_attachments_and_command(project):
    outcome = project.run("--rig-fault", "no-yacht-bonus", "--junitxml=junit.xml")
    assert outcome.ret == 1
    outcome.stdout.fnmatch_lines(
        [
            "scenarios/joker.yaml:7: score: fours   (board virtual, CHYD 0.1, seed 1)",
            "  total   expected 170, board says 70 *",
            "  picture and serial log: reports*a-second-yacht-is-a-joker?",
            '  again:  pytest "scenarios/joker.yaml::a second yacht is a joker" --rig-fault no-y*',
        ]
    )
    outcome.stdout.no_re_match_line(r".*(Traceback|\.py:\d)")
    assert project.junit_tags() == {
        "a second yacht is a joker": ["failure"],
        "chance is the sum": [],
    }
    assert (project.report_folder / "a-second-yacht-is-a-joker/serial.log").stat().st_size


FIVE_FAULTS = """
def test_further_yacht(player):
    player.new_game()
    player.turn([4] * 5, "yacht")
    player.turn([4] * 5, "fours")

def test_party(player):
    player.new_game(mode="party2")

def test_expectation(player):
    player.new_game()
    player.expect(rolls_left=1)

def test_purse(board):
    assert board.state().purse == -1

def test_seat(board):
    assert board.state().seat == -1
"""


def test_each_fault_has_its_own_headline(project):
    project.write("test_faults.py", FIVE_FAULTS)
    faults = ["--rig-fault=bonus-yacht-unpaid", "--rig-fault=party-is-staked"]
    project.run("test_faults.py", *faults).stdout.fnmatch_lines(
        [
            "1 failure: purse is 5 too low (the last score pays 5, for a further yacht)",
            "1 failure: purse is 5 too low at player.new_game",
            "1 failure: rolls_left is 2 too high",
            "1 failure: assert * == -1 (at test_faults.py:15)",
            "1 failure: assert * == -1 (at test_faults.py:18)",
        ]
    )


@pytest.mark.slow
def test_last_failed_runs_only_it_and_the_report_calls_it_fixed(project):
    project.run("--rig-fault", "no-yacht-bonus")
    project.run("--lf").stdout.fnmatch_lines(["since the last run: 0 newly failing, 1 fixed"])
    assert project.verdicts == {"a second yacht is a joker": "passed"}


@pytest.mark.slow
def test_the_command_repeats_the_one_failure_whatever_its_name(project):
    name = 'it\'s "odd" :: [x] `id` & ../é!'
    odd = {"name": name, "steps": ["roll", {"expect": {"rolls_left": 0}}]}
    project.write("scenarios/a b.yaml", json.dumps({"scenarios": [odd]}))
    project.run("--rig-seed", "7", "--rig-board", "virtual:retime=1.33")
    again = project.results[name]["again"]
    project.run(*shlex.split(again)[1:]).assert_outcomes(failed=1)
    assert (project.results[name]["seed"], project.results[name]["again"]) == (7, again)
    assert "virtual:retime=1.33" in again


def test_with_no_board_left_the_run_ends_at_once_with_an_error_and_status_10(project):
    outcome = project.run("--rig-board", "sim:no-such-program", "--junitxml=junit.xml")
    assert outcome.ret == 10
    outcome.stdout.fnmatch_lines(["quarantined sim: *no-such-program*", "Rig error: *1 not run*"])
    assert project.junit_tags() == {"a second yacht is a joker": ["error"]}


@pytest.mark.slow
def test_a_lean_build_skips_what_saves_and_all_skipped_is_status_10(project):
    project.write_saving()
    outcome = project.run("--rig-board", "virtual:lean", "-rs", "--junitxml=junit.xml")
    assert outcome.ret == 0
    outcome.stdout.fnmatch_lines(["SKIPPED [[]1] scenarios?saving.yaml:1: *-DCHYD_FULL*"])
    assert project.junit_tags()["it saves"] == ["skipped"]
    assert project.run("--rig-board", "virtual:lean", "scenarios/saving.yaml").ret == 10


@pytest.mark.slow
def test_strict_refuses_a_virtual_board(project):
    outcome = project.run("--rig-strict")
    assert outcome.ret == 10
    outcome.stdout.fnmatch_lines(["  rig error: --rig-strict refuses virtual boards*"])


@pytest.mark.slow
def test_a_move_that_the_rules_forbid_is_bad_input_at_its_line(project):
    steps = "  - turn: {dice: 12346, box: chance}\n  - roll\n  - score: chance\n"
    project.write("scenarios/twice.yaml", f"scenarios:\n- name: twice\n  steps:\n{steps}")
    outcome = project.run("scenarios/twice.yaml")
    assert outcome.ret == 2
    outcome.stdout.fnmatch_lines(["scenarios/twice.yaml:6: score: chance*"])


@pytest.mark.slow
def test_other_tests_in_the_run_count_but_stay_out_of_the_report(project):
    project.write("test_unit.py", "def test_good(): pass\ndef test_bad(): assert 0")
    outcome = project.run()
    assert outcome.ret == 1
    outcome.stdout.fnmatch_lines(["1 other test failed in this run*", "*1 failed, 3 passed*"])
    assert len(project.results) == 2


@pytest.mark.slow
def test_firmware_yaml_retunes_the_rules_and_the_virtual_board(project):
    project.write("firmware.yaml", "yacht_bonus: 50")
    outcome = project.run()
    outcome.stdout.fnmatch_lines(["scenarios/joker.yaml:8: *", "  total   expected 170, *120*"])


@pytest.mark.slow
def test_a_missing_golden_is_a_skip_and_writing_one_is_listed(project):
    project.write("scenarios/script.txt", "say J P\nwait 20\nsnap table\n")
    assert project.run("scenarios/script.txt").ret == 10
    outcome = project.run("scenarios/script.txt", "--rig-update-goldens")
    outcome.stdout.fnmatch_lines(["1 golden changed:", "    virtual/*table*.png (new)"])
    project.run("scenarios/script.txt").assert_outcomes(passed=1)
    project.run("scenarios/script.txt", "--rig-goldens", "other").assert_outcomes(skipped=1)


@pytest.mark.slow
def test_a_run_over_the_wear_budget_does_not_start_unless_told(project):
    project.write("scenarios/two.yaml", "scenarios: [{name: a, steps: [save, continue, save]}]")
    project.write("shelf.yaml", "{wear: {per_run: 1}, boards: [{name: one, virtual: true}]}")
    outcome = project.run("--junitxml=junit.xml")
    assert outcome.ret == 10
    outcome.stdout.fnmatch_lines(["*would pass the flash wear budget*", "*--rig-over-budget*"])
    assert list(project.junit_tags().values()) == [["error"]]
    outcome = project.run("--rig-over-budget")
    assert outcome.ret == 0
    outcome.stdout.fnmatch_lines(
        ["rig: flash wear: *about 2 saves*", "flash wear on one: 2 saves*"]
    )


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize(("workers", "how"), [("0", "SIGINT"), ("0", "SIGTERM"), ("1", "SIGINT")])
def test_an_interrupted_run_still_reports(project, workers, how):
    project.write("test_waits.py", WAITS)
    with project.start("scenarios", "test_waits.py", "-n", workers) as run:
        try:
            project.wait_for("started")
            os.killpg(run.pid, getattr(signal, how))
            output, _ = run.communicate(timeout=120)
        finally:
            run.kill()
    assert run.returncode == 2
    assert "Stopped early: 2 passed, 1 not run (it was interrupted)" in output
    assert project.report["verdict"] == "rig error"
