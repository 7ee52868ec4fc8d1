import pytest

VERDICTS = """
import pytest
from rig.verdict import RigError

def test_passes(player, board):
    player.new_game(seed=1)
    player.roll([4, 4, 4, 4, 4])
    assert board.state().dice == (4, 4, 4, 4, 4)

def test_expects_wrongly(player):
    player.new_game()
    player.expect(purse=1)

def test_asserts_wrongly(board):
    assert board.hello() == "CHYD 9"

def test_meets_a_rig_error(board):
    raise RigError("the cable is on fire", "put it out")

def test_is_broken(board):
    {}["oops"]

def test_skips(board):
    pytest.skip("not today")

@pytest.mark.skip(reason="never")
def test_is_marked_skip(board): ...

@pytest.mark.xfail(reason="a known bug")
def test_known_bug(board):
    assert board.hello() == ""

@pytest.mark.xfail
def test_xfail_does_not_excuse_the_rig(board):
    raise RigError("the cable is on fire")

@pytest.mark.rig(labels=["rev1"])
def test_needs_a_label(player): ...

@pytest.fixture
def broken(player):
    raise OSError("no such thing")

def test_with_a_broken_fixture(broken): ...

def test_asks_late(request):
    assert request.getfixturevalue("board").hello() == "CHYD 0.1"
"""
FLAKY_CABLE = """
import pytest
from rig.verdict import BoardFault

@pytest.fixture
def faults():
    return [BoardFault("the cable slipped")]

@pytest.fixture
def game(player):
    player.new_game("dealer")
    yield player
    player.board.connection.tick(1)

def test_direct(player, board, faults):
    player.new_game()
    if faults:
        raise faults.pop()
    assert board.state().rolls_left == 3

def test_through_a_fixture(game, player, faults):
    if faults:
        raise faults.pop()
"""
CAMERA = """
def test_sees(player, board, camera):
    player.new_game()
    assert camera.look(board.screenshot().picture).picture.shape == (128, 128, 3)
"""


def test_python_tests_get_the_same_verdicts_with_no_settings(unrelated_project):
    project = unrelated_project
    project.write("test_it.py", VERDICTS)
    outcome = project.run("--junitxml=junit.xml")
    assert project.verdicts == {
        "test_passes": "passed",
        "test_expects_wrongly": "failed",
        "test_asserts_wrongly": "failed",
        "test_meets_a_rig_error": "rig error",
        "test_is_broken": "rig error",
        "test_skips": "skipped",
        "test_is_marked_skip": "skipped",
        "test_known_bug": "skipped",
        "test_xfail_does_not_excuse_the_rig": "rig error",
        "test_needs_a_label": "rig error",
        "test_with_a_broken_fixture": "rig error",
        "test_asks_late": "passed",
    }
    assert outcome.ret == 1
    outcome.assert_outcomes(passed=2, failed=2, errors=5, skipped=2, xfailed=1)
    assert project.junit_tags()["test_meets_a_rig_error"] == ["error"]
    outcome.stdout.fnmatch_lines(
        [
            "rig: boards: one virtual board per worker*",
            "  rig error: the test itself broke: KeyError: 'oops'",
            '*File "*test_it.py", line 21, in test_is_broken',
            "test_it.py:12: player.expect(purse=1)   (board virtual, CHYD 0.1)",
            "  purse   expected 1, board says 495*",
            "  again:  pytest test_it.py::test_expects_wrongly",
            "  assert 'CHYD 0.1' == 'CHYD 9'",
        ]
    )


def test_a_test_runs_again_after_a_board_fault_unless_a_fixture_holds_its_player(project):
    project.write("test_it.py", FLAKY_CABLE)
    assert project.run("test_it.py").ret == 10
    assert project.verdicts == {"test_direct": "passed", "test_through_a_fixture": "rig error"}
    retries = project.results["test_direct"]["findings"]["retries"]
    assert [(it["board"], it["cause"]) for it in retries] == [("virtual", "the cable slipped")]


@pytest.mark.slow
def test_the_camera_is_calibrated_and_its_absence_is_a_skip(project):
    project.write("test_it.py", CAMERA)
    project.run("test_it.py").assert_outcomes(passed=1)
    project.run("test_it.py", "--rig-board", "sim:rig virtual --stdio").assert_outcomes(skipped=1)


@pytest.mark.slow
def test_a_misspelled_need_is_refused_with_its_line(project):
    project.write("test_it.py", "import pytest\n@pytest.mark.rig(save=1)\ndef test_it(board): ...")
    outcome = project.run("test_it.py")
    assert outcome.ret == 4
    outcome.stderr.fnmatch_lines(["*test_it.py:2: @pytest.mark.rig: *did you mean*saves*"])


@pytest.mark.slow
def test_autouse_fixtures_apply_to_scenarios(project):
    fixture = "@pytest.fixture(autouse=True)\ndef note(request): print('before', request.node.name)"
    project.write("conftest.py", f"import pytest\n{fixture}")
    project.run("-s").stdout.fnmatch_lines(["*before chance is the sum"])
