import socket
import sys

import pytest

from rig.games.chyacht import wire
from rig.games.chyacht.player.player import Player
from rig.protocol import commands
from rig.protocol.bootloader import Bootloader
from rig.shelf.errors import ResetFailed
from rig.shelf.reset import enter_bootloader
from rig.verdict import Needs
from tests.shelf.shelves import BRIEF, SERIAL_2, on_usb, virtual


def test_a_board_is_found_again_under_its_new_name_and_its_neighbour_is_left_alone(shelves, bus):
    board, neighbour = bus.attach(), bus.attach(SERIAL_2)
    with shelves.open(board.port()).lease() as lease:
        lease.connection.send(wire.purse(77), commands.ticks(1))
        board.unplug()
        lease.disconnect()
        board.plug()
        lease.connect()
        assert lease.connection.state().purse == 77
        lease.reset()
        assert lease.connection.state().purse == 500
    assert (board.counts()["boots"], neighbour.counts()["boots"]) == (2, 1)
    assert board.counts()["flash_writes"] == 0


@pytest.mark.parametrize(("version", "has_read"), [(1, True), (3, False)])
def test_the_pages_are_read_where_the_bootloader_can(shelves, version, has_read):
    with shelves.open(f"virtual:bootloader_version={version}").lease(Needs(saves=1)) as lease:
        player = Player(lease)
        player.new_game()
        player.save()
        assert lease.reset() == (lease.device.process.pages() if has_read else None)


def test_a_named_virtual_board_keeps_its_flash_between_holders(shelves):
    shelves.write(virtual("one"))
    with shelves.open() as shelf, shelf.lease() as lease:
        player = Player(lease)
        player.new_game("party3")
        player.save()
    with shelves.open().lease() as lease:
        assert lease.connection.state().totals == (0, 0, 0)


@pytest.mark.parametrize("settings", [{"release": True}, {"release": True, "socket": True}])
def test_the_touch_reaches_a_build_that_never_reads(shelves, settings):
    with shelves.write(virtual("one", **settings), **BRIEF).open().claim("one") as lease:
        assert enter_bootloader(lease).client.hello().has_game


def test_a_board_that_is_in_its_bootloader_already_is_greeted_there(shelves):
    with shelves.write(virtual("one", no_game=True), **BRIEF).open().claim("one") as lease:
        assert not enter_bootloader(lease).client.hello().has_game


def test_a_port_that_stays_is_no_reset(shelves, monkeypatch):
    monkeypatch.setattr(Bootloader, "run", lambda client: None)
    shelf = shelves.write(virtual("one"), **BRIEF).open()
    with shelf.lease() as lease, pytest.raises(ResetFailed, match="the port did not vanish"):
        lease.reset()


def test_a_game_that_comes_back_in_lockstep_is_no_reset(shelves, monkeypatch):
    with shelves.write(virtual("one"), **BRIEF).open().lease() as lease:
        greet = lease.connection.hello
        monkeypatch.setattr(lease.connection, "hello", lambda: lease.connection.tick() and greet())
        with pytest.raises(ResetFailed, match="still in lockstep"):
            lease.reset()


def test_ctrl_c_does_not_leave_a_board_in_its_bootloader(shelves, bus, monkeypatch):
    def interrupt(client):
        raise KeyboardInterrupt

    monkeypatch.setattr(Bootloader, "read_pages", interrupt)
    board = bus.attach()
    with shelves.write(on_usb(), **BRIEF).open().lease() as lease, pytest.raises(KeyboardInterrupt):
        lease.reset()
    assert board.counts()["boots"] == 2


def test_a_simulator_cannot_be_reset(shelves):
    with shelves.open("sim:chsim").claim("sim") as lease:
        assert not lease.can_reset
        with pytest.raises(ResetFailed, match="has no bootloader"):
            lease.reset()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")
@pytest.mark.parametrize(
    ("spec", "start"), [("virtual", "socket://127.0.0.1:"), ("virtual:socket=no", "/dev/")]
)
def test_a_virtual_board_is_on_a_socket_unless_told_otherwise(shelves, spec, start):
    with shelves.open(spec).lease() as lease:
        lease.reset()
        assert lease.device.locate().startswith(start)


def test_a_virtual_board_whose_socket_was_taken_meanwhile_returns_on_another(shelves):
    with shelves.open("virtual").lease() as lease:
        board, before = lease.device.process, lease.device.locate()
        board.unplug()
        lease.disconnect()
        with socket.create_server(("127.0.0.1", int(before.rpartition(":")[2]))):
            board.plug()
            lease.connect(wait=True)
        assert (lease.device.locate() != before, lease.firmware) == (True, "CHYD 0.1")
