"""Deciding whether a board that has gone wrong may carry on, and keeping the record."""

from collections import defaultdict

from rig.shelf.journal import Journal, Topic
from rig.shelf.recovery import Recovery, recover
from rig.shelf.station import Station
from rig.verdict import BoardFault, FirmwareFailure

# A board that recovers every time, and yet never sees a test to its end, is no use either.
MOST_FAULTS_IN_A_ROW = 8

Trouble = BoardFault | FirmwareFailure


class Warden:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._in_a_row: defaultdict[str, list[Trouble]] = defaultdict(list)

    def treat(self, station: Station, fault: Trouble) -> Recovery:
        """Recover the board, or else put it in quarantine."""
        streak = self._in_a_row[station.entry.key]
        streak.append(fault)
        recovery = recover(station, fault)
        if recovery.cure and len(streak) < MOST_FAULTS_IN_A_ROW:
            self._journal.record(Topic.RECOVERED, station.entry, _cause(fault), recovery.cure)
            return recovery
        sequel = f"{len(streak)} faults in a row" if recovery.cure else _sequel(streak[0], recovery)
        cause = f"{_cause(streak[0])} ({sequel})" if sequel else _cause(streak[0])
        remedy = _remedy(streak[0], recovery)
        self._journal.record(Topic.QUARANTINED, station.entry, cause, remedy)
        station.disconnect()
        recovery.cure = None
        return recovery

    def vouch_for(self, station: Station) -> None:
        """It has seen a test through to a verdict."""
        self._in_a_row.pop(station.entry.key, None)

    def is_quarantined(self, station: Station) -> bool:
        return self._journal.first(Topic.QUARANTINED, station.entry) is not None


def _cause(fault: Trouble) -> str:
    return fault.summary if isinstance(fault, FirmwareFailure) else fault.cause


def _sequel(first: Trouble, recovery: Recovery) -> str:
    """What was tried, and how each attempt ended if that says anything new."""
    told = {_cause(first)}
    parts = []
    for cure, setback in recovery.setbacks.items():
        news = "" if _cause(setback) in told else f": {_cause(setback)}"
        told.add(_cause(setback))
        parts.append(f"{cure} did not help{news}")
    return "; ".join(parts)


def _remedy(first: Trouble, recovery: Recovery) -> str:
    """The last thing to go wrong is the first to put right."""
    faults = [first, *recovery.setbacks.values()]
    remedies = [fault.remedy for fault in faults if isinstance(fault, BoardFault) and fault.remedy]
    return remedies[-1] if remedies else "switch the board off and on"
