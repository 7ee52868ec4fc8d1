import itertools
import sys

import pytest

from rig.games.chyacht import wire
from rig.games.chyacht.errors import UnreadableThrow
from rig.protocol import commands, errors
from rig.protocol.commands import Button
from rig.protocol.errors import LinkGlitch
from rig.protocol.links.serial_port import SerialLink
from rig.verdict import Verdict
from rig.virtual.process import VirtualProcess
from tests.runner.games import disturbed, retries, run, step, two_yachts
from tests.shelf.shelves import BRIEF, virtual

PASSED, FAILED, RIG_ERROR = Verdict.PASSED, Verdict.FAILED, Verdict.RIG_ERROR


def throw_one_die(player):
    player.new_game()
    player.roll()
    player.hold([1, 2, 3, 4])
    step(player, "roll")
    player.roll()


def wedge(connection):
    connection.send(wire.jump("P"), commands.buttons(Button.A), commands.ticks(25))
    connection.send(wire.jump("P"), commands.buttons(0), commands.ticks(1))


@pytest.mark.parametrize(("faults", "verdict"), [((), PASSED), (("no-yacht-bonus",), FAILED)])
def test_an_unplugged_board_passes_the_test_on(shelves, faults, verdict):
    shelf = shelves.write(virtual("one"), virtual("two"), **BRIEF).open(faults=faults)
    result = run(shelf, disturbed(VirtualProcess.unplug))
    assert (result.verdict, result.board) == (verdict, "two")
    assert retries(result) == [("one", "quarantine")]
    assert "has gone" in result.findings.retries[0].cause


def test_with_no_other_board_it_is_a_rig_error_with_the_log(shelves):
    shelf = shelves.write(virtual("one"), **BRIEF).open()
    result = run(shelf, disturbed(VirtualProcess.unplug))
    assert (result.verdict, result.board, result.step) == (RIG_ERROR, "one", "second yacht")
    assert result.summary.startswith("no usable board is left (one: the port ")
    assert "serial.log" in [attachment.filename for attachment in result.attachments]
    assert shelf.exhausted


def test_one_test_is_not_allowed_to_take_every_board_down(shelves):
    shelf = shelves.write(*map(virtual, ["one", "two", "three"]), **BRIEF).open()
    result = run(shelf, disturbed(VirtualProcess.unplug, times=3))
    assert result.verdict is RIG_ERROR
    assert result.summary.startswith("one and two both went down at this step")
    assert run(shelf, two_yachts).verdict is PASSED


@pytest.mark.slow
def test_going_mute_twice_at_one_step_is_not_the_firmware(shelves):
    result = run(shelves.write(virtual("one"), **BRIEF).open(), disturbed(VirtualProcess.mute, 2))
    assert (result.verdict, retries(result)) == (PASSED, [("one", "a reset")] * 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "cure"),
    [({"virtual": True}, "a reset"), ({"sim": "rig virtual --stdio"}, "starting it again")],
)
def test_a_hang_that_repeats_is_the_firmware(shelves, board, cure):
    shelves.write({"name": "one", **board}, virtual("two"), **BRIEF)
    shelf = shelves.open(faults=("hang-on-single-die",))
    result = run(shelf, throw_one_die)
    assert (result.verdict, result.step, retries(result)) == (FAILED, "roll", [("one", cure)])
    assert result.summary.startswith("the firmware hangs")
    after = run(shelf, two_yachts)
    assert (after.verdict, after.board) == (PASSED, "one")


def test_a_crash_fails_with_its_registers_and_the_board_carries_on(shelves):
    shelf = shelves.write(virtual("one"), **BRIEF).open(faults=("crash-on-yacht-bonus",))
    result = run(shelf, two_yachts)
    assert (result.verdict, retries(result)) == (FAILED, [])
    assert result.summary.startswith("the firmware crashed: ")
    assert "mepc" in result.summary
    assert run(shelf, throw_one_die).verdict is PASSED


def test_a_wedged_cam_is_cured_by_a_reset(shelves):
    shelf = shelves.open()
    with shelf.lease() as lease:
        wedge(lease.connection)
    result = run(shelf, two_yachts)
    assert (result.verdict, retries(result)) == (PASSED, [("virtual", "a reset")])


def test_a_test_that_wedges_the_cam_itself_does_not_cost_the_board(shelves):
    def test(player):
        wedge(player.board.connection)
        player.new_game()

    shelf = shelves.open()
    assert run(shelf, test).summary.startswith("the dice cam is wedged")
    assert run(shelf, two_yachts).verdict is PASSED


@pytest.mark.parametrize("spec", ["virtual", "sim:rig virtual --stdio"])
def test_a_process_that_died_is_started_again(shelves, spec):
    def end_it_once(player):
        if player.findings.retries:
            return
        if player.board.can_reset:
            player.board.device.process.close()
        else:
            player.board.connection.link.close()

    result = run(shelves.open(spec), lambda player: two_yachts(player, end_it_once))
    assert result.verdict is PASSED
    assert [retry.recovery for retry in result.findings.retries] == ["starting it again"]


