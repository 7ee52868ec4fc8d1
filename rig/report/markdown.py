"""A run in a few lines of Markdown, for a CI job's summary."""

import re

from rig.report.digest import VIRTUAL_NOTICE, Summary
from rig.report.records import Run
from rig.report.text import MOST_CAUSES, format_failure, printable, summary_lines
from rig.verdict import Verdict

MOST_BLOCK_CHARACTERS = 20_000  # GitHub drops a summary of over 1 MiB.
_SIGNS = {Verdict.PASSED: "✅", Verdict.FAILED: "❌", Verdict.RIG_ERROR: "⚠️"}


def markdown(run: Run) -> str:
    summary = Summary(run)
    parts = [
        f"## {_SIGNS[summary.verdict]} {summary.headline}: {summary.counts_text} ({run.about.kind})"
    ]
    if run.only_virtual:
        parts.append(f"**{VIRTUAL_NOTICE}**")
    parts.append(_block("\n".join(summary_lines(run))))
    for number, cause in enumerate(summary.causes[:MOST_CAUSES], 1):
        parts += [f"### Cause {number}", _block(format_failure(cause.entries[0]))]
    return "\n\n".join(parts) + "\n"


def _block(text: str) -> str:
    """Fenced with more backticks than the text has in a row, so that it stays text."""
    text = printable(text)[:MOST_BLOCK_CHARACTERS]
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
