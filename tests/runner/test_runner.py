import time
from unittest.mock import Mock

import numpy as np
import pytest

from rig.games.chyacht import known_state
from rig.player import PlayerSettings
from rig.protocol import commands
from rig.protocol.commands import Button
from rig.protocol.errors import LinkGlitch
from rig.runner.runner import Case, Runner
from rig.verdict import BadInput, Skip, Verdict
from tests.runner.games import retries, run, save_and_continue, two_yachts
from tests.shelf.shelves import BRIEF, on_usb, virtual


def raising(error):
    def test(player):
        raise error

    return test


def test_a_pass_records_its_board_and_its_cost(shelves):
    result = run(shelves.write(virtual("one")).open(), save_and_continue, saves=1)
    assert (result.verdict, result.board, result.firmware) == (Verdict.PASSED, "one", "CHYD 0.1")
    assert (result.virtual, result.seed, result.again) == (True, 1, "--rig-board one")
    assert (result.findings.saves, result.attachments) == (1, [])
    assert result.ticks > result.round_trips > 0


@pytest.mark.parametrize("spec", ["virtual", "sim:rig virtual --stdio"])
def test_a_failure_has_its_step_and_its_attachments(shelves, spec, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = run(shelves.open(spec, faults=("no-yacht-bonus",)), two_yachts)
    assert (result.verdict, result.step, result.line) == (Verdict.FAILED, "second yacht", 11)
    assert ("170", "70") in [(it.expected, it.actual) for it in result.mismatches]
    files = {attachment.filename: attachment.data for attachment in result.attachments}
    assert files["last-screen.png"].startswith(b"\x89PNG")
    assert b"F 4 4 4 4 4" in files["serial.log"]
    assert b"> F 4 4 4 4 4\n< OK" in files["test.trace"]


@pytest.mark.parametrize("spec", ["virtual", "sim:rig virtual --stdio"])
def test_virtual_boards_follow_the_firmware_file(shelves, tmp_path, spec):
    (tmp_path / "firmware.yaml").write_text("starting_purse: 900\n")
    assert shelves.open(spec).lease().board.connection.state().purse == 900


def test_a_failure_is_not_run_again_on_a_better_board(shelves):
    shelf = shelves.write(virtual("bad", fault="no-yacht-bonus"), virtual("good")).open()
    result = run(shelf, two_yachts)
    assert (result.verdict, result.board, retries(result)) == (Verdict.FAILED, "bad", [])


@pytest.mark.parametrize(("purse", "verdict"), [(500, Verdict.PASSED), (501, Verdict.FAILED)])
def test_losing_the_board_after_the_test_changes_no_verdict(shelves, purse, verdict):
    def test(player):
        seen = player.board.connection.state().purse
        player.board.device.process.unplug()
        assert seen == purse

    shelf = shelves.write(virtual("one"), virtual("two"), **BRIEF).open()
    result = run(shelf, test)
    assert (result.verdict, retries(result)) == (verdict, [])
    assert [row["board"] for row in shelf.health()["quarantined"]] == ["one"]


@pytest.mark.parametrize("error", [KeyboardInterrupt(), BadInput("a 7"), ZeroDivisionError()])
def test_what_is_no_verdict_propagates_once_the_board_is_restored(shelves, error):
    def test(player):
        player.new_game()
        player.board.connection.send(commands.buttons(Button.A), commands.ticks(30))
        raise error

    shelf = shelves.open()
    with pytest.raises(type(error)):
        run(shelf, test)
    connection = shelf.lease().board.connection
    first_frame = connection.screenshot().frame
    time.sleep(0.05)
    assert connection.screenshot().frame > first_frame
    assert connection.state().totals == ()
    assert connection.state().cam not in (1, 2)


def test_a_skip_is_a_rig_error_only_when_strict(shelves, bus):
    bus.attach()
    shelves.write(on_usb())
    with shelves.open() as shelf:
        assert run(shelf, raising(Skip("no golden"))).verdict is Verdict.SKIPPED
        assert run(shelf, save_and_continue).verdict is Verdict.SKIPPED
    assert bus.boards[0].counts()["flash_writes"] == 0
    result = run(shelves.open(strict=True), save_and_continue, saves=1)
    assert result.verdict is Verdict.RIG_ERROR
    assert result.summary.startswith("skipped, which --rig-strict forbids: saving would overwrite")


def test_a_save_past_the_budget_is_never_written(shelves, bus):
    board = bus.attach()
    shelf = shelves.write(on_usb(flash_writes=True), wear={"per_run": 1}).open()
    verdicts = [run(shelf, save_and_continue).verdict for _ in range(2)]
    assert verdicts == [Verdict.PASSED, Verdict.RIG_ERROR]
    assert board.counts()["flash_writes"] == shelf.health()["wear"][0]["lifetime"] == 1


def test_a_test_that_cannot_be_repeated_keeps_its_rig_error(shelves):
    runner = Runner(shelves.open(), Case("a", "a"), lambda lease: PlayerSettings(run_seed=9))
    assert runner.begin().settings.run_seed == 9
    result = runner.end(LinkGlitch("a reply was lost"), may_retry=False)
    assert (result.verdict, result.summary) == (Verdict.RIG_ERROR, "a reply was lost")


def test_an_assertion_blames_the_firmware_only_if_it_is_the_tests(shelves):
    shelf = shelves.open()
    result = run(shelf, lambda player: known_state.ask(Mock(send=lambda *batch: [None])))
    assert result.verdict is Verdict.RIG_ERROR
    assert result.summary.startswith("a bug in the rig: an assertion failed in rig.games.")
    assert run(shelf, lambda player: np.testing.assert_equal(1, 2)).verdict is Verdict.FAILED


@pytest.mark.parametrize("spec", ["virtual", "sim:rig virtual --stdio"])
def test_a_fresh_start_has_blank_flash(shelves, spec):
    def test(player):
        state = player.board.connection.state()
        assert (state.purse, state.totals) == (500, ())

    shelf = shelves.open(spec)
    assert run(shelf, save_and_continue, saves=1).verdict is Verdict.PASSED
    assert run(shelf, test).verdict is Verdict.FAILED
    assert run(shelf, test, fresh_start=True).verdict is Verdict.PASSED


def test_start_may_be_held_for_as_long_as_the_firmware_file_allows(shelves, tmp_path):
    (tmp_path / "firmware.yaml").write_text("timings: {leave_game_hold: 240}\n")
    connection = shelves.open().lease().board.connection
    connection.send(commands.buttons(Button.START), commands.ticks(239))
    with pytest.raises(BadInput, match="START held for 240 ticks"):
        connection.tick(1)
