"""A link to a simulator on its stdin and stdout, with an eye on its stderr."""

import os
import queue
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from rig.protocol.errors import LostPort, ProcessEnded, SimulatorBug
from rig.protocol.replies import printable
from rig.verdict import RigProblem

_CHUNK_BYTES = 65_536
_QUEUED_CHUNKS = 256
_FLOOD_PAUSE_S = 0.01
_EXIT_WAIT_S = 1.0
_CRASH_SIGNALS = ("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT", "SIGTRAP")
_SHELL_SIGNAL_BASE = 128
_WINDOWS_EXCEPTIONS = range(0x8000_0000, 0x1_0000_0000)
# A bad image, a missing DLL, ordinal or entry point, Ctrl-C, and a DLL that would not start.
_WINDOWS_START_FAILURES = (
    0xC000_007B,
    0xC000_0135,
    0xC000_0138,
    0xC000_0139,
    0xC000_013A,
    0xC000_0142,
)
_SANITIZER_REPORT = re.compile(rb"(ERROR|SUMMARY): \w+Sanitizer|: runtime error: ")


class ProcessLink:
    """Starts the simulator, and ends it on `close`."""

    can_lose_bytes = False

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
        try:
            self._process = subprocess.Popen(
                arguments,
                cwd=cwd,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr,
                # Ctrl-C is for the rig, which then restores the board. Each is for one system.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except (OSError, ValueError) as error:
            self._stderr.close()
            why = getattr(error, "strerror", None) or error  # On Windows it names no file.
            raise LostPort(f"cannot start {name}, {arguments[0]}: {why}", remedy) from None
        self._stdin = cast(IO[bytes], self._process.stdin)
        self._chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()  # Far cheaper than a Queue.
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
            # Something that it started may be keeping its stdout open.
            self._ended = not self.running and self._chunks.empty()
        else:
            self._ended = not chunk
        if bug := self._new_bug():
            raise bug
        if self._ended:
            raise self._ending()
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
        self._stderr.close()

    def _pump(self) -> None:
        with cast(IO[bytes], self._process.stdout) as stdout:
            while not self._ended and (chunk := stdout.read(_CHUNK_BYTES)):
                self._chunks.put(chunk)
                while self._chunks.qsize() > _QUEUED_CHUNKS and not self._ended:
                    time.sleep(_FLOOD_PAUSE_S)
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
        bugs = [line for line in lines if line.startswith("BUG")]
        return SimulatorBug(bugs, self._whole_stderr()) if bugs else None

    def _whole_stderr(self) -> bytes:
        self._stderr.seek(0)
        return self._stderr.read()

    def _exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_EXIT_WAIT_S)
        return None

    def _ending(self) -> RigProblem:
        if self._stderr.closed:
            return LostPort(f"the link to {self._name} is closed", self._remedy)
        status = self._exit_status()
        if bug := self._new_bug():
            return bug
        stderr = self._whole_stderr()
        how, crashed = describe_status(status)
        crashed = crashed or bool(_SANITIZER_REPORT.search(stderr))
        return ProcessEnded(f"{self._name} {how}", self._remedy, status, stderr, crashed=crashed)


def describe_status(status: int | None) -> tuple[str, bool]:
    """How a program ended, and whether that alone shows a crash."""
    if status is None:
        return "closed its output", False
    if status in _WINDOWS_EXCEPTIONS:
        return f"died of exception {status:#x}", status not in _WINDOWS_START_FAILURES
    names = {each.value: each.name for each in signal.Signals}
    if status < 0:
        name = names.get(-status, f"signal {-status}")
        return f"died of {name}", name in _CRASH_SIGNALS
    if name := names.get(status - _SHELL_SIGNAL_BASE, ""):
        return (
            f"exited with status {status}, which a shell gives for {name}",
            name in _CRASH_SIGNALS,
        )
    return f"exited with status {status}", False
