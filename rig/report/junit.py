"""A run as JUnit XML: the firmware's fault is a failure, and the rig's an error."""

from xml.etree import ElementTree

from rig.report.records import Entry, Run
from rig.report.text import format_failure, printable
from rig.verdict import Result, Verdict

_TAGS = {Verdict.FAILED: "failure", Verdict.RIG_ERROR: "error", Verdict.SKIPPED: "skipped"}


def junit_xml(run: Run) -> bytes:
    counts = run.counts()
    # Without this case, a run that was cut short after some passes would be green in CI.
    cut_short = bool(run.stopped) and not any(entry.in_trouble for entry in run.results)
    root = ElementTree.Element("testsuites")
    suite = _add(
        root,
        "testsuite",
        name=f"chyacht-rig {run.about.kind}",
        timestamp=run.started,
        time=f"{run.duration_s:.3f}",
        tests=len(run.results) + cut_short,
        failures=counts[Verdict.FAILED],
        errors=counts[Verdict.RIG_ERROR] + cut_short,
        skipped=counts[Verdict.SKIPPED],
    )
    for entry in run.results:
        _add_case(suite, entry)
    if cut_short:
        _add(_add(suite, "testcase", classname="rig", name="the run"), "error", message=run.stopped)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def _add_case(suite: ElementTree.Element, entry: Entry) -> None:
    name = entry.test_id.partition("::")[2] or entry.name
    case = _add(suite, "testcase", classname=entry.file, name=name, time=f"{entry.duration_s:.3f}")
    if tag := _TAGS.get(entry.verdict):
        _add(case, tag, message=entry.summary).text = format_failure(entry)
    if facts := board_facts(entry):  # Jenkins' schema allows no properties on a test case.
        _add(case, "system-out").text = printable("\n".join(map(": ".join, facts)))


def board_facts(entry: Result) -> list[tuple[str, str]]:
    """Which board ran the test, and what was tried before it."""
    board = [("board", entry.board)] if entry.board else []
    return board + [("retry", f"{it.board}: {it.cause}") for it in entry.findings.retries]


def _add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    text = {key: printable(str(value)) for key, value in attributes.items()}
    return ElementTree.SubElement(parent, tag, text)
