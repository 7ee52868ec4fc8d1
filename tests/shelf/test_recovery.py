import os
import select
import sys

import pytest

from rig.games.chyacht import GAME_IDS
from rig.protocol.errors import Crash, LinkGlitch, LostPort
from rig.protocol.links.serial_port import SerialLink
from rig.shelf import recovery
from rig.shelf.config import BoardEntry, Kind
from rig.shelf.errors import NoBoardLeft
from rig.shelf.recovery import cycle_power
from rig.shelf.reset import enter_bootloader
from rig.verdict import BoardFault, Needs, WrongGame
from tests.shelf.shelves import BRIEF, listed, on_usb, virtual

NOTE_POWER = [sys.executable, "-c", "open('cycled', 'w')"]


def actions(shelf):
    return [row["cure"] for row in shelf.health()["recoveries"]]


def refusal(shelf):
    with pytest.raises(NoBoardLeft) as raised:
        shelf.lease()
    return str(raised.value)


def test_a_glitch_costs_no_reset(shelves):
    shelf = shelves.open()
    with shelf.lease() as lease:
        assert shelf.recover(lease, LinkGlitch("a reply was lost")).action == "resynchronising"
        assert lease.device.process.counts()["boots"] == 1


@pytest.mark.parametrize(
    ("fault", "action"),
    [(LinkGlitch("a reply was lost"), "resynchronising"), (Crash(None), "a reset")],
)
def test_a_board_that_drops_out_again_while_it_is_recovered_is_kept(
    shelves, monkeypatch, fault, action
):
    shelf = shelves.open()
    with shelf.lease() as lease:
        board, state = lease.device.process, lease.connection.state

        def state_and_bounce():
            monkeypatch.setattr(lease.connection, "state", state)
            answer = state()
            board.power_cycle()
            return answer

        monkeypatch.setattr(lease.connection, "state", state_and_bounce)
        assert shelf.recover(lease, fault).action == action
        assert lease.connection.state().purse == 500


def test_a_mute_board_is_reset_and_not_taken_for_a_stuck_game(shelves, bus):
    bus.attach().mute()
    shelf = shelves.write(on_usb(), **BRIEF).open()
    with shelf.lease() as lease:
        assert lease.firmware == "CHYD 0.1"
        bus.boards[0].mute()
        outcome = shelf.recover(lease, LinkGlitch("no reply"))
    assert (outcome.action, outcome.game_was_stuck) == ("a reset", False)
    assert actions(shelf) == ["a reset", "a reset"]


def test_a_board_that_a_killed_run_left_in_its_bootloader_is_started(shelves, bus):
    bus.attach()
    with shelves.write(on_usb(), **BRIEF).open() as killed, killed.claim("one") as lease:
        enter_bootloader(lease)
    shelf = shelves.open()
    assert shelf.lease().board.firmware == "CHYD 0.1"
    assert actions(shelf) == ["a reset"]


def test_the_power_command_brings_back_a_board_that_is_off_the_bus(shelves, bus, monkeypatch):
    board = bus.attach()
    board.unplug()
    monkeypatch.setattr(recovery, "cycle_power", lambda entry: board.plug())
    shelf = shelves.write(on_usb(power_cycle=["uhubctl"]), **BRIEF).open()
    assert shelf.lease().board.firmware == "CHYD 0.1"
    assert actions(shelf) == ["the power command"]


def test_quarantine_comes_last_and_keeps_the_first_cause(shelves, tmp_path):
    shelf = shelves.write(on_usb(power_cycle=NOTE_POWER), boot_seconds=0.05).open()
    assert "(resynchronising did not help; the power command did not help)" in refusal(shelf)
    assert shelf.health()["quarantined"][0]["cause"].startswith("no CHGame with the serial string")
    assert (tmp_path / "cycled").exists()


def test_a_board_with_no_game_says_to_flash_one(shelves):
    told = refusal(shelves.write(virtual("one", no_game=True), **BRIEF).open())
    assert "a reset did not help: the board holds no valid game" in told
    assert told.endswith("remedy: flash one with `rig flash`")


def test_another_game_is_neither_reset_nor_powered_off(shelves, bus, tmp_path):
    board = bus.attach(greeting="CHBJ 0.2")
    with pytest.raises(WrongGame, match="for the game CHYD, and one runs CHBJ"):
        shelves.write(on_usb(power_cycle=NOTE_POWER)).open().lease(Needs(game_ids=GAME_IDS))
    assert board.counts()["boots"] == 1
    assert not (tmp_path / "cycled").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs a pty")
def test_a_board_that_another_program_has_is_not_powered_off(shelves, bus, tmp_path):
    monitor = SerialLink(bus.attach().port())
    shelf = shelves.write(on_usb(power_cycle=NOTE_POWER), boot_seconds=0.05).open()
    assert "close the other program" in refusal(shelf)
    assert not (tmp_path / "cycled").exists()
    monitor.close()


@pytest.mark.skipif(os.name == "nt", reason="needs a pty")
def test_nothing_is_written_to_a_device_that_is_not_a_chgame(shelves, bus):
    device, port = os.openpty()
    bus.others = [listed(os.ttyname(port), product="Solder board")]
    assert "is not a CHGame but 'Solder board'" in refusal(shelves.open(os.ttyname(port)))
    assert select.select([device], [], [], 0)[0] == []
    os.close(device)
    os.close(port)


def test_a_simulator_that_cannot_start_ends_the_run_at_once(shelves):
    assert "cannot start the simulator" in refusal(shelves.open("sim:no-such-sim"))


def test_a_board_that_never_sees_a_test_through_is_given_up(shelves):
    shelf = shelves.open()
    with shelf.lease() as lease:
        for _ in range(29):
            shelf.recover(lease, LostPort("forgiven"))
        shelf.vouch_for(lease)
        outcomes = [shelf.recover(lease, LostPort(f"loss {number}")).action for number in range(30)]
    assert outcomes == ["resynchronising"] * 29 + [None]
    assert "virtual: loss 0 (30 faults in a row)" in refusal(shelf)


@pytest.mark.parametrize(
    ("command", "limit_s", "cause"),
    [
        ([sys.executable, "-c", "exit('no such hub')"], 60, "exited with status 1: no such hub"),
        ([sys.executable, "-c", "import time; time.sleep(60)"], 0.1, "did not finish within 0.1 s"),
        (["no-such-program; echo"], 60, "cannot run no-such-program; echo"),
    ],
)
def test_a_power_command_that_fails_says_how(command, limit_s, cause):
    with pytest.raises(BoardFault, match=cause):
        cycle_power(BoardEntry("one", Kind.USB, "one", power_cycle=tuple(command)), limit_s)


def test_a_board_that_bounces_gets_its_power_command_once(shelves, bus, monkeypatch):
    board, commands_run, bounces = bus.attach(), [], []
    board.unplug()
    monkeypatch.setattr(recovery, "cycle_power", lambda entry: commands_run.append(board.plug()))
    shelf = shelves.write(on_usb(power_cycle=["uhubctl"]), **BRIEF).open()
    with shelf.claim("one") as lease:
        state = lease.connection.state

        def state_and_bounce():
            answer = state()
            if len(bounces) < 2:
                bounces.append(board.power_cycle())
            return answer

        monkeypatch.setattr(lease.connection, "state", state_and_bounce)
        assert shelf.recover(lease, LostPort("gone")).action == "the power command"
    assert (len(bounces), len(commands_run)) == (2, 1)
