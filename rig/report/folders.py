"""The runs' folders: making, finding and pruning them, and pointing at the latest."""

import contextlib
import itertools
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from rig.files.storage import write_atomically

PAGE = "index.html"
LATEST = "latest.html"
MARKER = ".rig-run"
_RUNNING = ".running"
_NAME = re.compile(r"(\d{4}-\d\d-\d\dT\d{6}Z)(?:-(\d+))?")
_DOCTYPE = b"<!doctype html>\n"
_SIGNATURE = b"<!-- chyacht-rig rewrites this file on every run. -->\n"
_RELATIVE_LINK = re.compile(rb'(<(?:a|img)\b[^<>]* (?:href|src)=")(?!#|\w+:)')


def new_run_folder(reports: Path, started: datetime) -> Path:
    reports.mkdir(parents=True, exist_ok=True)
    stamp = f"{started.astimezone(UTC):%Y-%m-%dT%H%M%SZ}"
    # Past any run of this same second, pruned or not, so that the names stay in order.
    taken = [number for time, number in map(_order, run_folders(reports)) if time == stamp]
    numbers = itertools.count(max(taken, default=0) + 1)
    while True:
        number = next(numbers)
        folder = reports / (stamp if number == 1 else f"{stamp}-{number}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            (folder / MARKER).touch()
            return folder


def run_folders(reports: Path) -> list[Path]:
    """The folders that the rig made and nobody has renamed, newest first."""
    try:
        named = [path for path in reports.iterdir() if _NAME.fullmatch(path.name)]
        ours = [path for path in named if not path.is_symlink() and (path / MARKER).is_file()]
    except OSError:
        return []
    return sorted(ours, key=_order, reverse=True)


def _order(folder: Path) -> tuple[str, int]:
    stamp, _, number = folder.name.partition("Z")
    return f"{stamp}Z", int(number.lstrip("-") or 1)


def running_lock(folder: Path) -> BaseFileLock:
    """Held for as long as a run writes to its folder. It dies with the process."""
    return FileLock(folder / _RUNNING, timeout=0, thread_local=False)


def is_running(folder: Path) -> bool:
    if not (folder / _RUNNING).exists():
        return False
    try:
        with running_lock(folder):
            return False
    except OSError as error:
        return isinstance(error, Timeout)


def end_running(folder: Path, lock: BaseFileLock) -> None:
    lock.release()
    with contextlib.suppress(OSError):
        (folder / _RUNNING).unlink()


def prune(reports: Path, keep: int) -> None:
    for folder in run_folders(reports)[keep:]:
        if not is_running(folder):
            shutil.rmtree(folder, ignore_errors=True)


def point_at_latest(folder: Path) -> None:
    """`latest.html` is a copy of the run's page, since reloading after a redirect stays put.

    If it cannot be written it is removed, lest an older run pass for this one.
    """
    latest = folder.parent / LATEST
    if not _may_replace(latest):
        return
    try:
        page = (folder / PAGE).read_bytes().lstrip().removeprefix(_DOCTYPE)
        page = _RELATIVE_LINK.sub(lambda link: link[1] + f"{folder.name}/".encode(), page)
        write_atomically(latest, _DOCTYPE + _SIGNATURE + page)
    except OSError:
        forget_latest(folder.parent)


def forget_latest(reports: Path) -> None:
    with contextlib.suppress(OSError):
        if _may_replace(reports / LATEST):
            (reports / LATEST).unlink()


def _may_replace(latest: Path) -> bool:
    try:
        with latest.open("rb") as stream:
            return _SIGNATURE in stream.read(len(_DOCTYPE + _SIGNATURE))
    except OSError as error:
        return isinstance(error, FileNotFoundError)
