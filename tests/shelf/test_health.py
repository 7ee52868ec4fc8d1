import json
import os

from rig.files.storage import rig_home
from rig.shelf.health import describe_health, merge_health
from rig.shelf.journal import Topic
from tests.shelf.shelves import SERIAL_2, on_usb


def test_the_summary_names_each_board_and_its_cause(shelves):
    shelf = shelves.write(on_usb("one"), on_usb("two", SERIAL_2)).open()
    one, two = shelf.entries
    assert describe_health(shelf.health()) == []
    shelf.journal.record(Topic.RECOVERED, one, "went mute", "a reset")
    shelf.journal.record(Topic.RECOVERED, two, "lost a reply", "resynchronising")
    shelf.journal.record(Topic.RECOVERED, two, "lost another", "resynchronising")
    shelf.journal.record(Topic.QUARANTINED, two, "gone", "plug it in")
    shelf.journal.record(Topic.CAMERA_MISSING, one, "there is no camera at 0")
    assert describe_health(json.loads(json.dumps(shelf.health()))) == [
        "quarantined two: gone",
        "  remedy: plug it in",
        "no camera for one: there is no camera at 0",
        "recovered one by a reset: went mute",
        "recovered two 2 times (2 by resynchronising), first from: lost a reply",
    ]


def test_the_overlapping_reports_of_workers_count_everything_once(shelves):
    shelf = shelves.write(on_usb(), flash_writes=True).open()
    reports = []
    with shelf.claim("one") as board:
        for cause in ("first", "second"):
            board.before_save()
            shelf.journal.record(Topic.RECOVERED, board.entry, cause, "a reset")
            reports.insert(0, shelf.health())
    assert merge_health(reports) == shelf.health()
    assert [row["cause"] for row in shelf.health()["recoveries"]] == ["first", "second"]


def test_half_a_line_from_a_killed_worker_hides_nothing(shelves):
    shelf = shelves.write(on_usb()).open(run_id="cut")
    (rig_home() / "runs").mkdir()
    (rig_home() / "runs" / "cut.jsonl").write_text('{"version": 1, "topic": "quar')
    assert not shelf.exhausted
    shelf.journal.record(Topic.QUARANTINED, shelf.entries[0], "gone")
    assert shelf.exhausted


def test_the_journals_of_old_runs_are_cleared_away(shelves):
    shelves.write(on_usb())
    for run_id in ("old", "recent", "new"):
        shelf = shelves.open(run_id=run_id)
        shelf.journal.record(Topic.FULL, shelf.entries[0])
        if run_id == "old":
            os.utime(rig_home() / "runs" / "old.jsonl", (0, 0))
    assert sorted(file.stem for file in rig_home().glob("runs/*.jsonl")) == ["new", "recent"]
