"""The plugins and settings that pytest users commonly have, with and without xdist."""

from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.slow
with_and_without_n = pytest.mark.parametrize("workers", ["-n0", "-n2"])

SUBTESTS = """
import unittest
import pytest
from rig.verdict import BoardFault

def test_sound(player, subtests):
    player.new_game()
    for box in ("ones", "twos", "chance"):
        with subtests.test(box):
            player.turn([1, 2, 3, 4, 6], box)

def test_one_is_wrong(player, subtests):
    player.new_game()
    for purse in (495, 1, 495):
        with subtests.test():
            player.expect(purse=purse)

@pytest.fixture
def faults():
    return [BoardFault("the cable slipped")]

def test_cable_slips(player, subtests, faults):
    player.new_game()
    is_first_try = bool(faults)
    with subtests.test():
        if faults:
            raise faults.pop()
    with subtests.test():
        assert not is_first_try

class TestOldStyle(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def take(self, board):
        self.board = board

    def test_greets(self):
        self.assertEqual(self.board.hello(), "CHYD 0.1")

    def test_loses_its_cable(self):
        raise BoardFault("the cable slipped")
"""
FLAKY = """
tries = []

def test_passes_in_the_end(board):
    tries.append(1)
    assert len(tries) == 2

def test_never_passes(board):
    assert board.hello() == ""
"""
TIMEOUTS = """
import pytest

def test_is_slow(board):
    while True:
        board.tick(1)

def test_only_says_timeout(board):
    pytest.fail("Timeout: the dealer never played")
"""
TEARDOWN = """
import pytest

@pytest.fixture
def game(player):
    player.new_game()
    yield player
    player.expect(dice=[1, 2, 3, 4, 6])
    player.turn(None, "chance")

@pytest.mark.parametrize("number", range(4))
def test_it(game, number):
    game.roll([1, 2, 3, 4, 6])
"""
RIG_TROUBLE = """
from rig.verdict import RigError

def test_cable(board):
    raise RigError("the cable is on fire")

def test_rigs_own_assert(player):
    player.new_game()
    from rig.games.chyacht.player.saves import check_pages
    check_pages(None, player._saves, player.findings)
"""


@with_and_without_n
def test_subtests_are_parts_of_one_test(project, workers):
    pytest.importorskip("_pytest.subtests")
    project.write("test_it.py", SUBTESTS)
    assert project.run("test_it.py", workers).ret == 1
    assert project.verdicts == {
        "test_sound": "passed",
        "test_one_is_wrong": "failed",
        "test_cable_slips": "passed",
        "TestOldStyle::test_greets": "passed",
        "TestOldStyle::test_loses_its_cable": "rig error",
    }
    assert len(project.report["results"]) == 5
    assert project.run("test_it.py", workers, "-k", "sound or slips").ret == 0


@with_and_without_n
def test_reruns_are_retries_of_one_test(project, workers):
    project.write("test_it.py", FLAKY)
    assert project.run("test_it.py", workers, "--reruns", "2").ret == 1
    assert sorted(
        (it["name"], it["verdict"], len(it["findings"]["retries"]))
        for it in project.report["results"]
    ) == [("test_never_passes", "failed", 2), ("test_passes_in_the_end", "passed", 1)]


@with_and_without_n
def test_a_timeout_is_a_rig_error_on_a_board_that_answers(project, workers):
    project.write("test_it.py", TIMEOUTS)
    project.run("test_it.py", workers, "--timeout", "1")
    assert project.verdicts == {"test_is_slow": "rig error", "test_only_says_timeout": "failed"}
    assert project.results["test_is_slow"]["summary"].startswith("the test ran out of time")


@with_and_without_n
def test_a_hang_under_a_timeout_is_still_a_hang(project, workers):
    project.write("one.yaml", "scenarios: [{name: one, steps: [roll, {hold: 1234}, roll]}]")
    outcome = project.run("one.yaml", workers, "--timeout=1.5", "--rig-fault=hang-on-single-die")
    assert outcome.ret == 1
    (result,) = project.report["results"]
    assert result["summary"].startswith("the firmware hangs")


@with_and_without_n
def test_a_fixture_tears_down_on_the_board_as_the_test_left_it(project, workers):
    project.write("test_it.py", TEARDOWN)
    project.write_shelf(only="")
    project.run("test_it.py", workers).assert_outcomes(passed=4)


@with_and_without_n
def test_a_rig_error_in_mid_test_is_not_put_down_to_setup(project, workers):
    project.write("test_it.py", RIG_TROUBLE)
    outcome = project.run("test_it.py", workers, "--junitxml=junit.xml")
    assert outcome.ret == 10
    outcome.stdout.fnmatch_lines(["*ERROR at call of test_cable*", "ERROR test_it.py::test_cable*"])
    assert project.results["test_rigs_own_assert"]["summary"].startswith("a bug in the rig")
    assert project.junit_tags() == {"test_cable": ["error"], "test_rigs_own_assert": ["error"]}


def test_no_junit_file_has_properties_in_a_test_case(project):
    project.run("--junitxml=junit.xml", "--rig-fault=no-yacht-bonus")
    for file in (project.path / "junit.xml", project.report_folder / "junit.xml"):
        cases = list(ElementTree.parse(file).iter("testcase"))
        assert len(cases) == 2
        assert {child.tag for case in cases for child in case} <= {"failure", "system-out"}


@pytest.mark.parametrize(
    "options",
    [
        "-W error --strict-markers --strict-config",
        "-p no:xdist -p no:cacheprovider -p no:junitxml -p no:timeout",
        "-n2 --dist loadfile --import-mode=importlib",
        "--stepwise --tb=line --durations=3 -s",
        "--timeout=60 --timeout-method=thread -o timeout_func_only=true --reruns=1",
    ],
)
def test_common_settings_change_no_verdict(project, options):
    project.write("test_it.py", "def test_it(board): ...")
    assert project.run(*options.split()).ret == 0
    assert list(project.verdicts.values()) == ["passed"] * 3
