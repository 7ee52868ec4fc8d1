"""A link over pyserial, whose many ways of failing become the rig's two."""

import errno
import os
import select
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import serial
from serial import rfc2217
from serial.urlhandler import protocol_socket

from rig.protocol.errors import LostPort, PortRefused, Silence


class PromptSocket(protocol_socket.Serial):
    """pyserial's own sleeps for 0.3 s on closing, for a server that is slow to listen again."""

    _socket: socket.socket

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._socket.close()


class QuietRfc2217(rfc2217.Serial):
    """ser2net hangs up while its board is away. Opening the port reports that well enough."""

    def _telnet_read_loop(self) -> None:
        with suppress(OSError):
            super()._telnet_read_loop()  # type: ignore[misc]


BAUD = 115_200
TOUCH_BAUD = 1200
_TOUCH_HOLD_S = 0.05
_POLL_S = 0.02
_CHUNK_BYTES = 16_384

if sys.platform == "win32":
    _PORT_ERRORS: tuple[type[Exception], ...] = (OSError, ValueError)
else:
    import termios

    _PORT_ERRORS = (OSError, ValueError, termios.error)


class SerialLink:
    """Opens a port name or pyserial URL exclusively, with DTR high.

    `prompt` says that the far end of a socket can take a new host at once.
    """

    def __init__(self, port: str, write_timeout_s: float = 2.0, *, prompt: bool = False) -> None:
        self.port = port
        # Where there is a handle to wait on, reads need not block. Changing a port's timeout for
        # each read is no way out: that renegotiates the line.
        is_socket, is_rfc2217 = port.startswith("socket://"), port.startswith("rfc2217://")
        self._selectable = is_socket or (sys.platform != "win32" and "://" not in port)
        open_port: Callable[..., Any] = serial.serial_for_url
        if is_rfc2217:
            open_port = QuietRfc2217
        elif is_socket and prompt:
            open_port = PromptSocket
        try:
            self._serial: serial.Serial = open_port(
                port,
                baudrate=BAUD,
                timeout=0 if self._selectable else _POLL_S,
                write_timeout=None if is_rfc2217 else write_timeout_s,
                exclusive=True,
            )
        except _PORT_ERRORS as error:
            raise _cannot_open(port, error) from None

    def write(self, data: bytes) -> None:
        try:
            self._serial.write(data)
        except serial.SerialTimeoutException:
            raise Silence(f"the board on {self.port} does not read what it is sent") from None
        except _PORT_ERRORS as error:
            raise self._lost(error) from None

    def read(self, timeout_s: float) -> bytes:
        try:
            if not self._selectable:
                return self._serial.read(self._serial.in_waiting or 1)
            if select.select([self._serial], [], [], timeout_s)[0]:
                return self._serial.read(_CHUNK_BYTES)
        except _PORT_ERRORS as error:
            raise self._lost(error) from None
        return b""

    def touch(self) -> None:
        """Ask any build, even a stuck one, for its bootloader. This closes the link."""
        # A pty has no DTR, and a board may leave the bus before the request returns.
        with suppress(*_PORT_ERRORS):
            self._serial.baudrate = TOUCH_BAUD
            self._serial.dtr = False
        time.sleep(_TOUCH_HOLD_S)
        self.close()

    def close(self) -> None:
        if not self._serial.is_open:
            return
        # Closing waits for unsent bytes, and a board that does not read never takes them.
        with suppress(*_PORT_ERRORS):
            if getattr(self._serial, "out_waiting", 0):
                time.sleep(_POLL_S)
                self._serial.reset_output_buffer()
        with suppress(*_PORT_ERRORS):
            self._serial.close()

    def _lost(self, error: Exception) -> LostPort:
        return LostPort(f"the port {self.port} has gone: {error}")


def _cannot_open(port: str, error: Exception) -> LostPort:
    number = getattr(error, "errno", None)
    # On Windows pyserial gives no number, and a port that is taken is a PermissionError.
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return PortRefused(f"{port} is in use", "close the other program that has the port")
    if number == errno.EACCES:
        remedy = "install the rig's udev rule, or join the port's group; `rig doctor` says how"
        return PortRefused(f"this user may not open {port}", remedy)
    reason = os.strerror(number) if number else error
    return LostPort(f"cannot open {port}: {reason}", "check its name, and the cable")


def touch(port: str) -> None:
    """The 1200-baud touch, on a port that is not open."""
    SerialLink(port).touch()
