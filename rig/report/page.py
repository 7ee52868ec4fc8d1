"""A run as one web page that needs no network and no other file."""

import base64
import functools
import hashlib
import itertools
from datetime import datetime
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING

from rig.report.causes import Cause
from rig.report.charts import lay_out
from rig.report.digest import Summary, counted, more_causes
from rig.report.exhibits import PageAttachment, PageAttachments
from rig.report.matrix import NO_BOARD, arrange
from rig.report.records import MOST_STEPS_KEPT, Run
from rig.report.text import circumstances, place, printable

if TYPE_CHECKING:
    import jinja2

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
    page = _template().render(
        run=run,
        summary=summary,
        folder=folder.name,
        columns=columns,
        files=arrange(run.results),
        anchors={id(entry): f"t{index}" for index, entry in enumerate(run.results)},
        cards=_cards(summary.causes, folder),
        charts=[chart for series in plots if (chart := lay_out(series))],
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return printable(page).encode()


def _cards(causes: list[Cause], folder: Path) -> dict[int, list[PageAttachment]]:
    """The failures that are shown in full: every cause's first before any cause's second."""
    rounds = itertools.zip_longest(*(cause.entries[:MOST_CARDS] for cause in causes))
    entries = [entry for entries in rounds for entry in entries if entry]
    attachments = PageAttachments(folder)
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
