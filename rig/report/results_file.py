"""`results.json`, and the journal that stands in for it until a run has finished."""

import contextlib
import json
from pathlib import Path
from typing import Any

from rig.report.digest import Digest
from rig.report.plain import from_plain, to_plain
from rig.report.records import Entry, Run, Series
from rig.shelf.health import describe_health
from rig.verdict import BadInput

VERSION = 1
RESULTS = "results.json"
JOURNAL = "journal.jsonl"
UNFINISHED = "it was killed, or is still under way"


def results_json(run: Run) -> bytes:
    """One result a line, which suits grep and diff."""
    head = _head(run)
    results = b",\n".join(_encoded(_plain_entry(entry)) for entry in run.results)
    return _encoded(head).removesuffix(b"}") + b',"results":[\n' + results + b"\n]}\n"


def journal_line(record: Run | Entry | Series) -> bytes:
    if isinstance(record, Run):
        line = _head(record)
    elif isinstance(record, Entry):
        line = {"results": _plain_entry(record)}
    else:
        line = {"series": to_plain(record)}
    # The break comes first, so that half a line left by a full disk spoils no other.
    return b"\n" + _encoded(line)


def _head(run: Run) -> dict[str, Any]:
    fields = {name: value for name, value in vars(run).items() if name != "results"}
    return {"version": VERSION, "verdict": Digest(run).verdict.value, **to_plain(fields)}


def _plain_entry(entry: Entry) -> dict[str, Any]:
    plain = to_plain(entry) | {"duration_s": round(entry.duration_s, 3)}
    plain["findings"] = _without_empties(plain["findings"])
    return {"test_id": "", "name": ""} | _without_empties(plain)


def _without_empties(plain: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in plain.items() if value not in (None, "", [], {})}


def _encoded(plain: object) -> bytes:
    return json.dumps(plain, ensure_ascii=False, separators=(",", ":")).encode()


def load_run(folder: Path) -> Run:
    path = folder / RESULTS if (folder / RESULTS).exists() else folder / JOURNAL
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
    if version > VERSION:
        raise BadInput(
            f"it is of version {version}, and this rig reads up to {VERSION}: upgrade the rig", path
        )
    return dict(plain)


def _replay(journal: bytes) -> dict[str, Any]:
    head: dict[str, Any] = {}
    records: dict[str, list[Any]] = {"results": [], "series": []}
    for line in journal.splitlines():
        with contextlib.suppress(ValueError, TypeError, KeyError):
            record = dict(json.loads(line))
            if "version" in record:
                head = record
            else:
                ((kind, value),) = record.items()
                records[kind].append(value)
    return head | records | {"stopped": UNFINISHED}
