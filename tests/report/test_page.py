import re

from rig.report.charts import lay_out
from rig.report.page import PageAttachments, arrange
from rig.report.records import Series
from rig.verdict import Attachment, Findings, StepRecord
from tests.report.samples import failed, passed, png, rig_error, with_attachments, write_run


def page_of(writer):
    return (writer.folder / "index.html").read_text(encoding="utf-8")


def test_the_page_loads_nothing_from_elsewhere(tmp_path):
    page = page_of(write_run(tmp_path, with_attachments(failed())))
    assert re.findall(r'\bsrc="(.{14})', page) == ["data:image/png"]
    assert not re.search(r"https?://|url\(|@import", page)


def test_5000_passes_take_under_10_mb(tmp_path):
    findings = Findings(steps=[StepRecord("roll: [1, 2, 3, 4, 5]", 9)] * 40, tumbles=["0a1b2c3d"])
    results = [
        passed(f"the joker fills a full house [{n}]", board=f"shelf-{n % 8}", findings=findings)
        for n in range(5000)
    ]
    written = write_run(tmp_path, *results)
    assert "5,000 passed" in page_of(written)
    assert sum(path.stat().st_size for path in written.folder.iterdir()) < 10_000_000


def test_a_rare_cause_is_shown_in_full_beside_a_flood_of_another(tmp_path):
    flood = [failed(f"joker {n}") for n in range(400)]
    page = page_of(write_run(tmp_path, *flood, with_attachments(failed("rare", field="purse"))))
    assert (page.count('class="failure"'), page.count('class="brief"')) == (150, 251)
    assert "STATE 500 0 2 3" in page


def test_pictures_are_linked_once_the_page_is_heavy(tmp_path):
    written = write_run(tmp_path, with_attachments(failed("a")), with_attachments(failed("b")))
    attachments = PageAttachments(written.folder, room_bytes=len(png()))
    urls = [attachments.of(entry)[0].url[:18] for entry in written.run.results]
    assert urls == ["data:image/png;bas", "./b/screenshot.png"]


def test_a_long_log_shows_its_end(tmp_path):
    log = Attachment("serial.log", "Serial log", b"".join(b"line %d\n" % n for n in range(1000)))
    written = write_run(tmp_path, failed(attachments=[log]))
    (attachment,) = PageAttachments(written.folder).of(written.run.results[0])
    assert attachment.cut
    assert attachment.text.splitlines() == [f"line {n}" for n in range(700, 1000)]


def test_a_scenario_on_two_boards_is_one_row_and_files_in_trouble_come_first():
    entries = [
        passed("x", file="a.yaml"),
        passed("y", file="b.yaml", board="one"),
        failed("y", file="b.yaml", board="two"),
    ]
    rows = [(it.file, row.name, list(row.cells)) for it in arrange(entries) for row in it.rows]
    assert rows == [("b.yaml", "y", ["one", "two"]), ("a.yaml", "x", ["shelf-1"])]


def test_a_plot_of_many_points_keeps_its_one_spike():
    points = [(cycle, 90 if cycle == 7777 else 10) for cycle in range(1, 10_001)]
    chart = lay_out(Series("Cycle time", "cycle", "ms", {"shelf-1": points}))
    assert len(chart.lines[0].points) < 700
    assert (77.77, 10.0) in chart.lines[0].points
    assert [tick.label for tick in chart.y_ticks] == ["0", "20", "40", "60", "80", "100"]


def test_plots_of_one_point_or_none():
    assert lay_out(Series("", "", "", {"a": [], "b": [(1, float("nan"))]})) is None
    assert lay_out(Series("", "", "", {"a": [(0, 0)]})).lines[0].points == [(0, 100)]


def test_a_flood_of_results_with_no_mismatch_is_listed_by_its_summary(tmp_path):
    page = page_of(write_run(tmp_path, *(rig_error(f"test {n}") for n in range(160))))
    assert len(re.findall(r'class="brief".*<br>the port is gone', page)) == 10
