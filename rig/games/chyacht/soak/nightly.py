"""A night's few cycles of a soak that goes on for years."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path

from rig.games.chyacht.soak.board import BoardSoak, Command
from rig.games.chyacht.soak.job import SoakOrder
from rig.games.chyacht.soak.journal import VERSION, Heading, SoakJournal, SoakStatistics
from rig.games.chyacht.soak.plan import SoakPlan
from rig.player import DEFAULT_SEED
from rig.report.records import Entry
from rig.shelf.config import BoardEntry
from rig.shelf.shelf import Shelf
from rig.verdict import Needs

_HARD_EVERY = 3  # So that most nights have a real reset.


class _NightSoak(BoardSoak):
    """It also ends when the night's saves are spent, as they are early after a retry."""

    def run(self, shelf: Shelf, command: Command) -> Entry:
        self._shelf = shelf
        return super().run(shelf, command)

    @property
    def has_work_left(self) -> bool:
        return super().has_work_left and self._shelf.affords_a_save(self._entry)

    def _needs(self) -> Needs:
        return replace(super()._needs(), saves=0, full_build=True)

    def _repeat_from(self) -> int:
        return self._game_from  # The whole soak would cost thousands of saves.


def soak_tonight(
    shelf: Shelf,
    entry: BoardEntry,
    cycles: int,
    path: Path | None,
    is_stopped: Callable[[], bool],
) -> Entry:
    """So many more cycles of the soak in a file, or with none, of a new soak of tonight's own."""
    with tempfile.TemporaryDirectory() as folder:
        journal = SoakJournal(path or Path(folder, "soak.jsonl"))
        if journal.path.exists() and journal.load().names != (entry.name,):
            journal = SoakJournal(journal.path)  # The board has been renamed.
        done = journal.statistics.get(entry.name, SoakStatistics()).cycles
        seed = DEFAULT_SEED if path else date.today().toordinal()
        plan = SoakPlan(done + cycles, None, _HARD_EVERY, seed, first_cycle=1)
        journal.begin(Heading(VERSION, plan, (entry.name,), (entry.spec,), None, ()))
        # Tonight's build is another, so a cycle that failed is played again.
        journal.statistics[entry.name].failure = None
        soak = _NightSoak(entry, plan, journal, is_stopped)
        return soak.run(shelf, SoakOrder(shelf.request).command)
