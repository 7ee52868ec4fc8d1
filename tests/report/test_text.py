import shlex
import subprocess
import sys

import pytest

from rig.report.causes import find_causes
from rig.report.commands import shell_line
from rig.report.records import exit_status
from rig.report.text import format_failure, markdown, summary_lines
from rig.verdict import Findings, Mismatch, Retry, SkippedCheck
from tests.report.samples import failed, passed, rig_error, run_of, skipped

AWKWARD = ["a b", "it's", 'say "hi"', "$HOME `id`", "wow!", "a\\b", "a&b;c|d", "*", "é 骰", "~", ""]


def test_a_failure_reads_as_place_values_attachments_and_command():
    result = failed()
    result.mismatches.append(Mismatch("purse", "505", "500"))
    assert format_failure(result, "reports/x/joker/").splitlines() == [
        "joker.yaml:6: score: fours   (board shelf-1, CHYD 0.1, seed 1)",
        "  total   expected 170, board says 70   (50 + 20 + 100)",
        "  purse   expected 505, board says 500",
        "  picture and serial log: reports/x/joker/",
        '  again:  pytest "joker.yaml::a second yacht is a joker"',
    ]


def test_a_rig_error_says_that_it_is_one_and_what_was_tried():
    result = rig_error(findings=Findings(retries=[Retry("shelf-2", "it went mute")]))
    assert format_failure(result).splitlines()[1:] == [
        "  rig error: the port is gone",
        "  tried before on shelf-2: it went mute",
    ]


def test_a_board_cannot_steer_the_terminal():
    result = rig_error(summary="it said \x1b[2J\x00")
    assert r"it said \x1b[2J\x00" in format_failure(result)
    assert "\x1b" not in "".join(summary_lines(run_of(result)))


def test_failures_that_are_off_by_the_same_amount_are_one_cause():
    jokers = [failed(f"joker {n}", expected=170 + n, actual=70 + n) for n in range(5)]
    bonus = failed("upper bonus", expected=98, actual=63)
    causes = find_causes([bonus, rig_error(), *jokers, passed()])
    assert [(cause.title, len(cause.entries)) for cause in causes] == [
        ("total is 100 too low (50 + 20 + 100)", 5),
        ("total is 35 too low (50 + 20 + 100)", 1),
        ("the port is gone", 1),
    ]


def test_a_purse_that_is_off_by_an_ante_is_one_cause_at_every_ante():
    results = [failed(f"ante {ante}", field="purse", actual=170 - ante) for ante in (5, 25, 100)]
    (cause,) = find_causes(results)
    assert cause.title == "purse is 5 to 100 too low (in one test, 50 + 20 + 100)"


def purse(actual, why="", step="score: fours", **fields):
    return failed(step=step, mismatches=[Mismatch("purse", "505", str(actual), why)], **fields)


def bare(summary, **fields):
    return failed(summary=summary, mismatches=[], **fields)


def wrong_face(thrown, shown):
    return failed(
        summary=f"the firmware painted a wrong face: a {thrown} shows as a {shown}",
        mismatches=[Mismatch("thrown", str(thrown), str(shown), source="screenshot shows")],
    )


@pytest.mark.parametrize(
    "results",
    [
        [purse(500, "it pays 5, for a yacht"), purse(500, "it pays 5, for the upper bonus")],
        [purse(500, "it pays 5, for a yacht"), purse(510, "it pays 5, for a yacht")],
        [purse(500), purse(500, step="new_game: {mode: party2}"), purse(404)],
        [purse(500), purse(500, summary="the purse did not survive the save")],
        [failed(actual=actual) for actual in (70, 135, 169, 171, 200)],
        [failed(field="held", actual="[1]", step=step) for step in ("hold: [5]", "continue")],
        [bare("assert 500 == 4321", line=3), bare("assert 2 == 3", line=9)],
        [bare("assert False", file=file) for file in ("test_a.py", "test_b.py")],
        [bare("wrong", notes=["assert 1 == 2"], line=line) for line in (3, 9)],
        [bare(f"the firmware crashed: pc {pc}") for pc in ("0x1a2c", "0x3f00")],
        [bare(f'the picture differs from the golden "seat {seat}"') for seat in (1, 2)],
        [rig_error(summary=f"the test itself broke: KeyError: '{key}'") for key in "ab"],
    ],
)
def test_different_faults_are_different_causes(results):
    assert len(find_causes(results)) == len(results)


@pytest.mark.parametrize(
    ("results", "title"),
    [
        (
            [bare(f"assert {n} == 3", file="test_a.py") for n in (1, 2)],
            "assert 1 == 3 (at test_a.py:6), and the like",
        ),
        (
            [bare(f"{board}, as it started: it crashed", board=board) for board in ("left", "up")],
            "left, as it started: it crashed, and the like",
        ),
        (
            [wrong_face(6, 1), wrong_face(2, 5)],
            "the firmware painted a wrong face: a 6 shows as a 1 "
            "(thrown: expected 6, screenshot shows 1), and the like",
        ),
        ([purse(500, step="new_game: {mode: party2}")], "purse is 5 too low at new_game"),
        (
            [purse(21863, summary="the save was lost")],
            "the save was lost (purse: expected 505, board says 21863)",
        ),
    ],
)
def test_one_fault_is_one_cause_headed_by_what_happened(results, title):
    assert [cause.title for cause in find_causes(results)] == [title]


