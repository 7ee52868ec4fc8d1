"""A night's few cycles of a soak that goes on for years."""

import tempfile
from collections.abc import Callable
from datetime import date
from pathlib import Path

from rig.games.chyacht.soak.board import BoardSoak
from rig.games.chyacht.soak.job import SoakOrder
from rig.games.chyacht.soak.journal import VERSION, Heading, SoakJournal, SoakStatistics
from rig.games.chyacht.soak.plan import SoakPlan
from rig.player import DEFAULT_SEED
from rig.report.records import Entry
from rig.shelf.config import BoardEntry
from rig.shelf.shelf import Shelf

_HARD_EVERY = 3  # So that most nights have a real reset.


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
        soak = BoardSoak(entry, plan, journal, is_stopped, repeats_one_game=True)
        return soak.run(shelf, SoakOrder(shelf.request).command)
