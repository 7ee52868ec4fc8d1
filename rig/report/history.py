"""What each test's verdict was the last time that it was judged."""

from pathlib import Path

from rig.report.folders import run_folders
from rig.report.records import Run
from rig.report.results_file import RESULTS, read_plain
from rig.verdict import BadInput, Verdict

MOST_RUNS_CONSULTED = 10
_JUDGED = (Verdict.PASSED, Verdict.FAILED)

# A virtual board's verdict says nothing about the firmware, so the two have separate pasts.
_Test = tuple[str, bool]


def compare_with_earlier_runs(run: Run, folder: Path) -> None:
    """Looks past the last run too, which may have repeated a single test."""
    waiting = [entry for entry in run.results if entry.verdict in _JUDGED]
    earlier = [other for other in run_folders(folder.parent) if other != folder]
    for other in earlier[:MOST_RUNS_CONSULTED]:
        if not waiting:
            return
        verdicts = _verdicts(other, run.about.kind)
        for entry in waiting:
            entry.before = verdicts.get((entry.test_id, entry.virtual))
            if entry.before and not run.compared_with:
                run.compared_with = other.name
        waiting = [entry for entry in waiting if entry.before is None]


def _verdicts(folder: Path, kind: str) -> dict[_Test, Verdict]:
    try:
        plain = read_plain(folder / RESULTS)
        return {
            (result["test_id"], result["virtual"]): Verdict(result["verdict"])
            for result in (plain["results"] if plain["about"]["kind"] == kind else [])
            if result["verdict"] in _JUDGED
        }
    except (BadInput, KeyError, TypeError):
        return {}
