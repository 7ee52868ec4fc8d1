"""Failures that look alike, gathered so that one bug reads as one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from rig.report.records import Entry
from rig.verdict import Mismatch, Verdict

# A value that is off by more amounts than this has one cause, whose size depends on the play.
MOST_AMOUNTS_KEPT_APART = 3
_PARTICULARS = re.compile(r"0x[0-9a-f]+|-?\d+([ ,.]+\d+)*|'[^']*'", re.IGNORECASE)


@dataclass(frozen=True)
class Cause:
    title: str
    entries: list[Entry]

    @property
    def verdict(self) -> Verdict:
        return self.entries[0].verdict


def find_causes(entries: Iterable[Entry]) -> list[Cause]:
    """Firmware failures before rig errors, and the commonest first."""
    by_symptom: defaultdict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (entry.file, entry.line or 0)):
        if entry.in_trouble:
            by_symptom[_symptom(entry)].append(entry)
    causes = [
        Cause(_title(group), group) for alike in by_symptom.values() for group in _by_amount(alike)
    ]
    return sorted(causes, key=lambda it: (it.verdict is not Verdict.FAILED, -len(it.entries)))


def _symptom(entry: Entry) -> tuple[str, ...]:
    if entry.mismatches:
        first = entry.mismatches[0]
        return entry.verdict, _PARTICULARS.sub("#", first.field), first.witness
    return entry.verdict, _PARTICULARS.sub("#", _first_line(entry.summary))


def _by_amount(alike: list[Entry]) -> list[list[Entry]]:
    groups: defaultdict[int | None, list[Entry]] = defaultdict(list)
    for entry in alike:
        groups[_excess(entry.mismatches[0]) if entry.mismatches else None].append(entry)
    scales_with_the_ante = any(first.field == "purse" for first in alike[0].mismatches[:1])
    if scales_with_the_ante or len(groups) > MOST_AMOUNTS_KEPT_APART:
        return [alike]
    return list(groups.values())


def _excess(mismatch: Mismatch) -> int | None:
    try:
        return int(mismatch.actual) - int(mismatch.expected)
    except ValueError:
        return None


def _title(group: list[Entry]) -> str:
    example = group[0]
    if not example.mismatches:
        return _first_line(example.summary) or example.verdict
    first = example.mismatches[0]
    excesses = {_excess(entry.mismatches[0]) for entry in group}
    if len(excesses) == 1 and (excess := excesses.pop()):
        symptom = f"{first.field} is {abs(excess)} too {'high' if excess > 0 else 'low'}"
        return f"{symptom} ({first.why})" if first.why else symptom
    symptom = f"{first.field}: expected {first.expected}, {first.witness} {first.actual}"
    if first.witness != Mismatch.witness:  # Something was seen, and the summary names the culprit.
        symptom = f"{_first_line(example.summary)} ({symptom})"
    return symptom if len(group) == 1 else f"{symptom}, and the like"


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0]
