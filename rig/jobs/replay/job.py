"""Every trace on every board, a line for each, and the exit status."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from rig.jobs.replay.differences import Difference
from rig.jobs.replay.playback import Playback
from rig.jobs.replay.staging import ReplayBoards
from rig.jobs.replay.trace import Trace, load_trace
from rig.shelf.entries import BoardEntry
from rig.shelf.request import ShelfRequest
from rig.shelf.selection import select_boards
from rig.shelf.shelf import Shelf
from rig.verdict import BoardFault, ExitStatus, FirmwareFailure, RigError, Skip


class ReplayOutcome(StrEnum):
    SAME = "the same"
    DIFFERENT = "different"
    REFUSED = "refused"
    RIG_ERROR = "cut short by a rig error"


def replay(request: ShelfRequest, paths: Sequence[Path]) -> ExitStatus:
    traces = [load_trace(path) for path in paths]
    selection = select_boards(request)
    outcomes: Counter[ReplayOutcome] = Counter()
    with Shelf(request, selection) as shelf:
        boards = ReplayBoards(request, selection, shelf)
        for entry in shelf.entries:
            for trace in traces:
                outcome, line, text = _replay_one(boards, trace, entry)
                outcomes[outcome] += 1
                place = f"{trace.path}:{line}" if line else trace.path
                print(f"{place}: board {entry.name}: {text}", flush=True)
        print(", ".join(f"{outcomes[each]} {each}" for each in ReplayOutcome if outcomes[each]))
        for notice in shelf.notices():
            print(notice)
    if outcomes[ReplayOutcome.DIFFERENT]:
        return ExitStatus.FIRMWARE_FAILED
    if outcomes[ReplayOutcome.RIG_ERROR] or not outcomes[ReplayOutcome.SAME]:
        return ExitStatus.RIG_ERROR
    return ExitStatus.PASSED


def _replay_one(
    boards: ReplayBoards, trace: Trace, entry: BoardEntry
) -> tuple[ReplayOutcome, int | None, str]:
    try:
        with boards.ready_for(trace, entry) as lease:
            playback = Playback(trace, lease, boards.shelf.config)
            ticks_before = lease.connection.ticks
            try:
                difference = next(playback.differences(), None)
            except BoardFault as fault:
                if not entry.virtual:
                    lease.recover(fault)
                raise
            ticks = lease.connection.ticks - ticks_before
            if playback.breakdown and not entry.virtual:
                lease.recover(playback.breakdown)
    except Skip as refusal:
        return ReplayOutcome.REFUSED, None, f"refused: {refusal}"
    except RigError as error:
        return ReplayOutcome.RIG_ERROR, None, f"rig error: {error}"
    except FirmwareFailure as failure:
        return ReplayOutcome.DIFFERENT, None, f"failed before the trace began: {failure}"
    if difference:
        return ReplayOutcome.DIFFERENT, difference.line, _describe(difference)
    return ReplayOutcome.SAME, None, f"no difference in {ticks:,} ticks{_unchecked(playback)}"


def _describe(difference: Difference) -> str:
    return "\n  ".join([f"differs {difference.when}", *difference.describe()])


def _unchecked(playback: Playback) -> str:
    counts = {"save pages": playback.unchecked_pages, "pictures": playback.unchecked_pictures}
    parts = [f"{what} ({count})" for what, count in counts.items() if count]
    return f"; not compared: {', '.join(parts)}" if parts else ""
