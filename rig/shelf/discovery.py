"""Finding CHGames on USB, from their descriptors alone: no port is opened."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from rig.shelf.errors import NotOurs

USB_IDS = (0x16C0, 0x27DD)
PRODUCT = "CHGame"
_SERIAL = re.compile(r"CG[0-9A-F]{24}")


@dataclass(frozen=True)
class UsbBoard:
    serial: str
    port: str


def parse_serial(text: str) -> str:
    serial = text.strip().upper()
    if not _SERIAL.fullmatch(serial):
        raise ValueError("a serial string is CG and 24 hex digits; `rig boards` lists them")
    return serial


def attached_boards() -> list[UsbBoard]:
    """Every CHGame on this machine's USB, in the game or the bootloader, by serial string."""
    boards = filter(None, map(_as_board, list_ports.comports()))
    return sorted(boards, key=lambda board: board.serial)


def port_of(serial: str) -> str | None:
    return next((board.port for board in attached_boards() if board.serial == serial), None)


def board_at(port: str) -> UsbBoard | None:
    """The CHGame at a port, or None if the port is not on USB. Any other USB device is refused."""
    if "://" in port:
        return None
    for listed in list_ports.comports():
        if listed.vid is not None and _true_name(listed.device) == _true_name(port):
            if board := _as_board(listed):
                return board
            raise NotOurs(
                f"{port} is not a CHGame but '{listed.description}', so nothing was sent to it",
                "name the board by its serial string, which `rig boards` lists",
            )
    return None


def _true_name(port: str) -> str:
    if sys.platform == "win32":
        return port.removeprefix("\\\\.\\").upper()
    return os.fspath(Path(port).resolve())


def _as_board(listed: ListPortInfo) -> UsbBoard | None:
    serial = (listed.serial_number or "").upper()
    if (listed.vid, listed.pid) != USB_IDS or not _SERIAL.fullmatch(serial):
        return None
    # Unrelated devices share the ids. Windows reports its driver's strings, not the device's.
    if sys.platform != "win32" and (listed.manufacturer, listed.product) != (PRODUCT, PRODUCT):
        return None
    return UsbBoard(serial, listed.device)
