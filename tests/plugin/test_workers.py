import shlex

import pytest

pytestmark = pytest.mark.slow

DIES = "import os\ndef test_dies(player):\n    player.new_game()\n    os._exit(9)\n"
IMAGE = bytes(range(256)) * 8


def test_n_auto_is_a_worker_a_board_and_a_dead_one_costs_no_test(project):
    project.write_many(12)
    project.write_shelf(left="", middle="dead", right="")
    outcome = project.run("-n", "auto", "--rig-fault", "no-yacht-bonus")
    assert outcome.ret == 1
    outcome.stdout.fnmatch_lines(
        ["3 workers *", "quarantined middle: *", "Failed: 1 failed, 13 p*"]
    )
    assert {result["board"] for result in project.results.values()} <= {"left", "right"}
    assert (project.report_folder / "a-second-yacht-is-a-joker/last-screen.png").exists()


def test_a_killed_worker_costs_its_one_test_as_a_rig_error(project):
    project.write_many(6)
    project.write("test_dies.py", DIES)
    project.write_shelf(only="")
    outcome = project.run("test_dies.py", "scenarios", "-n", "1", "--junitxml=junit.xml")
    assert outcome.ret == 10
    outcome.assert_outcomes(passed=8, errors=1)
    dead = project.results["test_dies"]
    assert (dead["board"], dead["summary"]) == ("only", "its worker, gw0, died while running it")
    assert project.junit_tags()["test_dies"] == ["error"]


def test_workers_stop_when_no_board_is_left(project):
    project.write_many(200)
    outcome = project.run("-n", "2", "--rig-board", "sim:no-such-program")
    assert outcome.ret == 10
    assert len(project.results) <= 2
    assert project.report["stopped"] == "no usable board is left"


def test_stopping_at_the_first_failure_is_still_status_1(project):
    project.write_many(20)
    assert project.run("-n", "1", "-x", "--rig-fault", "no-yacht-bonus").ret == 1


def test_each_finds_the_one_bad_board(project):
    project.write("test_it.py", "def test_it(board): ...")
    project.write_shelf(good="", bad="fault=no-yacht-bonus")
    project.run("--rig-each", "-n", "auto").assert_outcomes(passed=5, failed=1)
    results = project.report["results"]
    assert sorted((it["name"], it["board"], it["verdict"]) for it in results) == [
        ("a second yacht is a joker", "bad", "failed"),
        ("a second yacht is a joker", "good", "passed"),
        ("chance is the sum", "bad", "passed"),
        ("chance is the sum", "good", "passed"),
        ("test_it", "bad", "passed"),
        ("test_it", "good", "passed"),
    ]
    (again,) = [it["again"] for it in results if it["verdict"] == "failed"]
    project.run(*shlex.split(again)[1:]).assert_outcomes(failed=1)


def test_firmware_is_flashed_once_and_a_board_that_refuses_it_is_not_used(project):
    (project.path / "game.bin").write_bytes(IMAGE)
    project.write_shelf(old="", new="revision=1")
    outcome = project.run("-n", "2", "--rig-firmware", "game.bin", "--rig-revision", "1")
    assert outcome.ret == 0
    assert outcome.stdout.str().count("rig: new: flashed, and answers CHYD 0.1") == 1
    outcome.stdout.fnmatch_lines(["quarantined old: flashing failed: the board is revision 0*"])
    assert {result["board"] for result in project.results.values()} == {"new"}


def test_a_test_that_kills_its_worker_does_so_once_for_each_board(project):
    project.write("test_dies.py", DIES + "def test_lives(board): ...")
    project.write_shelf(left="", right="")
    outcome = project.run("test_dies.py", "--rig-each", "-n", "2")
    assert outcome.ret == 10
    outcome.assert_outcomes(passed=2, errors=2)
    assert project.report["verdict"] == "rig error"
    assert sorted((it["name"], it["verdict"]) for it in project.report["results"]) == [
        *[("test_dies", "rig error")] * 2,
        *[("test_lives", "passed")] * 2,
    ]
