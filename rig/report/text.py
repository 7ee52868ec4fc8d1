"""Failures and summaries as text: for the terminal, and in Markdown for a CI job."""

import re
from collections.abc import Iterator, Sequence

from rig.report.causes import Cause
from rig.report.records import Run, Turn
from rig.report.summary import VIRTUAL_NOTICE, Summary, counted, describe_soak, more_causes
from rig.shelf.health import describe_health
from rig.verdict import Result, Verdict

MOST_CAUSES = 10
MOST_EXAMPLES = 3
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Control characters spelled out, so that a board cannot steer a terminal or break XML."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def place(result: Result) -> str:
    return f"{result.file}:{result.line}" if result.file and result.line else result.file


def circumstances(result: Result) -> str:
    board = f"board {result.board}" if result.board else ""
    seed = "" if result.seed is None else f"seed {result.seed}"
    return ", ".join(filter(None, [board, result.firmware, seed]))


def format_failure(result: Result, attachments_path: str = "") -> str:
    heading = ": ".join(filter(None, [place(result), result.step or result.name]))
    if where := circumstances(result):
        heading += f"   ({where})"
    prefix = "rig error: " if result.verdict is Verdict.RIG_ERROR else ""
    details = [prefix + result.summary, *map(str, result.mismatches), *result.notes]
    details += [f"tried before on {it.board}: {it.cause}" for it in result.findings.retries]
    if attachments_path:
        details.append(f"picture and serial log: {attachments_path}")
    if result.again:
        details.append(f"again:  {result.again}")
    indented = [f"  {line}" for detail in details for line in detail.splitlines()]
    return printable("\n".join([heading, *indented]))


def summary_lines(run: Run, folder: str = "") -> list[str]:
    """The closing words of a run. The last line is its verdict. Paths start with `folder`."""
    summary = Summary(run)
    lines = [
        *(f"{it.name}: {describe_soak(it.soak)}" for it in summary.soaks if it.soak),
        *_causes(summary.causes, folder),
        *_changes(summary),
        *_left_out(summary),
        *_turns(run.turns),
        *_seen(summary),
        *_updates(summary),
        *describe_health(run.health),
        *([f"boards: {run.about.source}"] if run.about.source else []),
        *summary.notices,
    ]
    stopped = f" ({' '.join(run.stopped.split())})" if run.stopped else ""
    lines.append(f"{summary.headline}: {summary.counts_text}{stopped}")
    return [printable(line) for line in lines]


def _causes(causes: list[Cause], folder: str) -> Iterator[str]:
    for cause in causes[:MOST_CAUSES]:
        if cause.changed_build:
            yield from _changed_build(cause, folder)
            continue
        noun = "failure" if cause.verdict is Verdict.FAILED else "rig error"
        shared = " with one cause" if len(cause.entries) > 1 else ""
        yield f"{counted(len(cause.entries), noun)}{shared}: {cause.title}"
        yield from _examples([f"{place(it)}: {it.name}".lstrip(": ") for it in cause.entries])
    if rest := causes[MOST_CAUSES:]:
        yield f"{more_causes(rest)}, in the report"


def _changed_build(cause: Cause, folder: str) -> Iterator[str]:
    first = cause.entries[0]
    title, *details = "\n".join([first.summary, *first.notes]).splitlines()
    yield f"{counted(len(cause.entries), 'test')} not judged in full: {title}"
    yield from (f"    {line}" for line in details)
    if first.picture:
        yield f"    picture: {folder}{first.picture.path}"


def _examples(lines: Sequence[str]) -> Iterator[str]:
    yield from (f"    {line}" for line in lines[:MOST_EXAMPLES])
    if len(lines) > MOST_EXAMPLES:
        yield f"    and {len(lines) - MOST_EXAMPLES:,} more"


def _changes(summary: Summary) -> Iterator[str]:
    if summary.newly_failing or summary.fixed:
        yield f"since the last run: {summary.changes}"


def _left_out(summary: Summary) -> Iterator[str]:
    for reason, entries in list(summary.skips.items())[:MOST_CAUSES]:
        yield f"{len(entries):,} skipped: {reason}"
    if rest := list(summary.skips.values())[MOST_CAUSES:]:
        yield f"{sum(map(len, rest)):,} skipped for other reasons, in the report"
    if summary.run.unrun:
        yield f"{len(summary.run.unrun):,} not run:"
        yield from _examples(summary.run.unrun)
    for check, count in summary.not_checked.items():
        yield f"not checked, in {counted(count, 'test')}: {check.check} ({check.reason})"


def _turns(turns: Sequence[Turn]) -> Iterator[str]:
    for board in dict.fromkeys(turn.board for turn in turns):
        own = [turn for turn in turns if turn.board == board]
        waiting = [turn for turn in own if not turn.tonight]
        line = f"turns on {board}: {len(own) - len(waiting)} of {counted(len(own), 'saving test')}"
        if dates := [turn.last for turn in waiting if turn.last]:
            line += f"; {len(dates)} met it earlier, none longer ago than {min(dates)}"
        if never := len(waiting) - len(dates):
            line += f"; {never} never yet"
        yield line
        if failed := [turn.test for turn in waiting if turn.verdict is Verdict.FAILED]:
            yield f"{len(failed)} failed there last time, and had no turn tonight:"
            yield from _examples(failed)


def _seen(summary: Summary) -> Iterator[str]:
    if summary.tumbles:
        throws = counted(summary.tumbles.total(), "throw")
        yield f"dice cam: {counted(len(summary.tumbles), 'distinct tumble')} in {throws} seen"
    if summary.goldens_written:
        yield f"{counted(len(summary.goldens_written), 'golden')} changed:"
        yield from (f"    {golden}" for golden in summary.goldens_written)
    if summary.printing:
        yield f"debug prints, which are in the report: {summary.prints_text}"
    if summary.retried:
        yield f"{counted(len(summary.retried), 'test')} ran again after a rig fault:"
        yield from _examples(
            [
                f"{entry.name} ({retry.board}: {' '.join(retry.cause.split())})"
                for entry in summary.retried
                for retry in entry.findings.retries[:1]
            ]
        )
    if summary.saves:
        yield f"flash: {counted(summary.saves, 'save')} in this run"


def _updates(summary: Summary) -> Iterator[str]:
    if unused := summary.run.goldens_unused:
        yield f"{counted(len(unused), 'golden')} that no test uses:"
        yield from (f"    {golden}" for golden in unused)
    if summary.run.expects_diff:
        yield "expect values updated:"
        yield from summary.run.expects_diff.split("\n")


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
        if not cause.changed_build:  # The summary has all of it.
            parts += [f"### Cause {number}", _block(format_failure(cause.entries[0]))]
    return "\n\n".join(parts) + "\n"


def _block(text: str) -> str:
    """Fenced with more backticks than the text has in a row, so that it stays text."""
    text = printable(text)[:MOST_BLOCK_CHARACTERS]
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
