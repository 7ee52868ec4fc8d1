"""Tells how far each board has got, and how long it has to go."""

import time
from collections.abc import Sequence
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from rig.jobs.soak.board import BoardSoak
from rig.report.digest import counted
from rig.report.text import printable

_FIRST_LOG_LINE_S = 2
_LOG_EVERY_S = 30
_BAR_WIDTH = 30


class Progress:
    """Bars on a terminal, and a line now and then in a log."""

    def __init__(self, soaks: Sequence[BoardSoak], console: Console) -> None:
        self._soaks = soaks
        self._console = console
        self._live = Live(console=console, auto_refresh=False, transient=True)
        self._log_at_s = time.monotonic() + _FIRST_LOG_LINE_S

    def show(self) -> None:
        if self._console.is_terminal:
            self._live.start()
            self._live.update(self._bars(), refresh=True)
        elif time.monotonic() >= self._log_at_s:
            self._log_at_s = time.monotonic() + _LOG_EVERY_S
            for soak in self._soaks:
                self._console.out(printable(f"{soak.name}: {standing(soak)}"), highlight=False)

    def close(self) -> None:
        self._live.stop()

    def _bars(self) -> Table:
        table = Table.grid(padding=(0, 2))
        for soak in self._soaks:
            bar = ProgressBar(total=1, completed=soak.fraction_done, width=_BAR_WIDTH)
            table.add_row(Text(printable(soak.name)), bar, Text(standing(soak)))
        return table


def standing(soak: BoardSoak) -> str:
    statistics, done = soak.statistics, soak.fraction_done
    text = f"{counted(statistics.cycles, 'cycle')}, {done:.0%}"
    if statistics.failure:
        return f"{text}, failed"
    if not 0 < done < 1:
        return text
    return f"{text}, about {_clock(statistics.seconds * (1 - done) / done)} to go"


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
