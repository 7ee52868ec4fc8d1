import pytest

from rig.verdict import Verdict
from tests.runner.games import retries, run, save_and_continue
from tests.shelf.shelves import virtual


def save_until_it_fails(player):
    for _ in range(2):
        save_and_continue(player, hard=True)


def test_a_board_that_alone_saves_nothing_is_suspect(shelves):
    boards = virtual("worn", worn=True), virtual("also-worn", worn=True), virtual("sound")
    shelf = shelves.write(*boards).open()
    result = run(shelf, save_and_continue, saves=1)
    assert (result.verdict, result.board) == (Verdict.PASSED, "sound")
    assert retries(result) == [("worn", "quarantine")]
    assert shelf.health()["quarantined"][0]["cause"] == (
        "suspect board: its saving has stopped working, while that of sound works"
    )


@pytest.mark.parametrize("count", [1, 2])
def test_when_no_board_saves_it_is_the_firmware(shelves, count):
    shelf = shelves.write(*(virtual(f"b{n}", worn=True) for n in range(count))).open()
    result = run(shelf, save_and_continue, saves=1)
    assert result.verdict is Verdict.FAILED
    assert result.summary.startswith("the save was lost")
    assert shelf.health()["quarantined"] == []


@pytest.mark.parametrize("fault", ["older-page-loaded", "save-lost-on-reset"])
def test_a_board_whose_saves_do_land_is_not_excused_by_a_sound_one(shelves, fault):
    shelf = shelves.write(virtual("one", fault=fault), virtual("sound")).open()
    result = run(shelf, save_until_it_fails, saves=2)
    assert (result.verdict, result.board) == (Verdict.FAILED, "one")
    assert shelf.health()["quarantined"] == []


@pytest.mark.slow
def test_a_save_that_is_lost_now_and_then_is_the_firmware(shelves):
    shelf = shelves.write(virtual("one", fault="save-dropped-sometimes"), virtual("sound")).open()
    results = (run(shelf, save_and_continue, saves=1) for _ in range(300))
    failure = next(result for result in results if result.verdict is not Verdict.PASSED)
    assert (failure.verdict, failure.board) == (Verdict.FAILED, "one")
    assert shelf.health()["quarantined"] == []
