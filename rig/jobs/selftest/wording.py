"""What the selftest prints, and the status that it comes to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rig.jobs.selftest.trials import CleanRun, Hunt
from rig.report.commands import shell_line
from rig.report.digest import counted
from rig.report.text import format_failure, place, printable
from rig.verdict import ExitStatus, Result, Verdict
from rig.virtual.faults import FAULTS

_NAME_WIDTH = max(map(len, FAULTS))
_MOST_SHOWN = 3


def describe_hunt(hunt: Hunt) -> Iterator[str]:
    name = f"{hunt.fault:<{_NAME_WIDTH}}"
    if hunt.catch:
        yield printable(f"caught    {name}  {place(hunt.catch)}: {hunt.catch.name}")
        return
    tried = counted(hunt.scenarios_tried, "scenario")
    yield f"SURVIVED  {name}  {FAULTS[hunt.fault].description} ({tried} tried)"
    yield from _details(hunt.rig_errors, "--rig-fault", hunt.fault)


def describe_clean_run(run: CleanRun, folder: Path) -> Iterator[str]:
    count = counted(len(run.results), "scenario")
    if not run.alarms:
        yield f"clean     order {run.seed}: {count} passed"
        return
    yield f"ALARM     order {run.seed}: {len(run.alarms)} of {count} did not pass on a clean board"
    yield from _details(run.alarms)
    again = ["rig", "selftest", "--clean", "1", "--seed", str(run.seed), "--scenarios", str(folder)]
    yield f"  the same order again:  {shell_line(again)}"


def _details(results: Sequence[Result], *options: str) -> Iterator[str]:
    for result in results[:_MOST_SHOWN]:
        again = shell_line(["pytest", result.test_id, "--rig-board", "virtual", *options])
        yield from (f"  {it}" for it in format_failure(replace(result, again=again)).splitlines())
    if len(results) > _MOST_SHOWN:
        yield f"  and {len(results) - _MOST_SHOWN} more"


def conclude(hunts: Sequence[Hunt], runs: Sequence[CleanRun]) -> tuple[str, ExitStatus]:
    alarms = [result for run in runs for result in run.alarms]
    false_ids = {result.test_id for result in alarms}
    catches = [hunt.catch for hunt in hunts if hunt.catch]
    void = sum(catch.test_id in false_ids for catch in catches)
    parts = []
    if hunts:
        parts.append(f"{len(catches) - void} of {counted(len(hunts), 'fault')} caught")
    if void:
        parts.append(f"{void} more only by scenarios that do not pass on a clean board")
    if runs:
        passed = sum(not run.alarms for run in runs)
        parts.append(f"the clean board passed {passed} of {counted(len(runs), 'run')}")
    summary = "; ".join(parts)
    if len(catches) < len(hunts) or any(result.verdict is Verdict.FAILED for result in alarms):
        return f"Failed: {summary}", ExitStatus.FIRMWARE_FAILED
    if alarms:
        return f"Rig error: {summary}", ExitStatus.RIG_ERROR
    return f"Passed: {summary}", ExitStatus.PASSED
