"""Failures that look alike, gathered so that one bug reads as one, and two bugs as two."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from rig.report.records import Entry
from rig.verdict import Mismatch, Result, Verdict

# These say no more than that a value is wrong, so the value makes the headline.
_BARE_SUMMARIES = ("", "the board and the rules disagree", "the board is not as the test expects")
_NUMBERS = re.compile(r"0x[0-9a-f]+|-?\d+([ ,.]+\d+)*|\bb'[^']*'", re.IGNORECASE)
_ASSERTION = re.compile(r"\s*(assert\b|an assertion failed)")
_VERB = re.compile(r"[\w.]*")


@dataclass(frozen=True)
class Cause:
    title: str
    entries: list[Entry]

    @property
    def verdict(self) -> Verdict:
        return self.entries[0].verdict

    @property
    def changed_build(self) -> bool:
        return self.entries[0].changed_build


def find_causes(entries: Iterable[Entry]) -> list[Cause]:
    """A changed build comes first, then the most basic failure, and then the rest by size."""
    by_symptom: defaultdict[tuple[object, ...], list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (entry.file, entry.line or 0)):
        if entry.in_trouble:
            by_symptom[entry.verdict, *_symptom(entry)].append(entry)
    causes = [Cause(_title(group), group) for group in by_symptom.values()]
    causes.sort(key=lambda it: (-len(it.entries), it.verdict is not Verdict.FAILED))
    failures = (cause for cause in causes if cause.verdict is Verdict.FAILED)
    lead = min(failures, key=lambda cause: _distance(cause.entries[0]), default=None)
    return sorted(causes, key=lambda cause: (not cause.changed_build, cause is not lead))


def _distance(result: Result) -> int:
    """How far from its bug a failure tends to be. One wrong number also spoils many pictures."""
    if result.summary.startswith(("the firmware crashed", "the firmware hangs")):
        return 0
    if _excess(result):
        return 1
    return 3 if "differs from the golden" in result.summary else 2


def headline(result: Result) -> str:
    summary = _summary(result)
    if not result.mismatches:
        if _is_assertion(result) and result.file and result.line:
            return f"{summary} (at {result.file}:{result.line})"
        return summary or result.verdict
    first = result.mismatches[0]
    if excess := _excess(result):
        return _off_by(result, [excess])
    values = f"{first.field}: expected {first.expected}, {first.source} {first.actual}"
    return values if summary in _BARE_SUMMARIES else f"{summary} ({values})"


def is_wrong_value(result: Result) -> bool:
    """The board reported a wrong value, and there is no more to tell."""
    if not result.mismatches or _summary(result) not in _BARE_SUMMARIES:
        return False
    return result.mismatches[0].source == Mismatch.source


def _symptom(entry: Entry) -> tuple[object, ...]:
    """What two results must share to have one cause. In doubt, they are kept apart."""
    if entry.changed_build:
        return "changed build", entry.summary
    if entry.verdict is Verdict.RIG_ERROR:
        return (_without(_masked(entry.board), _masked(_summary(entry))),)
    summary = _without(entry.board, _summary(entry))
    if not entry.mismatches:
        # A crash's address and a golden's name tell bugs apart. An assertion's values do not.
        return (entry.file, entry.line, _masked(summary)) if _is_assertion(entry) else (summary,)
    first, excess = entry.mismatches[0], _excess(entry)
    value = _masked(first.field), first.source
    if summary not in _BARE_SUMMARIES:
        return *value, _masked(summary.partition(": ")[0])
    verb = _verb(entry)
    if not excess:
        return *value, verb, _masked(first.why)
    if first.field != "purse":
        return *value, excess
    # A wrong payment grows with the ante, and different payments are often of one ante.
    return (*value, _masked(first.why), excess > 0) if first.why else (*value, verb, excess)


def _title(group: list[Entry]) -> str:
    if excesses := [excess for entry in group if (excess := _excess(entry))]:
        return _off_by(group[0], excesses)
    title = headline(group[0])
    return title if all(headline(entry) == title for entry in group) else f"{title}, and the like"


def _excess(result: Result) -> int | None:
    if not is_wrong_value(result):
        return None
    first = result.mismatches[0]
    try:
        return int(first.actual) - int(first.expected)
    except ValueError:
        return None


def _off_by(result: Result, excesses: list[int]) -> str:
    example = result.mismatches[0]
    least, most = min(map(abs, excesses)), max(map(abs, excesses))
    amount = str(least) if least == most else f"{least} to {most}"
    symptom = f"{example.field} is {amount} too {'high' if excesses[0] > 0 else 'low'}"
    if example.why:
        return f"{symptom} ({'' if least == most else 'in one test, '}{example.why})"
    verb = _verb(result)
    return f"{symptom} at {verb}" if verb and example.field == "purse" else symptom


def _verb(result: Result) -> str:
    return str(_VERB.findall(result.step)[0])


def _is_assertion(result: Result) -> bool:
    return any(_ASSERTION.match(text) for text in (result.summary, *result.notes))


def _summary(result: Result) -> str:
    return result.summary.strip().partition("\n")[0]


def _without(board: str, text: str) -> str:
    return re.sub(rf"(?<![\w-]){re.escape(board)}(?![\w-])", "#", text) if board else text


def _masked(text: str) -> str:
    return _NUMBERS.sub("#", text)
