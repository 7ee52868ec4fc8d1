"""Makes a run's files again from its results, or from its journal if it did not finish."""

from pathlib import Path

from rig.files.storage import write_atomically
from rig.report import folders
from rig.report.history import compare_with_earlier_runs
from rig.report.records import Run
from rig.report.results_file import JOURNAL, RESULTS, load_run, results_json
from rig.report.writer import VIEWS
from rig.verdict import BadInput, RigError


def find_run(path: Path) -> Path:
    """A run's folder, given it, a file in it, or the folder of all runs (for the latest)."""
    if not path.exists():
        raise BadInput("there is no such folder; `pytest scenarios` writes a report", path)
    folder = path.parent if path.is_file() else path
    if (folder / RESULTS).exists() or (folder / JOURNAL).exists():
        return folder
    for run_folder in folders.run_folders(folder):
        return run_folder
    raise BadInput("no run has left its results here", path)


def rebuild(folder: Path) -> Run:
    run = load_run(folder)
    folder = folder.resolve()
    is_latest = folders.run_folders(folder.parent)[:1] == [folder]
    files = VIEWS
    if (folder / JOURNAL).exists():
        files = {RESULTS: lambda run, _: results_json(run), **VIEWS}
        if is_latest:
            compare_with_earlier_runs(run, folder)
    for name, render in files.items():
        try:
            write_atomically(folder / name, render(run, folder))
        except OSError as error:
            cause = f"cannot write {folder / name}: {error.strerror}"
            raise RigError(cause, "make room, or copy the folder elsewhere") from None
    if is_latest:
        folders.point_at_latest(folder)
    return run
