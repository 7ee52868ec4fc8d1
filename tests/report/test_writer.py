import errno
import json
from pathlib import Path
from xml.etree import ElementTree

import execnet
import numpy as np
import pytest

from rig.report import folders, writer
from rig.report.plain import from_plain, to_plain
from rig.report.records import About
from rig.report.results_file import load_run
from rig.report.writer import RunWriter, rebuild
from rig.verdict import Attachment, BadInput, Findings, Result, Retry, StepRecord, Verdict
from tests.report.samples import (
    JOKER_YAML,
    failed,
    passed,
    rig_error,
    skipped,
    with_attachments,
    write_run,
)


@pytest.fixture
def reports(tmp_path):
    (tmp_path / "joker.yaml").write_text(JOKER_YAML)
    return tmp_path / "reports"


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.*"))


def test_a_run_leaves_its_views_and_each_failures_attachments(reports):
    folder = write_run(reports, passed(), with_attachments(failed())).folder
    assert files_in(folder) == [
        ".rig-run",
        "a-second-yacht-is-a-joker/replay.trace",
        "a-second-yacht-is-a-joker/screenshot.png",
        "a-second-yacht-is-a-joker/serial.log",
        "index.html",
        "junit.xml",
        "results.json",
        "summary.md",
    ]
    assert f'href="{folder.name}/results.json"' in (reports / "latest.html").read_text("utf-8")


def test_results_json_is_versioned_and_reads_back(reports):
    written = write_run(reports, passed(), with_attachments(failed()), skipped(), seed=0)
    plain = json.loads((written.folder / "results.json").read_text())
    assert (plain["version"], plain["verdict"]) == (1, "failed")
    assert [result["verdict"] for result in plain["results"]] == ["passed", "failed", "skipped"]
    assert {"number": 6, "text": "      - score: fours"} in plain["results"][1]["excerpt"]
    assert load_run(written.folder) == written.run


