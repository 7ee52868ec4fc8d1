import pytest

from rig.report.records import About, SoakFigures
from rig.report.text import summary_lines
from rig.report.writer import RunWriter
from rig.verdict import Findings, SkippedCheck, Verdict
from tests.report.samples import failed, passed, write_run

NO_CAMERA = Findings(not_checked=[SkippedCheck("the panel", "there is no camera")])


def page_of(writer):
    return (writer.folder / "index.html").read_text(encoding="utf-8")


def looked_wrong(**fields):
    return failed("a", summary="the picture is wrong", mismatches=[], **fields)


def soak(cycles, first_cycle=1, hard_every=25):
    return SoakFigures(first_cycle, hard_every, cycles, 0, 0, 0, 0.0)


def test_every_kept_run_is_consulted_and_the_page_names_the_one_compared(tmp_path):
    first = write_run(tmp_path, passed("a"))
    for _ in range(11):
        write_run(tmp_path, passed("b"))
    page = page_of(write_run(tmp_path, failed("a"), passed("b")))
    assert "1 newly failing, 0 fixed" in page
    assert f"passed in run {first.folder.name}" in page


def test_a_failure_with_no_past_is_not_called_an_old_one(tmp_path):
    write_run(tmp_path, passed("a"))
    page = page_of(write_run(tmp_path, passed("a"), failed("b")))
    assert "nothing newly failing" not in page
    assert "of 1 compared; 1 failed with no earlier result to compare" in page
    assert "nothing newly failing" in page_of(write_run(tmp_path, passed("a"), failed("b")))


def test_the_terminal_says_how_much_was_compared(tmp_path):
    write_run(tmp_path, failed("a"))
    run = write_run(tmp_path, passed("a"), failed("b"), passed("c")).run
    assert (
        "since the last run: 0 newly failing, 1 fixed of 1 compared; "
        "1 failed and 1 passed with no earlier result to compare"
    ) in summary_lines(run)


def test_a_killed_runs_results_count(tmp_path):
    write_run(tmp_path, passed("a"))
    RunWriter(tmp_path, About()).add(failed("a"))
    assert write_run(tmp_path, passed("a")).run.results[0].fixed


@pytest.mark.parametrize(
    ("earlier", "now", "before"),
    [
        ([failed("a", soak=soak(40))], passed("a", soak=soak(41)), Verdict.FAILED),
        ([failed("a", soak=soak(40))], passed("a", soak=soak(40)), None),
        ([failed("a", soak=soak(40))], passed("a", soak=soak(99, hard_every=0)), None),
        ([failed("a", soak=soak(40))], passed("a", soak=soak(99, first_cycle=50)), None),
        ([failed("a")], passed("a", soak=soak(99)), None),  # The first release kept no figures.
        ([passed("a", soak=soak(30))], failed("a", soak=soak(29)), Verdict.PASSED),
        ([passed("a", soak=soak(30))], failed("a", soak=soak(30)), None),
        (
            [failed("a", soak=soak(40)), passed("a", soak=soak(5))],
            failed("a", soak=soak(40)),
            Verdict.FAILED,
        ),
        ([failed("a")], passed("a", seed=2), None),
        ([failed("a")], passed("a", simulated=True), None),
        ([failed("a")], passed("a", findings=NO_CAMERA), Verdict.FAILED),
        ([passed("a"), looked_wrong()], passed("a", findings=NO_CAMERA), None),
        ([looked_wrong(findings=NO_CAMERA)], passed("a", findings=NO_CAMERA), Verdict.FAILED),
        ([looked_wrong()], passed("a", findings=Findings(goldens_written=["tray.png"])), None),
    ],
)
def test_only_like_is_compared_with_like(tmp_path, earlier, now, before):
    for result in earlier:
        write_run(tmp_path, result)
    assert write_run(tmp_path, now).run.results[0].before is before


def test_one_exploration_does_not_fix_another(tmp_path):
    write_run(tmp_path, failed("a"), kind="explore")
    assert not write_run(tmp_path, passed("a"), kind="explore").run.results[0].fixed
