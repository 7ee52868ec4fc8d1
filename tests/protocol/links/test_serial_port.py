import os
from contextlib import closing, suppress

import pytest

from rig.protocol.errors import LostPort, PortRefused, Silence
from rig.protocol.links.serial_port import SerialLink, touch


@pytest.fixture
def pty():
    """The board's file descriptor, and the host's port."""
    pytest.importorskip("termios")
    board, host = os.openpty()
    yield board, os.ttyname(host)
    for descriptor in (board, host):
        with suppress(OSError):
            os.close(descriptor)


def test_what_has_arrived_is_read_in_one_piece(pty):
    board, port = pty
    with closing(SerialLink(port)) as link:
        assert link.read(0.01) == b""
        os.write(board, b"OK\n" * 100)
        assert link.read(5) == b"OK\n" * 100


def test_a_port_without_a_handle_to_wait_on_works_too():
    with closing(SerialLink("loop://")) as link:
        link.write(b"?\nH\n")
        assert b"".join(link.read(0.05) for _ in range(4)) == b"?\nH\n"  # It may come in parts.
        assert link.read(0.01) == b""


def test_a_second_reader_is_turned_away(pty):
    with closing(SerialLink(pty[1])), pytest.raises(PortRefused, match="is in use"):
        SerialLink(pty[1])


def test_every_use_of_an_unplugged_port_is_one_error_and_it_still_closes(pty):
    board, port = pty
    with closing(SerialLink(port)) as link, open(os.devnull) as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), board)
        with pytest.raises(LostPort, match="has gone"):
            link.read(5)
        with pytest.raises(LostPort, match="has gone"):
            link.write(b"?\n")


def test_a_board_that_does_not_read_blocks_neither_write_nor_close(pty):
    link = SerialLink(pty[1], write_timeout_s=0.05)
    with closing(link), pytest.raises(Silence, match="does not read"):
        link.write(b"?\n" * 200_000)


def test_the_touch_sets_1200_baud_and_gets_by_without_dtr(pty):
    import termios

    board, port = pty
    touch(port)
    assert termios.tcgetattr(board)[5] == termios.B1200
    SerialLink(port).close()
    assert termios.tcgetattr(board)[5] == termios.B115200


def test_a_port_that_cannot_be_opened_is_named(tmp_path):
    for port in (str(tmp_path / "ttyACM9"), "telnet://nowhere"):
        with pytest.raises(LostPort, match="cannot open") as raised:
            SerialLink(port)
        assert port in raised.value.cause
