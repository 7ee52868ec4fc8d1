"""Writes a run's folder as the run goes, or again later. A failing disk never changes a verdict."""

import contextlib
import functools
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath
from types import TracebackType
from typing import Self

from rig.files.project import find_project
from rig.files.storage import safe_name, write_atomically
from rig.files.text import read_text
from rig.report import folders
from rig.report.commands import shell_line
from rig.report.history import compare_with_earlier_runs
from rig.report.junit import junit_xml
from rig.report.page import UNFINISHED_PAGE, render_page
from rig.report.records import (
    INTERRUPTED,
    MOST_STEPS_KEPT,
    About,
    Entry,
    Run,
    Series,
    SourceLine,
    StoredAttachment,
)
from rig.report.results_file import (
    JOURNAL,
    RESULTS,
    UNFINISHED,
    ResultJournal,
    load_run,
    results_json,
)
from rig.report.summary import counted
from rig.report.text import format_failure, markdown, summary_lines
from rig.shelf.health import Health
from rig.verdict import Attachment, BadInput, Result, RigError, RigProblem

LINES_BEFORE = 8
LINES_AFTER = 3
MOST_COLUMNS = 200


class Excerpts:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lines = functools.lru_cache(maxsize=8)(self._read)

    def around(self, result: Result) -> list[SourceLine]:
        if not result.file or not result.line:
            return []
        first = max(1, result.line - LINES_BEFORE)
        lines = self._lines(result.file)[first - 1 : result.line + LINES_AFTER]
        return [SourceLine(number, text[:MOST_COLUMNS]) for number, text in enumerate(lines, first)]

    def _read(self, file: str) -> list[str]:
        try:
            return read_text(self._root / file).rstrip("\n").split("\n")
        except BadInput:
            return []


VIEWS: dict[str, Callable[[Run, Path], bytes]] = {
    "junit.xml": lambda run, _: junit_xml(run),
    "summary.md": lambda run, _: markdown(run).encode(),
    folders.PAGE: render_page,
}


