"""What each test's verdict was the last time that it was run in the same way."""

from collections.abc import Iterator
from pathlib import Path

from rig.report.causes import is_wrong_value
from rig.report.folders import run_folders
from rig.report.records import JUDGED, Entry, Run
from rig.report.results_file import load_run
from rig.verdict import BadInput, Verdict

# Virtual boards, simulators and real boards have separate pasts, and so has each seed.
_Test = tuple[str, bool, bool, int | None]


def compare_with_earlier_runs(run: Run, folder: Path) -> None:
    """Looks through every run that is kept, since the last may have repeated a single test."""
    if run.about.kind == "explore":  # No two explorations make the same moves.
        return
    waiting = [entry for entry in run.results if entry.verdict in JUDGED]
    earlier_runs = _earlier_runs(folder, run.about.kind)
    while waiting and (found := next(earlier_runs, None)):
        name, earlier = found
        waiting = [it for it in waiting if not _settle(it, earlier.get(_test(it)), name)]
        if not run.compared_with and any(entry.before for entry in run.results):
            run.compared_with = name


def _settle(entry: Entry, earlier: Entry | None, run_name: str) -> bool:
    """Whether the search is over. A failure that a pass did not go back to still stands."""
    if earlier is None:
        return False
    if earlier.verdict is Verdict.PASSED:
        if not _played_as_far(earlier, entry):
            return False
    elif entry.verdict is Verdict.PASSED and not _would_have_seen(entry, earlier):
        return True
    entry.before, entry.before_run = earlier.verdict, run_name
    return True


def _would_have_seen(passed: Entry, failed: Entry) -> bool:
    skipped = {it.check for it in passed.findings.not_checked}
    checked_as_much = skipped <= {it.check for it in failed.findings.not_checked}
    checked_as_much &= not passed.findings.goldens_written
    # The state is compared on every kind of board, whatever else cannot be.
    return (checked_as_much or is_wrong_value(failed)) and _played_as_far(passed, failed)


def _played_as_far(passed: Entry, other: Entry) -> bool:
    ours, theirs = passed.soak, other.soak
    if ours is None or theirs is None:
        return ours is theirs
    same_play = (ours.first_cycle, ours.hard_every) == (theirs.first_cycle, theirs.hard_every)
    return same_play and ours.cycles >= theirs.cycles + (other.verdict is Verdict.FAILED)


def _earlier_runs(folder: Path, kind: str) -> Iterator[tuple[str, dict[_Test, Entry]]]:
    for other in run_folders(folder.parent):
        if other == folder:
            continue
        try:
            run = load_run(other)
        except BadInput:
            continue
        if run.about.kind == kind:
            yield other.name, {_test(it): it for it in run.results if it.verdict in JUDGED}


def _test(entry: Entry) -> _Test:
    return entry.test_id, entry.virtual, entry.simulated, entry.seed
