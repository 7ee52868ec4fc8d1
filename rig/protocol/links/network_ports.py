"""pyserial's ports over TCP, adjusted for a board that comes and goes at every reset."""

import socket
from contextlib import suppress

from serial import rfc2217
from serial.urlhandler import protocol_socket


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
