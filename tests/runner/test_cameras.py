import pytest

from rig.camera.errors import PanelFault, Symptom
from rig.shelf.board import Board
from rig.shelf.health import describe_health
from rig.verdict import RigError, Verdict
from rig.virtual.process import VirtualProcess
from tests.runner.games import retries, run, two_yachts
from tests.shelf.shelves import virtual


def see_a_throw(disturb=lambda process: None):
    def test(player):
        player.new_game()
        if not player.findings.retries:
            disturb(player.board.device.process)
        player.roll([1, 2, 3, 4, 5], see=True)

    return test


def test_a_missing_camera_is_a_rig_error_for_the_tests_that_look(shelves, tmp_path):
    shelf = shelves.write(virtual("one", board={"camera": str(tmp_path / "video0")})).open()
    results = [run(shelf, see_a_throw(), camera=True) for _ in range(2)]
    assert [result.verdict for result in results] == [Verdict.RIG_ERROR] * 2
    assert results[1].summary.startswith("the camera of one is missing: there is no camera at ")
    assert retries(results[1]) == []
    assert describe_health(shelf.health())[0].startswith("no camera for one: ")
    assert run(shelf, two_yachts).verdict is Verdict.PASSED


@pytest.mark.slow
def test_a_bumped_camera_is_calibrated_again(shelves):
    result = run(shelves.open(), see_a_throw(VirtualProcess.bump_camera), camera=True)
    assert (result.verdict, retries(result)) == (Verdict.PASSED, [("virtual", "calibrating")])


@pytest.mark.slow
def test_a_test_that_did_not_say_it_would_look_gets_its_calibration_too(shelves):
    result = run(shelves.open(), see_a_throw())
    assert (result.verdict, retries(result)) == (Verdict.PASSED, [("virtual", "calibrating")])


@pytest.mark.slow
@pytest.mark.parametrize("disturb", [VirtualProcess.freeze_camera, VirtualProcess.unplug_camera])
def test_a_broken_camera_passes_the_test_on(shelves, disturb):
    shelf = shelves.write(virtual("one"), virtual("two")).open()
    result = run(shelf, see_a_throw(disturb), camera=True)
    assert (result.verdict, result.board) == (Verdict.PASSED, "two")
    assert shelf.health()["quarantined"] == []


@pytest.mark.slow
def test_a_frozen_camera_with_no_other_is_a_rig_error(shelves):
    result = run(shelves.open(), see_a_throw(VirtualProcess.freeze_camera), camera=True)
    assert result.verdict is Verdict.RIG_ERROR
    assert "frozen" in result.summary


@pytest.mark.slow
def test_a_faulty_panel_on_one_board_of_two_is_that_boards(shelves):
    shelf = shelves.write(virtual("one", fault="panel-miscoloured"), virtual("two")).open()
    result = run(shelf, see_a_throw(), camera=True)
    assert (result.verdict, result.board) == (Verdict.PASSED, "two")
    (suspect,) = shelf.health()["quarantined"]
    assert (suspect["board"], "miscoloured" in suspect["cause"]) == ("one", True)


DEAD = PanelFault, Symptom.DEAD, "it is blank"


@pytest.mark.parametrize(
    ("attempts", "verdict", "board", "suspects"),
    [
        ([DEAD, DEAD, None], Verdict.PASSED, "two", ["one"]),
        ([DEAD, DEAD, DEAD], Verdict.FAILED, "two", []),
        ([DEAD, None], Verdict.FAILED, "one", []),
        ([DEAD, DEAD, (RigError, "the desk is on fire")], Verdict.FAILED, "one", []),
    ],
)
def test_a_panel_is_to_blame_only_if_it_fails_twice_where_another_passes(
    shelves, monkeypatch, attempts, verdict, board, suspects
):
    monkeypatch.setattr(Board, "calibrate", lambda board: None)
    shelf, boards = shelves.write(virtual("one"), virtual("two")).open(), []

    def test(player):
        boards.append(player.board.name)
        if problem := attempts[len(boards) - 1]:
            raise problem[0](*problem[1:])

    result = run(shelf, test, camera=True)
    assert (result.verdict, result.board) == (verdict, board)
    assert boards == ["one", "one", "two"][: len(attempts)]
    assert [row["board"] for row in shelf.health()["quarantined"]] == suspects
