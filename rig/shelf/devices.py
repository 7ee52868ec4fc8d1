"""How each kind of board is found and opened."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from rig.protocol.errors import LostPort
from rig.protocol.links import Link, ProcessLink, SerialLink
from rig.shelf import discovery


class Device(Protocol):
    forgets_flash: bool  # Once closed, it next opens as a board that has never saved.

    def locate(self) -> str | None:
        """Its port at this moment. None while it is off the bus, or if it has no port."""

    def open(self, write_timeout_s: float) -> Link:
        """Raises LostPort at once if it is not there."""

    def close(self) -> None: ...


class UsbDevice:
    """Found by its serial string every time, since its port's name can change at a reset."""

    forgets_flash = False

    def __init__(self, serial: str) -> None:
        self._serial = serial

    def locate(self) -> str | None:
        return discovery.port_of(self._serial)

    def open(self, write_timeout_s: float) -> Link:
        if port := self.locate():
            return SerialLink(port, write_timeout_s)
        raise LostPort(
            f"no CHGame with the serial string {self._serial} is on USB",
            "check the cable, and switch the board off and on",
        )

    def close(self) -> None:
        pass


class PortDevice:
    """A URL, or a port that had no CHGame of this machine's USB behind it when the run began."""

    forgets_flash = False

    def __init__(self, port: str) -> None:
        self._port = port
        self._on_usb: UsbDevice | None = None

    def locate(self) -> str | None:
        if self._on_usb:
            return self._on_usb.locate()
        is_a_path = "://" not in self._port and os.name != "nt"
        return None if is_a_path and not Path(self._port).exists() else self._port

    def open(self, write_timeout_s: float) -> Link:
        if not self._on_usb and (board := discovery.board_at(self._port)):
            self._on_usb = UsbDevice(board.serial)
        if self._on_usb:
            return self._on_usb.open(write_timeout_s)
        return SerialLink(self._port, write_timeout_s)

    def close(self) -> None:
        pass


class SimulatorDevice:
    """Every link is a new process, with blank flash."""

    forgets_flash = True

    def __init__(self, command: Sequence[str], folder: Path | None) -> None:
        self._command = command
        self._folder = folder

    def locate(self) -> str | None:
        return None

    def open(self, write_timeout_s: float) -> Link:
        return ProcessLink(self._command, self._folder)

    def close(self) -> None:
        pass
