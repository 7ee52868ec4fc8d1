"""The board's end of a pty or of a USB gadget's tty. POSIX only, so import it late."""

import os
import select
import socket
import termios
import time
import tty
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rig.verdict import BadInput
from rig.virtual.ports import CHUNK_BYTES, HOST_PATIENCE_S

_OUTPUT_SPEED = 5  # Its place in the list from tcgetattr.
_REOPEN_PAUSE_S = 0.05


class _Terminal:
    def __init__(self) -> None:
        self._fd: int | None = None

    def receive(self, timeout_s: float, wakers: Sequence[socket.socket], *, reading: bool) -> bytes:
        fd = self._fd if reading else None
        watched: list[socket.socket | int] = [*wakers] if fd is None else [fd, *wakers]
        if fd not in select.select(watched, [], [], timeout_s)[0] or fd is None:
            return b""
        try:
            data = os.read(fd, CHUNK_BYTES)
        except BlockingIOError:
            return b""
        except OSError:
            data = b""
        if not data:
            self._hung_up()
        return data

    def send(self, data: bytes) -> None:
        while data and self._fd is not None:
            try:
                data = data[os.write(self._fd, data) :]
            except BlockingIOError:
                if not select.select([], [self._fd], [], HOST_PATIENCE_S)[1]:
                    return
            except OSError:
                return

    def _hung_up(self) -> None:
        time.sleep(_REOPEN_PAUSE_S)

    def _close(self) -> None:
        if self._fd is not None:
            os.close(self._fd)
        self._fd = None


class PtyPort(_Terminal):
    """A new pty, under a new name, each time that the board returns."""

    def __init__(self, symlink: Path | None) -> None:
        super().__init__()
        if symlink and symlink.exists() and not symlink.is_symlink():
            raise BadInput("this exists, and is not a symbolic link", symlink)
        self._symlink = symlink
        self._host_side: int | None = None

    def connect(self) -> str:
        # Holding the host's side keeps the pty up between hosts, and its old name out of use.
        old_host_side = self._host_side
        self._fd, self._host_side = os.openpty()
        if old_host_side is not None:
            os.close(old_host_side)
        tty.setraw(self._host_side)
        os.set_blocking(self._fd, False)
        name = os.ttyname(self._host_side)
        if self._symlink is None:
            return name
        try:
            self._symlink.unlink(missing_ok=True)
            self._symlink.symlink_to(name)
        except OSError as error:
            raise BadInput(f"cannot make this link: {error.strerror}", self._symlink) from None
        return str(self._symlink.absolute())

    def disconnect(self) -> None:
        if self._symlink:
            self._symlink.unlink(missing_ok=True)
        self._close()

    def was_touched(self) -> bool:
        """A pty has no DTR, so the speed alone must do."""
        if self._fd is None or self._host_side is None:
            return False
        return bool(termios.tcgetattr(self._host_side)[_OUTPUT_SPEED] == termios.B1200)


class TtyPort(_Terminal):
    """A tty that is there already. Given its configfs gadget, leaving the bus is a true unplug."""

    def __init__(self, path: Path, gadget: Path | None) -> None:
        super().__init__()
        self._path = path
        self._binding = gadget / "UDC" if gadget else None
        try:
            self._controller = self._binding.read_text().strip() if self._binding else ""
        except OSError as error:
            raise BadInput(f"cannot read it: {error.strerror}", self._binding) from None

    def connect(self) -> str:
        if self._binding and not self._binding.read_text().strip():
            self._binding.write_text(self._controller)
        try:
            self._open()
        except (OSError, termios.error) as error:
            raise BadInput(f"cannot serve on it: {error.args[-1]}", self._path) from None
        return str(self._path)

    def disconnect(self) -> None:
        if self._binding and self._binding.read_text().strip():
            self._binding.write_text("\n")
        self._close()

    def was_touched(self) -> bool:
        return False

    def receive(self, timeout_s: float, wakers: Sequence[socket.socket], *, reading: bool) -> bytes:
        if self._fd is None and reading:
            with suppress(OSError, termios.error):
                self._open()
        return super().receive(timeout_s, wakers, reading=reading)

    def _open(self) -> None:
        self._fd = os.open(self._path, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
        tty.setraw(self._fd, termios.TCSANOW)

    def _hung_up(self) -> None:
        self._close()
        super()._hung_up()
