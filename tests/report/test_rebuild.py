import json

import pytest
from typer.testing import CliRunner

from rig.cli import build_app
from rig.report.records import About, Series
from rig.report.writer import RunWriter, find_run, rebuild
from rig.verdict import BadInput
from tests.report.samples import failed, passed, with_attachments, write_run


@pytest.fixture
def folder(tmp_path):
    return write_run(tmp_path / "reports", passed(), with_attachments(failed())).folder


def test_rig_report_makes_the_same_files_again(folder, monkeypatch):
    views = {path: path.read_bytes() for path in (folder / "index.html", folder / "junit.xml")}
    for path in views:
        path.unlink()
    monkeypatch.chdir(folder.parent.parent)
    outcome = CliRunner().invoke(build_app(), ["report"])
    assert outcome.exit_code == 0
    assert "Failed: 1 failed, 1 passed" in outcome.output
    assert {path: path.read_bytes() for path in views} == views


def test_a_run_is_found_by_its_folder_its_file_or_as_the_latest(folder):
    newer = write_run(folder.parent, passed()).folder
    assert find_run(folder) == find_run(folder / "results.json") == folder
    assert find_run(folder.parent) == newer


def test_a_killed_run_is_rebuilt_from_its_journal_even_if_a_line_is_cut(folder):
    killed = RunWriter(folder.parent, About(planned=9))
    killed.add(failed("it works"))
    with (killed.folder / "journal.jsonl").open("ab") as journal:
        journal.write(b'\n{"results":{"test_id":"cut sh')
    killed.add_series(Series("Saves", "cycle", "ms", {"shelf-1": [(1, 2)]}))
    assert "has not finished" in (killed.folder / "index.html").read_text()
    run = rebuild(find_run(folder.parent))
    assert (run.stopped, run.not_run) == ("it was killed, or is still under way", 8)
    assert run.results[0].newly_failing
    assert run.series[0].lines == {"shelf-1": [(1, 2)]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "is version 2, and this rig reads version 1; upgrade"),
        ({"version": None}, "it has no version"),
        ({"results": [{"name": "x", "verdict": "passed"}]}, "damaged: results.0.test_id Field"),
        ({"health": []}, "damaged: health has the wrong shape"),
    ],
)
def test_results_of_another_shape_are_refused_and_the_page_is_kept(folder, change, message):
    page = (folder / "index.html").read_bytes()
    path = folder / "results.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(BadInput, match=f"results.json: .*{message}"):
        rebuild(folder)
    assert (folder / "index.html").read_bytes() == page


@pytest.mark.parametrize(
    "data", [b"", b'{"version": 1,\n"res', b"\xff\xfe\xfd", b"[" * 9999], ids=len
)
def test_results_that_are_not_json_are_refused(folder, data):
    (folder / "results.json").write_bytes(data)
    with pytest.raises(BadInput, match=r"results.json(:\d)?: it is not (whole )?JSON"):
        rebuild(folder)


def test_a_folder_with_no_run_is_refused(tmp_path):
    with pytest.raises(BadInput, match="no run has left its results here"):
        find_run(tmp_path)
    with pytest.raises(BadInput, match="there is no such folder"):
        find_run(tmp_path / "reports")


def test_results_cannot_put_another_file_into_the_page(folder, tmp_path):
    (tmp_path / "private.log").write_text("my diary")
    path = folder / "results.json"
    path.write_text(path.read_text().replace("a-second-yacht-is-a-joker/serial", "../../private"))
    rebuild(folder)
    assert "my diary" not in (folder / "index.html").read_text(encoding="utf-8")