class RunWriter:
    """Made before anything that can refuse the run. As a context, it reports that refusal too."""

    def __init__(self, reports_dir: Path, about: About, keep: int | None = None) -> None:
        """With no `keep`, as many runs stay as the project's settings say."""
        check_reports_dir(reports_dir)
        folders.forget_latest(reports_dir)
        now = datetime.now().astimezone()
        self.run = Run(about, now.isoformat(timespec="seconds"), stopped=UNFINISHED)
        self.folder: Path | None = None
        self.finished = False
        self._started_s = time.monotonic()
        self._keep = keep or find_project().runs_kept
        self._excerpts = Excerpts(Path(about.root))
        self._names: Counter[str] = Counter()
        self._unwritten: dict[str, str] = {}
        self._mutex = threading.Lock()
        with self._tolerating(shown_path(reports_dir)):
            folder = folders.new_run_folder(reports_dir, now)
            self._running = folders.running_lock(folder)
            self._running.acquire()
            self._journal = ResultJournal(folder)
            self.folder = folder
            self._record(self.run)
            write_atomically(folder / folders.PAGE, UNFINISHED_PAGE)
            folders.point_at_latest(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if not self.finished:
            self.finish(stopped=_why_stopped(error))

    def plan(self, about: About, tests: Iterable[str] = ()) -> None:
        """What is known once the boards are chosen, and the ids of the tests to come."""
        with self._mutex:
            self.run.about, self.run.unrun = about, list(tests)
            self._record(self.run)

    def add(self, result: Result) -> Entry:
        entry = Entry(**vars(result))
        entry.attachments = []
        steps = result.findings.steps[-MOST_STEPS_KEPT:] if entry.in_trouble else []
        entry.findings = replace(result.findings, steps=steps)
        with self._mutex:
            if entry.in_trouble:
                entry.excerpt = self._excerpts.around(entry)
            else:
                entry.again = ""
            if result.attachments and self.folder:
                entry.files = list(self._store(self.folder, entry.name, result.attachments))
            self.run.results.append(entry)
            with contextlib.suppress(ValueError):
                self.run.unrun.remove(entry.test_id)
            self._record(entry)
        return entry

    def add_series(self, series: Series) -> None:
        with self._mutex:
            self.run.series.append(series)
            self._record(series)

    def describe(self, entry: Entry) -> str:
        """A failure or rig error in the terminal's form, with the place of its attachments."""
        if not (self.folder and entry.files):
            return format_failure(entry)
        folder = (self.folder / entry.files[0].path).parent
        return format_failure(entry, shown_path(folder) + os.sep)

    def summary_lines(self) -> list[str]:
        return summary_lines(self.run, f"{shown_path(self.folder)}{os.sep}" if self.folder else "")

    def finish(self, health: Health | None = None, stopped: str = "") -> Run:
        self.run.health = health or self.run.health
        self.run.stopped = stopped
        self.run.duration_s = self._elapsed_s()
        if self.folder:
            compare_with_earlier_runs(self.run, self.folder)
            folders.prune(self.folder.parent, self._keep)
            self._write_out(self.folder)
            folders.end_running(self.folder, self._running)
        self.finished = True
        return self.run

    def closing_lines(self) -> list[str]:
        """Where the report is, and what is missing from it."""
        lines = [
            f"report: could not write {what}: {reason}" for what, reason in self._unwritten.items()
        ]
        if self.folder and RESULTS in self._unwritten:
            lost = sum(isinstance(record, Entry) for record in self._journal.unwritten)
            lines += [f"report: {counted(lost, 'result')} could not be kept"] if lost else []
        if self.folder and folders.PAGE not in self._unwritten:
            lines.append(f"report: {shown_path(self.folder / folders.PAGE)}")
        elif self.folder:
            command = shell_line(["rig", "report", shown_path(self.folder)])
            lines.append(f"report: make room, then run: {command}")
        return lines

    def _write_out(self, folder: Path) -> None:
        self._record(self.run)
        with self._tolerating(JOURNAL):
            self._journal.give_up_spare_room()
        with self._tolerating(RESULTS):
            write_atomically(folder / RESULTS, results_json(self.run))
            (folder / JOURNAL).unlink(missing_ok=True)
            self._unwritten.pop(JOURNAL, None)
        for name, render in VIEWS.items():
            with self._tolerating(name):
                write_atomically(folder / name, render(self.run, folder))
        folders.point_at_latest(folder)

    def _store(
        self, folder: Path, name: str, attachments: list[Attachment]
    ) -> Iterator[StoredAttachment]:
        subfolder = self._unique(safe_name(name))
        for attachment in attachments:
            given = PurePosixPath(attachment.filename)
            stem = self._unique(f"{subfolder}/{safe_name(given.stem)}", given.suffix)
            path = f"{stem}.{safe_name(given.suffix[1:].lower() or 'txt')}"
            with self._tolerating("some pictures and logs"):
                write_atomically(folder / path, attachment.data)
                yield StoredAttachment(path, attachment.caption)

    def _unique(self, name: str, suffix: str = "") -> str:
        # A safe name has no "+" in it, so this cannot be another test's.
        self._names[name + suffix.lower()] += 1
        count = self._names[name + suffix.lower()]
        return name if count == 1 else f"{name}+{count}"

    def _record(self, record: Run | Entry | Series) -> None:
        if self.folder:
            with self._tolerating(JOURNAL):
                self._journal.append(record, self._elapsed_s())

    def _elapsed_s(self) -> float:
        return round(time.monotonic() - self._started_s, 3)

    @contextlib.contextmanager
    def _tolerating(self, what: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._unwritten[what] = error.strerror or str(error)


def _why_stopped(error: BaseException | None) -> str:
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED
    return str(error) if isinstance(error, RigProblem) else f"the rig broke: {error!r}"


def check_reports_dir(reports_dir: Path) -> None:
    for path in (reports_dir, *reports_dir.parents):
        if os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, this never raises
            raise BadInput("reports go in a folder, and this is a file", path)


def shown_path(path: Path) -> str:
    whole = path.absolute()
    return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)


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
