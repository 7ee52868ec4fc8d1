"""How each kind of board is found and opened."""

import os
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from rig.protocol.errors import LostPort
from rig.protocol.exchange import Link
from rig.protocol.links.process import ProcessLink
from rig.protocol.links.serial_port import SerialLink
from rig.shelf.errors import NotOurs
from rig.virtual.process import VirtualProcess, VirtualSettings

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


class Device(ABC):
    forgets_flash = False  # Once closed, it next opens as a board that has never saved.
    poll_s = 0.02  # How often to look for it while it is away.

    @abstractmethod
    def locate(self) -> str | None:
        """Its port at this moment. None while it is off the bus, or if it has no port."""

    @abstractmethod
    def open(self, write_timeout_s: float) -> Link:
        """Raises LostPort at once if it is not there."""

    @property
    def process(self) -> VirtualProcess | None:
        """The control channel, which only a virtual board has."""
        return None

    def has_died(self) -> bool:
        """Whether a program that should outlive its links has ended."""
        return False

    def touch(self, link: Link) -> None:
        """Ask any build, even a stuck one, for its bootloader."""
        if isinstance(link, SerialLink):
            link.touch()

    def close(self) -> None:  # noqa: B027 (most have nothing to end)
        """End whatever was started for it."""


class UsbDevice(Device):
    """Found by its serial string every time, since its port's name can change at a reset."""

    def __init__(self, serial: str) -> None:
        self._serial = serial

    def locate(self) -> str | None:
        return port_of(self._serial)

    def open(self, write_timeout_s: float) -> Link:
        if port := self.locate():
            return SerialLink(port, write_timeout_s)
        raise LostPort(
            f"no CHGame with the serial string {self._serial} is on USB",
            "check the cable, and switch the board off and on",
        )


class PortDevice(Device):
    """A URL, or a port that had no CHGame of this machine's USB behind it when the run began."""

    def __init__(self, port: str) -> None:
        self._port = port
        self._on_usb: UsbDevice | None = None

    def locate(self) -> str | None:
        if self._on_usb:
            return self._on_usb.locate()
        is_a_path = "://" not in self._port and os.name != "nt"
        return None if is_a_path and not Path(self._port).exists() else self._port

    def open(self, write_timeout_s: float) -> Link:
        if not self._on_usb and (board := board_at(self._port)):
            self._on_usb = UsbDevice(board.serial)
        if self._on_usb:
            return self._on_usb.open(write_timeout_s)
        return SerialLink(self._port, write_timeout_s)


class SimulatorDevice(Device):
    """Every link is a new process, with blank flash."""

    forgets_flash = True

    def __init__(self, command: Sequence[str], folder: Path | None) -> None:
        self._command = command
        self._folder = folder

    def locate(self) -> str | None:
        return None

    def open(self, write_timeout_s: float) -> Link:
        return ProcessLink(self._command, self._folder)


class VirtualDevice(Device):
    """A virtual board, in a process that lives for as long as the board is held."""

    poll_s = 0.004  # Looking for it costs less than a search of USB, and it is back sooner.

    def __init__(self, settings: VirtualSettings) -> None:
        self.forgets_flash = settings.flash_file is None
        self._process = VirtualProcess(settings)
        self._started = False

    @property
    def process(self) -> VirtualProcess:
        """The board's control channel. This starts it, if need be."""
        self._started = True
        return self._process.start()

    def has_died(self) -> bool:
        return self._started and not self._process.alive

    def locate(self) -> str | None:
        return None if self.has_died() else self.process.port()

    def open(self, write_timeout_s: float) -> Link:
        if port := self.process.port():
            return SerialLink(port, write_timeout_s, prompt=True)
        raise LostPort("the virtual board is off the bus", "check its settings")

    def touch(self, link: Link) -> None:
        super().touch(link)
        if isinstance(link, SerialLink) and "://" in link.port:
            self.process.touch()  # A socket has no baud rate to carry it.

    def close(self) -> None:
        self._started = False
        self._process.close()
