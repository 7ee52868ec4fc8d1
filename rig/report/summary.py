"""The facts of a run that every form of the report gives."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from rig.report.causes import Cause, find_causes
from rig.report.records import JUDGED, Entry, Run, Series, SoakFigures
from rig.verdict import SkippedCheck, Verdict

VIRTUAL_NOTICE = "No firmware was tested: this run used only virtual boards."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def more_causes(causes: list[Cause]) -> str:
    """How much a shortened list of causes leaves out."""
    counts = Counter(entry.verdict for cause in causes for entry in cause.entries)
    nouns = {Verdict.FAILED: "failure", Verdict.RIG_ERROR: "rig error"}
    sizes = [counted(counts[verdict], noun) for verdict, noun in nouns.items() if counts[verdict]]
    return f"and {counted(len(causes), 'more cause')} of {' and '.join(sizes)}"


def describe_soak(soak: SoakFigures) -> str:
    if not soak.cycles:
        return "no cycle was completed"
    pages = f"read {counted(soak.page_reads, 'time')}" if soak.page_reads else "never read"
    return (
        f"{counted(soak.cycles, 'good cycle')} in {timedelta(seconds=round(soak.duration_s))}, "
        f"{soak.ticks / soak.cycles:.0f} ticks a cycle, "
        f"{counted(soak.hard_resets, 'real reset')}, save pages {pages}"
    )


@dataclass(frozen=True)
class BoardUse:
    name: str
    virtual: bool
    firmware: str
    quarantine: str


class Summary:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.counts = run.counts()
        self.verdict = run.verdict

    @property
    def headline(self) -> str:
        if self.verdict is not Verdict.RIG_ERROR or self.counts[Verdict.RIG_ERROR]:
            return self.verdict.capitalize()
        return "Stopped early" if self.run.stopped or self.run.not_run else "Nothing was tested"

    @property
    def counts_text(self) -> str:
        parts = [
            counted(count, verdict) if verdict is Verdict.RIG_ERROR else f"{count:,} {verdict}"
            for verdict in (Verdict.FAILED, Verdict.RIG_ERROR, Verdict.SKIPPED, Verdict.PASSED)
            if (count := self.counts[verdict])
        ]
        if self.run.not_run:
            parts.append(f"{self.run.not_run:,} not run")
        return ", ".join(parts) or "no results"

    @property
    def notices(self) -> list[str]:
        given = self.run.about.notices
        said = any("no firmware" in notice.lower() for notice in given)
        return [VIRTUAL_NOTICE, *given] if self.run.only_virtual and not said else given

    @cached_property
    def causes(self) -> list[Cause]:
        return find_causes(self.run.results)

    @cached_property
    def boards(self) -> list[BoardUse]:
        quarantines = {it["board"]: it["cause"] for it in self.run.health["quarantined"]}
        firmware: defaultdict[str, set[str]] = defaultdict(set)
        virtual: dict[str, bool] = {}
        for entry in self.run.results:
            if entry.board:
                virtual[entry.board] = entry.virtual
                firmware[entry.board] |= {entry.firmware} - {""}
        return [
            BoardUse(
                name,
                virtual.get(name, False),
                ", ".join(sorted(firmware[name])),
                quarantines.get(name, ""),
            )
            for name in sorted(virtual.keys() | quarantines.keys(), key=lambda it: (len(it), it))
        ]

    @property
    def firmware(self) -> str:
        return ", ".join(sorted({board.firmware for board in self.boards} - {""}))

    @cached_property
    def newly_failing(self) -> list[Entry]:
        return [entry for entry in self.run.results if entry.newly_failing]

    @cached_property
    def fixed(self) -> list[Entry]:
        return [entry for entry in self.run.results if entry.fixed]

    @cached_property
    def uncompared(self) -> list[Entry]:
        """Judged now, with no earlier result to set beside it. Failures come first."""
        entries = [it for it in self.run.results if it.verdict in JUDGED and it.before is None]
        return sorted(entries, key=lambda entry: entry.verdict is not Verdict.FAILED)

    @property
    def changes(self) -> str:
        """Empty if nothing was compared."""
        compared = sum(entry.before is not None for entry in self.run.results)
        if not compared:
            return ""
        changes = f"{len(self.newly_failing):,} newly failing, {len(self.fixed):,} fixed"
        if not self.uncompared:
            return changes
        failed = sum(entry.verdict is Verdict.FAILED for entry in self.uncompared)
        rest = {"failed": failed, "passed": len(self.uncompared) - failed}
        others = " and ".join(f"{count:,} {verdict}" for verdict, count in rest.items() if count)
        return f"{changes} of {compared:,} compared; {others} with no earlier result to compare"

    @cached_property
    def soaks(self) -> list[Entry]:
        return sorted((it for it in self.run.results if it.soak), key=lambda it: it.name)

    @cached_property
    def retried(self) -> list[Entry]:
        return [entry for entry in self.run.results if entry.findings.retries]

    @cached_property
    def skips(self) -> dict[str, list[Entry]]:
        by_reason = defaultdict(list)
        for entry in self.run.results:
            if entry.verdict is Verdict.SKIPPED:
                by_reason[entry.summary].append(entry)
        return dict(sorted(by_reason.items(), key=lambda item: -len(item[1])))

    @cached_property
    def not_checked(self) -> Counter[SkippedCheck]:
        return Counter(check for entry in self.run.results for check in entry.findings.not_checked)

    @cached_property
    def tumbles(self) -> Counter[str]:
        return Counter(tumble for entry in self.run.results for tumble in entry.findings.tumbles)

    @cached_property
    def goldens_written(self) -> list[str]:
        return sorted({it for entry in self.run.results for it in entry.findings.goldens_written})

    @cached_property
    def printing(self) -> list[Entry]:
        return [entry for entry in self.run.results if entry.findings.prints]

    @property
    def prints_text(self) -> str:
        lines = sum(it.count for entry in self.printing for it in entry.findings.prints)
        return f"{counted(lines, 'line')} in {counted(len(self.printing), 'test')}"

    @property
    def saves(self) -> int:
        return sum(entry.findings.saves for entry in self.run.results)

    @property
    def frame_times(self) -> Series | None:
        lines: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
        for entry in self.run.results:
            for times in entry.findings.frame_times:
                for kind, time_us in (("worst", times.worst_us), ("mean", times.mean_us)):
                    line = lines[f"{entry.board}, {kind}"]
                    line.append((len(line) + 1, time_us / 1000))
        return Series("Frame times", "throw", "ms a frame", dict(lines)) if lines else None