def test_a_flaky_board_is_left_for_another_and_a_hopeless_test_ends(shelves):
    def glitch_on(*names):
        def test(player):
            if player.board.name in names:
                raise LinkGlitch("a reply was lost")

        return test

    shelf = shelves.write(virtual("one"), virtual("two")).open()
    result = run(shelf, glitch_on("one"))
    assert (result.board, retries(result)) == ("two", [("one", "resynchronising")] * 2)
    assert run(shelf, glitch_on("one", "two")).verdict is RIG_ERROR
    assert run(shelf, glitch_on("one"), only="one").verdict is RIG_ERROR


@pytest.mark.parametrize(("readable_from", "verdict"), [(2, PASSED), (9, RIG_ERROR)])
def test_an_unreadable_throw_is_thrown_again_with_other_shakes(shelves, readable_from, verdict):
    variants = []

    def test(player):
        variants.append(player.settings.variant)
        if variants[-1] < readable_from:
            raise UnreadableThrow("two dice are hidden")

    result = run(shelves.open(), test)
    assert result.verdict is verdict
    assert variants == [0, 1, 2, 3][: readable_from + 1]
    assert retries(result) == [("virtual", "other shakes")] * variants[-1]


SIMULATOR = "sim:rig virtual --stdio"


def toy_simulator(folder, before_each_reply):
    (folder / "sim.py").write_text(f"""
import os, sys, time
frame, state = 0, "STATE 500 0 0 3 0 0 2 0 | 0 0 0 0 0 0 | 0" + chr(10) + "OK"
for line in sys.stdin:
    ticks = int(line[1:]) if line[0] == "N" else 0
    frame += ticks
    {before_each_reply}
    replies = {{"?": "CHYD 0.1", "!": "FAULT none", "H": state, "N": f"OK {{frame}}"}}
    print(replies.get(line[0], "OK"), flush=True)
""")
    return {"name": "one", "sim": [sys.executable, "-I", "sim.py"]}


def test_a_slow_simulator_is_not_taken_for_a_hung_one(shelves, tmp_path):
    shelves.write(toy_simulator(tmp_path, "time.sleep(ticks * 0.07)"), reply_seconds=0.4)
    frames = []
    result = run(shelves.open(), lambda player: frames.append(player.board.connection.tick(40)))
    assert (result.verdict, retries(result), frames) == (PASSED, [], [40])


def end_simulator(connection):
    process = connection.link._process
    process.kill()
    process.wait()


@pytest.mark.parametrize("after_the_last_step", [False, True])
def test_a_simulator_that_ends_once_has_failed(shelves, after_the_last_step):
    def test(player):
        if not player.findings.retries:
            end_simulator(player.board.connection)
        if not after_the_last_step:
            two_yachts(player)

    shelf = shelves.open(SIMULATOR)
    result = run(shelf, test)
    assert (result.verdict, retries(result)) == (FAILED, [])
    assert result.summary.startswith("the firmware crashed: the simulator ")
    assert run(shelf, two_yachts).verdict is PASSED


@pytest.mark.parametrize("letter", ["H", "V"], ids=["when greeted", "when its build is probed"])
def test_a_simulator_that_ends_once_before_the_first_step_has_failed(shelves, tmp_path, letter):
    end_once = f"""if line[0] == "{letter}" and not os.path.exists("ended"):
        open("ended", "w"), sys.exit("out of memory")"""
    shelf = shelves.write(toy_simulator(tmp_path, end_once)).open()
    result = run(shelf, lambda player: None, full_build=letter == "V")
    assert (result.verdict, result.notes) == (FAILED, ["stderr: out of memory"])
    assert [each.data.strip() for each in result.attachments] == [b"out of memory"]


def test_leaving_the_game_is_the_tests_doing_and_is_not_tried_again(shelves):
    def test(player):
        raise errors.LeftGame

    result = run(shelves.open(SIMULATOR), test)
    assert (result.verdict, retries(result)) == (RIG_ERROR, [])


@pytest.mark.parametrize(
    ("replies", "verdict"), [([b"OKAY\n"], FAILED), ([b"OKAY\n", b"KO\n"], RIG_ERROR)]
)
def test_a_command_that_gets_the_same_bad_reply_in_every_attempt_has_failed(
    shelves, monkeypatch, replies, verdict
):
    read, replies = SerialLink.read, itertools.cycle(replies)

    def test(player):
        connection, reply = player.board.connection, next(replies)
        connection.resynchronise()
        with monkeypatch.context() as patch:
            patch.setattr(SerialLink, "read", lambda *a: read(*a).replace(b"OK\n", reply))
            connection.send(wire.purse(1000 + len(player.findings.retries)))

    result = run(shelves.open(), test)
    assert result.verdict is verdict
    assert "OKAY" in result.summary or verdict is RIG_ERROR
