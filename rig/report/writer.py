"""Writes one run's folder as the run goes. A disk that fails never changes a verdict."""

import contextlib
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from rig.files.storage import safe_name, write_atomically
from rig.report import folders
from rig.report.excerpts import Excerpts
from rig.report.history import compare_with_earlier_runs
from rig.report.junit import junit_xml
from rig.report.markdown import markdown
from rig.report.page import UNFINISHED_PAGE, render_page
from rig.report.records import MOST_STEPS_KEPT, About, Entry, Evidence, Run, Series
from rig.report.results_file import JOURNAL, RESULTS, journal_line, results_json
from rig.report.text import format_failure
from rig.shelf.health import Health
from rig.verdict import Artifact, BadInput, Result

DEFAULT_RUNS_KEPT = 30

VIEWS: dict[str, Callable[[Run, Path], bytes]] = {
    "junit.xml": lambda run, _: junit_xml(run),
    "summary.md": lambda run, _: markdown(run).encode(),
    folders.PAGE: render_page,
}


class RunWriter:
    def __init__(self, reports_dir: Path, about: About, keep: int = DEFAULT_RUNS_KEPT) -> None:
        check_reports_dir(reports_dir)
        now = datetime.now().astimezone()
        self.run = Run(about, now.isoformat(timespec="seconds"))
        self.folder: Path | None = None
        self._started_s = time.monotonic()
        self._keep = keep
        self._excerpts = Excerpts(Path(about.root))
        self._names: Counter[str] = Counter()
        self._unwritten: dict[str, str] = {}
        self._mutex = threading.Lock()
        folders.forget_latest(reports_dir)
        with self._tolerating(shown_path(reports_dir)):
            folder = folders.new_run_folder(reports_dir, now)
            self._running = folders.running_lock(folder)
            self._running.acquire()
            self.folder = folder
            self._journal(self.run)
            write_atomically(folder / folders.PAGE, UNFINISHED_PAGE)
            folders.point_at_latest(folder)

    def add(self, result: Result) -> Entry:
        entry = Entry(**vars(result))
        entry.artifacts = []
        steps = result.findings.steps[-MOST_STEPS_KEPT:] if entry.in_trouble else []
        entry.findings = replace(result.findings, steps=steps)
        with self._mutex:
            if entry.in_trouble:
                entry.excerpt = self._excerpts.around(entry)
            else:
                entry.again = ""
            if result.artifacts and self.folder:
                entry.evidence = list(self._store(self.folder, entry.name, result.artifacts))
            self.run.results.append(entry)
            self._journal(entry)
        return entry

    def add_series(self, series: Series) -> None:
        with self._mutex:
            self.run.series.append(series)
            self._journal(series)

    def describe(self, entry: Entry) -> str:
        """A failure or rig error in the terminal's form, with the place of its evidence."""
        if not (self.folder and entry.evidence):
            return format_failure(entry)
        evidence = (self.folder / entry.evidence[0].path).parent
        return format_failure(entry, shown_path(evidence) + os.sep)

    def finish(self, health: Health | None = None, stopped: str = "") -> Run:
        self.run.health = health or self.run.health
        self.run.stopped = stopped
        self.run.duration_s = round(time.monotonic() - self._started_s, 3)
        if self.folder:
            compare_with_earlier_runs(self.run, self.folder)
            folders.prune(self.folder.parent, self._keep)
            self._write_out(self.folder)
            folders.end_running(self.folder, self._running)
        return self.run

    def closing_lines(self) -> list[str]:
        """Where the report is, and what is missing from it."""
        lines = [
            f"report: could not write {what}: {reason}" for what, reason in self._unwritten.items()
        ]
        if self.folder and folders.PAGE not in self._unwritten:
            lines.append(f"report: {shown_path(self.folder / folders.PAGE)}")
        elif self.folder:
            lines.append(f"report: make room, then run: rig report {shown_path(self.folder)}")
        return lines

    def _write_out(self, folder: Path) -> None:
        with self._tolerating(RESULTS):
            write_atomically(folder / RESULTS, results_json(self.run))
            (folder / JOURNAL).unlink(missing_ok=True)
            self._unwritten.pop(JOURNAL, None)
        for name, render in VIEWS.items():
            with self._tolerating(name):
                write_atomically(folder / name, render(self.run, folder))
        folders.point_at_latest(folder)

    def _store(self, folder: Path, name: str, artifacts: list[Artifact]) -> Iterator[Evidence]:
        subfolder = self._unique(safe_name(name))
        for artifact in artifacts:
            given = PurePosixPath(artifact.filename)
            stem = self._unique(f"{subfolder}/{safe_name(given.stem)}", given.suffix)
            path = f"{stem}.{safe_name(given.suffix[1:].lower() or 'txt')}"
            with self._tolerating("some pictures and logs"):
                write_atomically(folder / path, artifact.data)
                yield Evidence(path, artifact.caption)

    def _unique(self, name: str, suffix: str = "") -> str:
        # A safe name has no "+" in it, so this cannot be another test's.
        self._names[name + suffix.lower()] += 1
        count = self._names[name + suffix.lower()]
        return name if count == 1 else f"{name}+{count}"

    def _journal(self, record: Run | Entry | Series) -> None:
        if self.folder:
            with self._tolerating(JOURNAL), (self.folder / JOURNAL).open("ab") as journal:
                journal.write(journal_line(record))

    @contextlib.contextmanager
    def _tolerating(self, what: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._unwritten[what] = error.strerror or str(error)


def check_reports_dir(reports_dir: Path) -> None:
    for path in (reports_dir, *reports_dir.parents):
        if os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, this never raises
            raise BadInput("reports go in a folder, and this is a file", path)


def shown_path(path: Path) -> str:
    whole = path.absolute()
    return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)
