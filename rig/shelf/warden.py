"""Deciding whether a board that has gone wrong may carry on, and keeping the record."""

from collections import defaultdict
from dataclasses import dataclass, field

from rig.shelf.journal import ShelfJournal, Topic
from rig.shelf.recovery import Recovery, recover
from rig.shelf.station import Station
from rig.verdict import BoardFault, FirmwareFailure

# A board that recovers every time, and yet never sees a test to its end, is no use either.
MOST_STRAIN = 30

Trouble = BoardFault | FirmwareFailure


@dataclass
class _Streak:
    """The faults since a board last saw a test through."""

    faults: list[Trouble] = field(default_factory=list)
    strain: int = 0


class QuarantinePolicy:
    def __init__(self, journal: ShelfJournal) -> None:
        self._journal = journal
        self._streaks: defaultdict[str, _Streak] = defaultdict(_Streak)

    def treat(self, station: Station, fault: Trouble) -> Recovery:
        """Recover the board, or else put it in quarantine."""
        streak = self._streaks[station.entry.key]
        recovery = recover(station, fault)
        streak.faults.append(fault)
        streak.strain += recovery.strain
        if recovery.action and streak.strain < MOST_STRAIN:
            self._journal.record(Topic.RECOVERED, station.entry, _cause(fault), recovery.action)
            return recovery
        first, count = streak.faults[0], len(streak.faults)
        sequel = f"{count} faults in a row" if recovery.action else _sequel(first, recovery)
        cause = f"{_cause(first)} ({sequel})" if sequel else _cause(first)
        remedy = _remedy(first, recovery)
        self._journal.record(Topic.QUARANTINED, station.entry, cause, remedy)
        station.disconnect()
        recovery.action = None
        return recovery

    def vouch_for(self, station: Station) -> None:
        """It has seen a test through to a verdict."""
        self._streaks.pop(station.entry.key, None)

    def is_quarantined(self, station: Station) -> bool:
        return self._journal.first(Topic.QUARANTINED, station.entry) is not None


def _cause(fault: Trouble) -> str:
    return fault.summary if isinstance(fault, FirmwareFailure) else fault.cause


def _sequel(first: Trouble, recovery: Recovery) -> str:
    """What was tried, and how each attempt ended if that says anything new."""
    told = {_cause(first)}
    parts = []
    for action, setback in recovery.setbacks.items():
        news = "" if _cause(setback) in told else f": {_cause(setback)}"
        told.add(_cause(setback))
        parts.append(f"{action} did not help{news}")
    return "; ".join(parts)


def _remedy(first: Trouble, recovery: Recovery) -> str:
    """The last thing to go wrong is the first to put right."""
    faults = [first, *recovery.setbacks.values()]
    remedies = [fault.remedy for fault in faults if isinstance(fault, BoardFault) and fault.remedy]
    return remedies[-1] if remedies else "switch the board off and on"
