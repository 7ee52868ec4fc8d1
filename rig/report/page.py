"""A run as one web page that needs no network and no other file."""

import base64
import functools
import hashlib
import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from importlib import resources
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import quote

from rig.report.causes import Cause
from rig.report.charts import lay_out
from rig.report.records import MOST_STEPS_KEPT, Entry, Run, StoredAttachment
from rig.report.summary import Summary, counted, more_causes
from rig.report.text import circumstances, place, printable
from rig.verdict import Verdict

if TYPE_CHECKING:
    import jinja2

EMBEDDED_BYTES = 24_000_000
LOG_LINES = 300
LOG_CHARACTERS = 40_000
_PICTURES = {".png": "image/png", ".gif": "image/gif", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}


@dataclass(frozen=True)
class PageAttachment:
    kind: str  # picture, trace, log, file or missing
    caption: str
    path: str
    url: str = ""
    text: str = ""
    cut: bool = False  # The text is only the end of the file.

    @property
    def filename(self) -> str:
        return PurePosixPath(self.path).name


class PageAttachments:
    """Embeds files until the page is heavy enough, and links to the rest."""

    def __init__(self, folder: Path, room_bytes: int = EMBEDDED_BYTES) -> None:
        self._folder = folder.resolve()
        self._room_bytes = room_bytes

    def of(self, entry: Entry) -> list[PageAttachment]:
        loaded = [self._load(stored) for stored in entry.files]
        spare = [it for it in loaded if it.kind == "picture"][1:] if entry.changed_build else []
        return [it for it in loaded if it not in spare]

    def of_goldens(self, entries: list[Entry]) -> list[PageAttachment]:
        """Each golden that was written has a picture, with its line of the summary as caption."""
        by_caption = {
            stored.caption: stored
            for entry in entries
            for stored in entry.files
            if stored.caption in entry.findings.goldens_written
        }
        loaded = (self._load(by_caption[caption]) for caption in sorted(by_caption))
        return [it for it in loaded if it.kind == "picture"]

    def _load(self, stored: StoredAttachment) -> PageAttachment:
        caption, path = stored.caption, stored.path
        data = self._read(path)
        if data is None:
            return PageAttachment("missing", caption, path)
        suffix = PurePosixPath(path).suffix
        if suffix in _PICTURES:
            return PageAttachment(
                "picture", caption, path, self._url(path, data, _PICTURES[suffix])
            )
        if suffix == ".trace":
            return PageAttachment("trace", caption, path, self._url(path, data, "text/plain"))
        if b"\0" in data or suffix == ".bin":
            return PageAttachment(
                "file", caption, path, self._url(path, data, "application/octet-stream")
            )
        whole = data.decode(errors="backslashreplace").rstrip("\n")
        tail = "\n".join(whole[-LOG_CHARACTERS:].split("\n")[-LOG_LINES:])
        return PageAttachment("log", caption, path, f"./{quote(path)}", tail, cut=tail != whole)

    def _read(self, path: str) -> bytes | None:
        try:
            file = (self._folder / path).resolve()
            # A results file from elsewhere must not put this machine's files into the page.
            return file.read_bytes() if file.is_relative_to(self._folder) else None
        except (OSError, ValueError):
            return None

    def _url(self, path: str, data: bytes, media_type: str) -> str:
        if len(data) > self._room_bytes:
            return f"./{quote(path)}"
        self._room_bytes -= len(data)
        return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


NO_BOARD = ""


@dataclass(frozen=True)
class Row:
    name: str
    cells: dict[str, list[Entry]]  # By board.

    @property
    def entries(self) -> list[Entry]:
        return [entry for cell in self.cells.values() for entry in cell]

    @property
    def calm(self) -> bool:
        return not any(entry.in_trouble for entry in self.entries)

    @property
    def duration_s(self) -> float:
        return max(entry.duration_s for entry in self.entries)


@dataclass(frozen=True)
class FileRows:
    file: str
    rows: list[Row]

    def counts(self, board: str) -> Counter[Verdict]:
        return Counter(entry.verdict for row in self.rows for entry in row.cells.get(board, []))

    @property
    def duration_s(self) -> float:
        return sum(row.duration_s for row in self.rows)


def arrange(entries: list[Entry]) -> list[FileRows]:
    """Files with trouble come first, and rows are in the order of their file."""
    files: defaultdict[str, dict[str, Row]] = defaultdict(dict)
    for entry in sorted(entries, key=lambda entry: (entry.file, entry.line or 0)):
        row = files[entry.file].setdefault(entry.name, Row(entry.name, {}))
        row.cells.setdefault(entry.board, []).append(entry)
    arranged = [FileRows(file, list(rows.values())) for file, rows in files.items()]
    return sorted(arranged, key=lambda group: all(row.calm for row in group.rows))


MOST_CARDS = 150
UNFINISHED_PAGE = b"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="5">
<title>Not finished</title>
<body style="font: 1rem/1.5 system-ui, sans-serif; margin: 2rem">
<h1>This run has not finished</h1>
<p>It is under way, it was killed, or the disk is full.
<code>rig report</code> makes a report of its results so far.
"""


def render_page(run: Run, folder: Path) -> bytes:
    summary = Summary(run)
    columns = [board.name for board in summary.boards]
    if any(entry.board == NO_BOARD for entry in run.results):
        columns.append(NO_BOARD)
    plots = [series for series in (*run.series, summary.frame_times) if series]
    script = _asset("report.js")
    attachments = PageAttachments(folder)
    page = _template().render(
        run=run,
        summary=summary,
        folder=folder.name,
        columns=columns,
        files=arrange(run.results),
        anchors={id(entry): f"t{index}" for index, entry in enumerate(run.results)},
        cards=_cards(summary.causes, attachments),
        goldens=attachments.of_goldens(run.results),
        charts=[chart for series in plots if (chart := lay_out(series))],
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return printable(page).encode()


def _cards(causes: list[Cause], attachments: PageAttachments) -> dict[int, list[PageAttachment]]:
    """The failures that are shown in full: every cause's first before any cause's second."""
    shown = (cause.entries[: 1 if cause.changed_build else MOST_CARDS] for cause in causes)
    rounds = itertools.zip_longest(*shown)
    entries = [entry for entries in rounds for entry in entries if entry]
    return {id(entry): attachments.of(entry) for entry in entries[:MOST_CARDS]}


def _asset(name: str) -> str:
    return (resources.files("rig.report") / "templates" / name).read_text(encoding="utf-8")


@functools.cache
def _template() -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=counted,
        more_causes=more_causes,
        place=place,
        circumstances=circumstances,
        duration=_duration,
        moment=_moment,
        key=id,
    )
    environment.globals["MOST_STEPS_KEPT"] = MOST_STEPS_KEPT
    return environment.get_template("page.html")


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _moment(iso: str) -> str:
    try:
        return f"{datetime.fromisoformat(iso):%a %d %b %Y, %H:%M %Z}"
    except ValueError:
        return iso
