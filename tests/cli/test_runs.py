"""What the commands that write a report have in common."""

import re
import shlex
from pathlib import Path

import pytest

from rig.report.folders import run_folders
from tests.report.samples import passed, write_run

SHELF = "boards: [{name: lab, virtual: {fault: no-yacht-bonus}}]"
JOBS = {
    "soak": ["soak", "--cycles", "1"],
    "explore": ["explore", "--outings", "1"],
    "run": ["run", "wait.txt", "out"],
}


@pytest.fixture(autouse=True)
def script(tmp_path):
    (tmp_path / "wait.txt").write_text("wait 2\nsnap title\n")


def again(output):
    return shlex.split(re.search(r"again:  (.*)", output)[1])


@pytest.mark.parametrize("job", JOBS)
def test_from_a_subfolder_it_uses_the_projects_shelf_and_reports(rig, tmp_path, monkeypatch, job):
    Path("pytest.ini").write_text("[pytest]\nrig_keep_reports = 2\n")
    Path("shelf.yaml").write_text("boards: [{name: lab, virtual: true}]")
    for _ in range(3):
        write_run(tmp_path / "reports", passed())
    Path("below").mkdir()
    Path("wait.txt").rename("below/wait.txt")
    monkeypatch.chdir("below")
    assert "lab (virtual), from shelf.yaml" in rig(*JOBS[job]).out
    assert "lab (virtual)" in rig("report").out
    assert len(run_folders(tmp_path / "reports")) == 2
    assert not Path("reports").exists()


def test_a_soak_keeps_as_many_reports_as_the_project_says(rig, tmp_path):
    Path("pytest.ini").write_text("[pytest]\nrig_keep_reports = 100\n")
    for number in range(52):
        (tmp_path / f"reports/2020-01-01T0000{number:02}Z").mkdir(parents=True)
        (tmp_path / f"reports/2020-01-01T0000{number:02}Z/.rig-run").touch()
    assert rig(*JOBS["soak"]).status == 0
    assert len(run_folders(tmp_path / "reports")) == 53


def test_a_shelf_in_addopts_is_the_projects_shelf(rig):
    Path("pytest.ini").write_text("[pytest]\naddopts = --rig-shelf=lab.yaml\n")
    Path("lab.yaml").write_text(SHELF)
    assert "lab (virtual), from lab.yaml" in rig("boards").out


@pytest.mark.parametrize("job", JOBS)
def test_a_refused_run_is_the_latest(rig, tmp_path, job):
    write_run(tmp_path / "reports", passed())
    assert rig(*JOBS[job], "--shelf", "missing.yaml").status == 2
    latest = Path("reports/latest.html").read_text("utf-8")
    assert "<h1>Stopped early</h1>" in latest
    assert "missing.yaml" in latest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("run wait.txt out --board virtual:dead --fault no-yacht-bonus", 10),
        ("explore --episodes 9 --board virtual:unplug_after=300", 10),
        ("soak --cycles 9 --fault save-dropped --board virtual:retime=1.33", 1),
    ],
)
def test_the_printed_command_repeats_the_failure(rig, command, status):
    first = rig(*command.split())
    assert first.status == status
    assert {it for it in command.split() if it.startswith("--")} <= set(again(first.out))
    second = rig(*again(first.out)[1:])
    assert second.status == status
    endings = [re.sub(r"(?m)^report: .*", "", run.out).split("\n")[-3:] for run in (first, second)]
    assert endings[0] == endings[1]


@pytest.mark.slow
def test_explores_command_repeats_the_failure_in_pytest(rig, pytester, tmp_path_factory):
    (pytester.path / "pytest.ini").touch()
    (pytester.path / "shelf.yaml").write_text(SHELF)
    out = tmp_path_factory.mktemp("elsewhere") / "found it.yaml"
    (out.parent / "pytest.ini").touch()
    found = rig("explore", "--out", out)
    assert found.status == 1
    repeated = pytester.runpytest_subprocess(*again(found.out)[1:])
    assert repeated.ret == 1
    assert "100 for a second yacht" in repeated.stdout.str()


def test_explore_keeps_a_failure_whose_scenario_cannot_be_written(rig):
    done = rig("explore", "--fault", "no-yacht-bonus", "--out", "wait.txt/found.yaml")
    assert done.status == 1
    assert "cannot write" in done.out
    assert again(done.out)[:2] == ["rig", "explore"]
