"""A link to a simulator on its stdin and stdout, with an eye on its stderr."""

import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from rig.protocol.errors import Crash, LostPort, SimulatorBug
from rig.protocol.replies import printable
from rig.verdict import RigProblem

_CHUNK_BYTES = 65_536
_QUEUED_CHUNKS = 256
_EXIT_WAIT_S = 1.0
_CRASH_SIGNALS = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT", "SIGTRAP")
_WINDOWS_EXCEPTIONS = range(0xC000_0000, 0xC000_013A)  # Up to, but without, Ctrl-C.


class ProcessLink:
    """Starts the simulator, and ends it on `close`."""

    def __init__(
        self,
        arguments: Sequence[str],
        cwd: Path | str | None = None,
        *,
        name: str = "the simulator",
        remedy: str = "check that the `sim:` command runs by itself, and answers `?`",
    ) -> None:
        self._name = name
        self._remedy = remedy
        # stderr goes to a file, so a BUG line is there to see before the reply that follows it.
        self._stderr = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._stderr_seen = 0
        self._last_words: deque[str] = deque(maxlen=3)
        try:
            self._process = subprocess.Popen(
                arguments,
                cwd=cwd,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr,
                start_new_session=True,  # Ctrl-C is for the rig, which then hands the board back.
            )
        except (OSError, ValueError) as error:
            self._stderr.close()
            raise LostPort(f"cannot start {name}: {error}", remedy) from None
        self._stdin = cast(IO[bytes], self._process.stdin)
        self._chunks: queue.Queue[bytes] = queue.Queue(_QUEUED_CHUNKS)
        self._ended = False
        # A thread, since Windows cannot wait on a pipe with a deadline.
        threading.Thread(target=self._pump, name="simulator stdout", daemon=True).start()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def write(self, data: bytes) -> None:
        try:
            self._stdin.write(data)
        except (OSError, ValueError):
            raise self._ending() from None

    def read(self, timeout_s: float) -> bytes:
        if self._ended:
            raise self._ending()
        try:
            chunk = self._chunks.get(timeout=timeout_s)
        except queue.Empty:
            chunk = b""
        else:
            self._ended = not chunk
        if bug := self._new_bug():
            raise bug
        return chunk

    def close(self) -> None:
        self._ended = True
        with suppress(OSError):
            self._stdin.close()
        if self._exit_status() is None:
            if sys.platform == "win32":
                self._process.kill()
            else:
                with suppress(ProcessLookupError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        with suppress(queue.Empty):
            while True:
                self._chunks.get_nowait()
        self._stderr.close()

    def _pump(self) -> None:
        with cast(IO[bytes], self._process.stdout) as stdout:
            while not self._ended and (chunk := stdout.read(_CHUNK_BYTES)):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def _new_bug(self) -> SimulatorBug | None:
        if self._stderr.closed or os.fstat(self._stderr.fileno()).st_size == self._stderr_seen:
            return None
        self._stderr.seek(self._stderr_seen)
        text = self._stderr.read()
        if self.running:
            text = text[: text.rfind(b"\n") + 1]
        self._stderr_seen += len(text)
        lines = [printable(line, 200) for line in text.splitlines() if line.strip()]
        self._last_words.extend(lines)
        bugs = [line for line in lines if line.startswith("BUG")]
        return SimulatorBug(bugs) if bugs else None

    def _exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_EXIT_WAIT_S)
        return None

    def _ending(self) -> RigProblem:
        status = self._exit_status()
        if bug := self._new_bug():
            return bug
        said = f", saying: {' / '.join(self._last_words)}" if self._last_words else ""
        if cause := _crash_cause(status):
            return Crash(None, f"{self._name} died of {cause}{said}")
        how = "closed its output" if status is None else f"exited with status {status}"
        return LostPort(f"{self._name} {how}{said}", self._remedy)


def _crash_cause(status: int | None) -> str | None:
    if status is None:
        return None
    if status in _WINDOWS_EXCEPTIONS:
        return f"exception {status:#x}"
    return next((name for name in _CRASH_SIGNALS if getattr(signal, name, 0) == -status != 0), None)