def test_junit_tells_the_firmwares_fault_from_the_rigs(reports):
    retried = passed("a\x00<b>", findings=Findings(retries=[Retry("shelf-2", "mute")]))
    folder = write_run(reports, retried, failed(), rig_error(), skipped()).folder
    suite = ElementTree.parse(folder / "junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("4111")
    assert [case[0].tag for case in suite] == ["system-out", "failure", "error", "skipped"]
    assert suite[0].get("name") == r"a\x00<b>"
    assert suite[0][0].text == "board: shelf-1\nretry: shelf-2: mute"


def test_junit_is_not_green_when_the_run_was_cut_short(reports):
    run = RunWriter(reports, About())
    run.add(passed())
    run.finish(stopped="it was interrupted")
    error = ElementTree.parse(run.folder / "junit.xml").find(".//error")
    assert error.get("message") == "it was interrupted"


@pytest.mark.parametrize("name", ["../../outside", "/etc/x", "index.html", "con", "骰" * 300, "."])
def test_no_name_leaves_its_folder_or_takes_anothers(reports, name):
    twins = [
        failed(name, attachments=[Attachment(f"{name}.log", "", b"%d" % n)] * 2) for n in (1, 2)
    ]
    written = write_run(reports, *twins)
    paths = [written.folder / it.path for entry in written.run.results for it in entry.files]
    assert [path.read_bytes() for path in paths] == [b"1", b"1", b"2", b"2"]
    assert len(set(paths)) == 4
    assert {path.resolve().parent.parent for path in paths} == {written.folder.resolve()}


def test_only_trouble_keeps_its_steps_and_only_the_last_of_them(reports):
    steps = Findings(steps=[StepRecord("roll", line) for line in range(1000)])
    run = write_run(reports, passed(findings=steps), failed(findings=steps)).run
    assert run.results[0].findings.steps == []
    assert [step.line for step in run.results[1].findings.steps] == list(range(800, 1000))


def test_newly_failing_and_fixed_look_past_a_run_of_other_tests(reports):
    write_run(reports, passed("a"), failed("b"), failed("c"))
    write_run(reports, passed("other"), rig_error("a"))
    run = write_run(reports, failed("a"), passed("b"), failed("c"), failed("d")).run
    assert [entry.name for entry in run.results if entry.newly_failing] == ["a"]
    assert [entry.name for entry in run.results if entry.fixed] == ["b"]


def test_a_pass_on_a_virtual_board_does_not_fix_the_firmware(reports):
    write_run(reports, failed("a"))
    assert not write_run(reports, passed("a", virtual=True)).run.results[0].fixed
    assert not write_run(reports, passed("a"), kind="soak").run.results[0].fixed


def test_a_damaged_earlier_run_is_passed_over(reports):
    write_run(reports, passed("a"))
    (write_run(reports, failed("a")).folder / "results.json").write_text('{"version": 1}')
    assert write_run(reports, failed("a")).run.results[0].newly_failing


def test_pruning_takes_only_the_rigs_own_finished_unrenamed_folders(reports):
    lookalike = reports / "2001-01-01T000000Z"
    lookalike.mkdir(parents=True)
    (reports / "README.md").write_text("mine")
    kept = write_run(reports, passed()).folder.rename(reports / "the night it broke")
    still_running = RunWriter(reports, About())
    runs = [write_run(reports, passed(), keep=2).folder for _ in range(4)]
    left = {lookalike, kept, still_running.folder, *runs[2:]}
    assert set(reports.iterdir()) == left | {reports / "README.md", reports / "latest.html"}


def test_somebody_elses_latest_html_is_left_alone(reports):
    reports.mkdir()
    (reports / "latest.html").write_text("mine")
    write_run(reports, passed())
    assert (reports / "latest.html").read_text() == "mine"


def test_a_file_in_the_folders_place_is_refused(reports):
    reports.write_text("mine")
    with pytest.raises(BadInput, match="reports: reports go in a folder, and this is a file"):
        RunWriter(reports / "deeper", About())


def no_space(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_disk_that_fills_loses_files_but_not_the_verdict(reports, monkeypatch):
    write_run(reports, passed())
    run = RunWriter(reports, About())
    monkeypatch.setattr(writer, "write_atomically", no_space)
    monkeypatch.setattr(folders, "write_atomically", no_space)
    entry = run.add(with_attachments(failed()))
    assert run.finish().counts() == {Verdict.FAILED: 1}
    assert "picture and serial log" not in run.describe(entry)
    assert "report: could not write index.html: No space left on device" in run.closing_lines()
    assert not (reports / "latest.html").exists()
    assert load_run(run.folder).results[0].verdict is Verdict.FAILED


def test_a_disk_that_is_full_from_the_start_leaves_no_older_run_as_the_latest(reports, monkeypatch):
    write_run(reports, passed())
    monkeypatch.setattr(Path, "mkdir", no_space)
    run = write_run(reports, with_attachments(failed()))
    assert run.closing_lines() == [f"report: could not write {reports}: No space left on device"]
    assert not (reports / "latest.html").exists()


def test_a_result_crosses_to_the_controller_whatever_it_holds():
    result = Result("id", "bad \udcff", Verdict.FAILED, Path("a.yaml"), np.int64(3))
    result.attachments = [Attachment("a.png", "", bytearray(b"\x89"))]
    arrived = from_plain(Result, execnet.loads(execnet.dumps(to_plain(result))))
    assert (arrived.name, arrived.file, arrived.line) == (r"bad \udcff", "a.yaml", 3)
    assert (arrived.verdict, arrived.attachments[0].data) == (Verdict.FAILED, b"\x89")


def test_a_full_disk_loses_no_result_that_the_terminal_showed(reports, monkeypatch):
    resource = pytest.importorskip("resource")
    run = RunWriter(reports, About())
    run.plan(About(planned=51), [*(failed(f"test {n}").test_id for n in range(50)), "the last"])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with monkeypatch.context() as full:
        full.setattr(writer, "write_atomically", no_space)
        size = (run.folder / "journal.jsonl").stat().st_size
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            for number in range(50):
                run.add(failed(f"test {number}"))
            run.finish(stopped="its workers were lost")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert rebuild(run.folder) == run.run
    assert json.loads((run.folder / "results.json").read_bytes())["unrun"] == ["the last"]


def test_results_that_found_no_room_are_written_later_or_counted(reports, monkeypatch):
    run = RunWriter(reports, About())
    with monkeypatch.context() as full:
        full.setattr(Path, "open", no_space)
        run.add(failed("a"))
    run.add(passed("b"))
    with monkeypatch.context() as full:
        full.setattr(Path, "open", no_space)
        run.add(passed("c"))
        run.finish()
    assert "report: 1 result could not be kept" in run.closing_lines()
    assert [entry.name for entry in load_run(run.folder).results] == ["a", "b"]