def test_a_large_cause_is_never_among_those_left_out():
    few = [failed(f"off by {n}", actual=170 + n) for n in range(1, 13)]
    run = run_of(*few, *(rig_error(str(n)) for n in range(90)), rig_error(summary="no camera"))
    assert [len(cause.entries) for cause in find_causes(run.results)[:3]] == [1, 90, 1]
    for text in ("\n".join(summary_lines(run)), markdown(run)):
        assert "90 rig errors with one cause: the port is gone" in text
        assert "and 4 more causes of 3 failures and 1 rig error, in the report" in text


def test_the_commonest_reason_to_skip_comes_first():
    rare = [skipped(summary=f"reason {n}") for n in range(12)]
    assert summary_lines(run_of(*rare, skipped(), skipped()))[0] == "2 skipped: the build is lean"


def test_rig_errors_that_differ_only_in_numbers_are_one_cause():
    results = [rig_error(str(n), f"shelf-{n} was silent for {n}.5 s") for n in range(4)]
    assert len(find_causes(results)) == 1


def test_the_summary_gives_one_cause_once():
    run = run_of(*(failed(f"joker {n}") for n in range(40)), passed())
    assert summary_lines(run) == [
        "40 failures with one cause: total is 100 too low (50 + 20 + 100)",
        "    joker.yaml:6: joker 0",
        "    joker.yaml:6: joker 1",
        "    joker.yaml:6: joker 2",
        "    and 37 more",
        "Failed: 40 failed, 1 passed",
    ]


def test_the_summary_lists_what_was_not_checked_seen_and_written():
    not_checked = [SkippedCheck("the save pages", "the bootloader has no READ")]
    run = run_of(
        passed(
            "a",
            virtual=True,
            findings=Findings(not_checked=not_checked, tumbles=["x", "y"], saves=2),
        ),
        passed("b", virtual=True, findings=Findings(not_checked=not_checked, tumbles=["y"])),
        passed("c", virtual=True, findings=Findings(goldens_written=["virtual/tray.png (new)"])),
        skipped(board=""),
    )
    assert summary_lines(run) == [
        "1 skipped: the build is lean",
        "not checked, in 2 tests: the save pages (the bootloader has no READ)",
        "dice cam: 2 distinct tumbles in 3 throws seen",
        "1 golden changed:",
        "    virtual/tray.png (new)",
        "flash: 2 saves in this run",
        "No firmware was tested: this run used only virtual boards.",
        "Passed: 1 skipped, 3 passed",
    ]


def test_a_run_that_was_cut_short_or_judged_nothing_has_not_passed():
    cut_short = run_of(passed(), stopped="it was interrupted", planned=9)
    assert summary_lines(cut_short)[-1] == "Stopped early: 1 passed, 8 not run (it was interrupted)"
    assert summary_lines(run_of(skipped()))[-1] == "Nothing was tested: 1 skipped"


@pytest.mark.parametrize(
    ("results", "status"),
    [
        ([passed()], 0),
        ([passed(), skipped()], 0),
        ([passed(), rig_error()], 10),
        ([failed(), rig_error()], 1),
        ([skipped()], 10),
        ([], 10),
    ],
)
def test_exit_status(results, status):
    assert exit_status(run_of(*results)) == status


def test_a_run_with_a_test_not_run_has_not_passed():
    run = run_of(passed())
    run.unrun = ["a.yaml::b"]
    assert exit_status(run) == 10
    assert summary_lines(run)[:2] == ["1 not run:", "    a.yaml::b"]


def test_names_stay_inside_the_job_summarys_code_blocks():
    text = markdown(run_of(failed("``` <img src=x>")))
    assert text.startswith("## ❌ Failed: 1 failed (pytest)\n")
    assert "<img" not in "".join(text.split("````")[::2])


def test_an_ordinary_name_gets_double_quotes():
    line = shell_line(["pytest", "joker.yaml::it's a joker", "--rig-board", "usb:CG1"])
    assert line == 'pytest "joker.yaml::it\'s a joker" --rig-board usb:CG1'


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_a_shell_gives_back_every_argument_unchanged():
    line = shell_line(AWKWARD)
    assert shlex.split(line) == AWKWARD
    printed = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {line}"], encoding="utf-8")
    assert printed.splitlines() == AWKWARD


def test_quoting_for_windows():
    line = shell_line(["a&b", 'say "hi"', "C:\\my dir\\"], windows=True)
    assert line == '"a&b" "say \\"hi\\"" "C:\\my dir\\\\"'
