"""Which of the tests that save have their turn on a board tonight, and when each last had one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, TypeAdapter, ValidationError

from rig.files.storage import write_atomically
from rig.files.text import read_text
from rig.files.words import check_version
from rig.shelf.config import Budget
from rig.shelf.errors import using_rig_home
from rig.verdict import BadInput

VERSION = 1
NIGHTS_IN_THREE_YEARS = 1096
_NIGHTS_A_ROUND = 10  # The soak gives way if the tests would take longer to come round.


def nightly_saves(budget: Budget, spent: int, asked_for: int | None = None) -> int:
    share = budget.lifetime // NIGHTS_IN_THREE_YEARS if asked_for is None else asked_for
    return max(0, min(share, budget.per_run, budget.lifetime - spent))


@dataclass(frozen=True)
class LastTurn:
    started: AwareDatetime  # Of the night.
    failed: bool
    saves: int


@dataclass
class Turns:
    """One board's. A test has had its turn only if it passed or failed."""

    version: int = VERSION
    last: dict[str, LastTurn] = field(default_factory=dict)  # By test.

    def cost(self, test: str, foreseen: int) -> int:
        return max(foreseen, self.last[test].saves if test in self.last else 0)

    def choose(self, costs: Mapping[str, int], saves: int) -> list[str]:
        """Those that have waited longest. A third of the saves is left to retries and the soak.

        One failure goes first, so that a night does not pass merely because its turn is over.
        """
        waiting = [test for test in costs if test not in self.last]
        waiting += sorted(costs.keys() & self.last, key=lambda it: (self.last[it].started, it))
        waiting = [test for test in waiting if costs[test] <= saves]
        room = max(
            saves - saves // 3, math.ceil(sum(costs[it] for it in waiting) / _NIGHTS_A_ROUND)
        )
        if failure := next((it for it in waiting if it in self.last and self.last[it].failed), ""):
            waiting.remove(failure)
            waiting, room = [failure, *waiting], saves
        chosen: list[str] = []
        for test in waiting:
            if not chosen or sum(costs[it] for it in (*chosen, test)) <= min(room, saves):
                chosen.append(test)
        return chosen

    def note(self, test: str, night: datetime, *, failed: bool, saves: int) -> None:
        self.last[test] = LastTurn(night, failed, saves)

    def store(self, path: Path) -> None:
        with using_rig_home():
            write_atomically(path, _TURNS.dump_json(self, indent=1) + b"\n")


_TURNS = TypeAdapter(Turns)


def load_turns(path: Path) -> Turns:
    if not path.exists():
        return Turns()
    try:
        turns = _TURNS.validate_json(read_text(path))
    except ValidationError:
        cause = "this record of which tests met the board is damaged; delete it to start afresh"
        raise BadInput(cause, path) from None
    check_version("record of turns", turns.version, VERSION, path)
    return turns
