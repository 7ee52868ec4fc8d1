"""Every way of cancelling a run becomes one Ctrl-C, which cannot cut the clearing up short."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, Self

GRACE_S = 10  # CI sends its second signal after 7.5 s.
# A closed terminal sends SIGHUP. Windows sends SIGBREAK for Ctrl-Break and a closed console.
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_SIGNALS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]


class Cancellation:
    """Signals that are ignored, as under nohup, or that the program handles are left alone."""

    def __init__(self) -> None:
        self._replaced: dict[int, Any] = {}
        self._held_until = 0.0

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in _SIGNALS:
                if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                    self._replaced[number] = signal.signal(number, self._on_signal)
        return self

    def __exit__(self, *_: object) -> None:
        while self._replaced:
            signal.signal(*self._replaced.popitem())

    def hold(self) -> None:
        """The run is ending anyway. Only if that takes too long does a signal count again."""
        self._held_until = time.monotonic() + GRACE_S

    def release(self) -> None:
        self._held_until = 0.0

    def cancel(self) -> None:
        """From any thread."""
        if signal.SIGTERM not in self._replaced:
            return
        if sys.platform == "win32":
            _thread.interrupt_main(signal.SIGTERM)
        else:  # A real signal also ends a sleep or a read.
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        if time.monotonic() >= self._held_until:
            self.hold()
            raise KeyboardInterrupt


@contextmanager
def deferred_cancellation() -> Iterator[Callable[[], bool]]:
    """For work that an exception must never cut short. It gives whether a signal has come."""
    signals: list[int] = []
    replaced = {
        number: signal.signal(number, lambda number, _: signals.append(number))
        for number in _SIGNALS
        if signal.getsignal(number) is not signal.SIG_IGN
    }
    try:
        yield lambda: bool(signals)
    finally:
        while replaced:
            signal.signal(*replaced.popitem())
