"""`results.json`, and the journal that stands in for it until a run has finished."""

import contextlib
import json
import os
from pathlib import Path
from typing import Any

from rig.files.words import check_version
from rig.report.plain import from_plain, to_plain
from rig.report.records import Entry, Run, Series
from rig.shelf.health import describe_health
from rig.verdict import BadInput

VERSION = 1
RESULTS = "results.json"
JOURNAL = "journal.jsonl"
UNFINISHED = "it was killed, or is still under way"
SPARE_BYTES = 2**20


def results_json(run: Run) -> bytes:
    """One result a line, which suits grep and diff."""
    head = _head(run)
    results = b",\n".join(_encoded(_plain_entry(entry)) for entry in run.results)
    return _encoded(head).removesuffix(b"}") + b',"results":[\n' + results + b"\n]}\n"


class ResultJournal:
    """Keeps room ahead of itself, as trailing spaces, so that a disk that fills loses no result."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / JOURNAL
        self._end = 0
        self.unwritten: list[Run | Entry | Series] = []

    def append(self, record: Run | Entry | Series, elapsed_s: float) -> None:
        """Raises OSError if there is no room. The record is then tried again with the next."""
        self.unwritten.append(record)
        self._path.touch()
        while self.unwritten:
            line = _journal_line(self.unwritten[0], elapsed_s)
            with self._path.open("r+b") as stream:
                stream.seek(self._end)
                stream.write(line)
            self._end, self.unwritten = self._end + len(line), self.unwritten[1:]
        with contextlib.suppress(OSError), self._path.open("ab") as stream:
            if stream.tell() < self._end + SPARE_BYTES // 2:
                stream.write(b" " * SPARE_BYTES)

    def give_up_spare_room(self) -> None:
        os.truncate(self._path, self._end)


def _journal_line(record: Run | Entry | Series, elapsed_s: float) -> bytes:
    line: dict[str, Any] = {"duration_s": elapsed_s}
    if isinstance(record, Run):
        line = _head(record) | {"finished": record.stopped != UNFINISHED}
    elif isinstance(record, Entry):
        line["results"] = _plain_entry(record)
    else:
        line["series"] = to_plain(record)
    # The break comes first, so that half a line left by a kill spoils no other.
    return b"\n" + _encoded(line)


def _head(run: Run) -> dict[str, Any]:
    fields = {name: value for name, value in vars(run).items() if name != "results"}
    return {"version": VERSION, "verdict": run.verdict.value, **to_plain(fields)}


def _plain_entry(entry: Entry) -> dict[str, Any]:
    plain = to_plain(entry) | {"duration_s": round(entry.duration_s, 3)}
    plain["findings"] = _without_empties(plain["findings"])
    return {"test_id": "", "name": ""} | _without_empties(plain)


def _without_empties(plain: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in plain.items() if value not in (None, "", [], {})}


def _encoded(plain: object) -> bytes:
    return json.dumps(plain, ensure_ascii=False, separators=(",", ":")).encode()


def load_run(folder: Path) -> Run:
    # A journal outlives only a run that did not finish, and it may have grown since a rebuild.
    path = folder / JOURNAL if (folder / JOURNAL).exists() else folder / RESULTS
    if not path.exists():
        raise BadInput(f"there is no {RESULTS} here, so it is not a run's folder", folder)
    plain = read_plain(path)
    try:
        run = from_plain(Run, plain)
        describe_health(run.health)
    except (KeyError, TypeError):
        raise BadInput("it is damaged: health has the wrong shape", path) from None
    except ValueError as error:
        where = " ".join(" ".join(str(error).splitlines()[1:3]).partition(" [type")[0].split())
        raise BadInput(f"it is damaged: {where}", path) from None
    return run


def read_plain(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
        plain = _replay(data) if path.name == JOURNAL else json.loads(data)
    except OSError as error:
        raise BadInput(f"it cannot be read: {error.strerror}", path) from None
    except json.JSONDecodeError as error:
        raise BadInput(f"it is not whole JSON: {error.msg}", path, error.lineno) from None
    except (ValueError, RecursionError):
        raise BadInput("it is not JSON", path) from None
    version = plain.get("version") if isinstance(plain, dict) else None
    if not isinstance(version, int):
        raise BadInput("it has no version, so the rig did not write it", path)
    check_version("report", version, VERSION, path)
    return dict(plain)


def _replay(journal: bytes) -> dict[str, Any]:
    run: dict[str, Any] = {}
    records: dict[str, list[Any]] = {"results": [], "series": []}
    for line in journal.splitlines():
        with contextlib.suppress(ValueError, TypeError, KeyError):
            record = dict(json.loads(line))
            if "version" in record:
                run = record
                continue
            run["duration_s"] = record.pop("duration_s", 0)
            ((kind, value),) = record.items()
            records[kind].append(value)
            if kind == "results" and value["test_id"] in run["unrun"]:
                run["unrun"].remove(value["test_id"])
    return run | records | ({} if run.get("finished") else {"stopped": UNFINISHED})
