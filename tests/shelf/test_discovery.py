import sys

import pytest

from rig.shelf.devices import UsbBoard, attached_boards, board_at
from rig.shelf.errors import NotOurs
from tests.shelf.shelves import SERIAL_1, SERIAL_2, listed


def test_boards_come_in_order_of_serial_string(bus):
    bus.others = [listed("/dev/ttyACM0", SERIAL_2), listed("/dev/ttyACM1", SERIAL_1)]
    assert attached_boards() == [
        UsbBoard(SERIAL_1, "/dev/ttyACM1"),
        UsbBoard(SERIAL_2, "/dev/ttyACM0"),
    ]


@pytest.mark.parametrize(
    "lookalike",
    [{"product": "Solder board"}, {"serial": "0001"}, {"serial": None}, {"ids": (0x2341, 0x43)}],
)
def test_a_lookalike_is_not_a_board(bus, lookalike, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    bus.others = [listed("/dev/ttyACM0", **lookalike)]
    assert attached_boards() == []
    with pytest.raises(NotOurs, match="/dev/ttyACM0 is not a CHGame"):
        board_at("/dev/ttyACM0")


def test_windows_does_not_pass_on_the_product_string(bus, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    bus.others = [listed("COM7", product=None), listed("COM8", "0001", product=None)]
    assert attached_boards() == [UsbBoard(SERIAL_1, "COM7")]
    assert board_at("com7") == UsbBoard(SERIAL_1, "COM7")


def test_a_symbolic_link_leads_to_its_board(bus, tmp_path):
    (tmp_path / "by-id").symlink_to(tmp_path / "ttyACM0")
    bus.others = [listed(str(tmp_path / "ttyACM0"))]
    assert board_at(str(tmp_path / "by-id")).serial == SERIAL_1


def test_a_port_that_is_not_on_usb_is_taken_on_trust(bus):
    assert board_at("/dev/pts/99") is None
    assert board_at("rfc2217://127.0.0.1:1") is None
