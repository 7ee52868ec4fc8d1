"""The board's end of its cable: what every kind has in common, a socket, and stdio."""

import os
import select
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

CHUNK_BYTES = 4096
# A board gives up on a host that does not read for 25 ms. Here the host shares our CPUs.
HOST_PATIENCE_S = 0.5


class Port(Protocol):
    def connect(self) -> str:
        """Appear on the bus, and give the name that a host opens."""

    def disconnect(self) -> None: ...

    def receive(self, timeout_s: float, wakers: Sequence[socket.socket], *, reading: bool) -> bytes:
        """Wait for bytes, the timeout or a readable waker. Unless `reading`, take no bytes."""

    def send(self, data: bytes) -> None: ...

    def was_touched(self) -> bool: ...


class SocketPort:
    """Keeps its TCP port number across resets if it can. A new host takes over from the last."""

    def __init__(self) -> None:
        self._number = 0
        self._listener: socket.socket | None = None
        self._host: socket.socket | None = None

    def connect(self) -> str:
        try:
            self._listener = socket.create_server(("127.0.0.1", self._number))
        except OSError:  # Another program took the number while the board was away.
            self._listener = socket.create_server(("127.0.0.1", 0))
        self._number = self._listener.getsockname()[1]
        return f"socket://127.0.0.1:{self._number}"

    def disconnect(self) -> None:
        if self._listener:
            self._listener.close()
        self._listener = None
        self._drop_host()

    def receive(self, timeout_s: float, wakers: Sequence[socket.socket], *, reading: bool) -> bytes:
        watched = [each for each in (self._listener, self._host if reading else None) if each]
        ready = select.select([*watched, *wakers], [], [], timeout_s)[0]
        if self._host and self._host in ready:
            with suppress(OSError):
                if data := self._host.recv(CHUNK_BYTES):
                    return data
            self._drop_host()
        elif self._listener and self._listener in ready:
            self._drop_host()
            self._host = self._listener.accept()[0]
            self._host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._host.settimeout(HOST_PATIENCE_S)
        return b""

    def send(self, data: bytes) -> None:
        if self._host:
            with suppress(OSError):
                self._host.sendall(data)

    def was_touched(self) -> bool:
        return False

    def _drop_host(self) -> None:
        if self._host:
            self._host.close()
        self._host = None


class StdioPort:
    """A simulator's. It raises EOFError when there is no more to do."""

    def __init__(self) -> None:
        self._stdout = sys.stdout.buffer

    def connect(self) -> str:
        return "stdio"

    def disconnect(self) -> None:
        raise EOFError

    def receive(self, timeout_s: float, wakers: Sequence[socket.socket], *, reading: bool) -> bytes:
        # Windows cannot wait on a pipe for a while. There is no need: ticks catch up afterwards.
        if timeout_s == 0:
            return b""
        data = os.read(sys.stdin.fileno(), CHUNK_BYTES)
        if not data:
            raise EOFError
        return data if reading else b""

    def send(self, data: bytes) -> None:
        try:
            self._stdout.write(data)
            self._stdout.flush()
        except OSError:
            raise EOFError from None

    def was_touched(self) -> bool:
        return False
