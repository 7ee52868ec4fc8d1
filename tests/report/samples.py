"""Results to report on."""

import io

from PIL import Image

from rig.report.records import About, Entry, Run
from rig.report.writer import RunWriter
from rig.verdict import Attachment, Findings, Mismatch, StepRecord, Verdict

JOKER_YAML = """\
scenarios:
  - name: a second yacht is a joker
    steps:
      - turn: {dice: 44444, box: yacht}
      - roll: 44444
      - score: fours
      - expect: {total: 170}
"""


def png(width=128, height=128):
    stream = io.BytesIO()
    Image.new("RGB", (width, height), "green").save(stream, "PNG")
    return stream.getvalue()


def passed(name="it works", **fields):
    defaults = {"file": "joker.yaml", "line": 2, "board": "shelf-1", "firmware": "CHYD 0.1"}
    defaults["seed"] = 1
    verdict = fields.pop("verdict", Verdict.PASSED)
    return Entry(f"joker.yaml::{name}", name, verdict, **(defaults | fields))


def failed(name="a second yacht is a joker", *, field="total", expected=170, actual=70, **fields):
    defaults = {
        "line": 6,
        "step": "score: fours",
        "mismatches": [Mismatch(field, str(expected), str(actual), "50 + 20 + 100")],
        "again": f'pytest "joker.yaml::{name}"',
        "findings": Findings(steps=[StepRecord("roll: 44444", 5), StepRecord("score: fours", 6)]),
    }
    return passed(name, verdict=Verdict.FAILED, **(defaults | fields))


def with_attachments(result):
    result.attachments = [
        Attachment("screenshot.png", "The screen", png()),
        Attachment("serial.log", "Serial log", b"> H\n< STATE 500 0 2 3\n"),
        Attachment("replay.trace", "Trace", b"> J P\n< OK\n"),
    ]
    return result


def rig_error(name="it needs a board", summary="the port is gone", **fields):
    return passed(name, verdict=Verdict.RIG_ERROR, summary=summary, **fields)


def skipped(name="it saves", summary="the build is lean", **fields):
    return passed(name, verdict=Verdict.SKIPPED, summary=summary, **fields)


def run_of(*results, stopped="", **about):
    return Run(About(**about), "2026-03-01T02:00:00+00:00", stopped=stopped, results=list(results))


def write_run(reports, *results, keep=30, health=None, series=(), **about):
    writer = RunWriter(reports, About(root=str(reports.parent), **about), keep)
    for result in results:
        writer.add(result)
    for plot in series:
        writer.add_series(plot)
    writer.finish(health)
    return writer
