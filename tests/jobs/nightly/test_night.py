import pytest

from rig.files.storage import rig_home
from rig.report.records import INTERRUPTED
from rig.report.results_file import load_run
from rig.report.writer import find_run
from rig.verdict import Verdict
from rig.virtual.process import VirtualProcess, VirtualSettings
from tests.jobs.nightly.desk import IMAGES, desk
from tests.shelf.shelves import needs_pty, until

__all__ = ["desk"]

SIMULATOR = {"name": "pc", "sim": "rig virtual --stdio"}
PUT_BACK = "put the release build back"


def verdicts(run, board):
    return {entry.name: entry.verdict for entry in run.results if entry.board == board}


def test_with_nothing_to_test_it_does_not_pass(rig):
    done = rig("nightly")
    assert (done.status, "no simulator and no board" in done.err) == (2, True)


@pytest.mark.slow
def test_a_night_runs_every_stage_and_leaves_the_release_build(desk):
    desk.shelve(SIMULATOR, desk.entry())
    run = desk.night()
    assert list(verdicts(run, "pc")) == [
        *("save 1", "save 2", "save 3", "test_greeting", "soak on pc")
    ]
    assert list(verdicts(run, "desk")) == [
        *("flash the debug build", "save 1", "save 2", "test_greeting", "soak on desk", PUT_BACK)
    ]
    assert desk.board.image() == IMAGES["release"]
    assert desk.board.counts()["flash_writes"] == 9
    assert [turn.tonight for turn in run.turns] == [True, True, False]
    page = (desk.folder / "reports" / "latest.html").read_text(encoding="utf-8")
    assert "has never met it" in page


@pytest.mark.slow
@needs_pty
def test_the_next_night_carries_on_and_a_failure_still_leaves_the_release_build(desk):
    desk.night()
    (desk.folder / "wrong").touch()
    run = desk.night(status=1)
    assert verdicts(run, "desk").keys() >= {"save 3", "save 1"}
    assert verdicts(run, "desk")["test_greeting"] is Verdict.FAILED
    assert [entry.soak.cycles for entry in run.results if entry.soak] == [6]
    assert desk.board.image() == IMAGES["release"]
    assert desk.board.counts()["flash_writes"] == 18


@pytest.mark.slow
def test_a_build_that_fails_changes_no_board(desk):
    (desk.folder / "broken").touch()
    (result,) = desk.night(status=1).results
    assert "Save.cpp:1:1" in result.summary
    assert desk.board.image() == b""


@pytest.mark.slow
def test_a_board_that_may_not_save_runs_the_rest_and_the_report_says_so(desk):
    desk.shelve(desk.entry(flash_writes=False))
    run = desk.night()
    assert list(verdicts(run, "desk")) == ["flash the debug build", "test_greeting", PUT_BACK]
    assert "3 saving tests can never have a turn on desk" in " ".join(run.about.notices)
    assert desk.board.counts()["flash_writes"] == 0


@pytest.mark.slow
def test_an_image_that_names_no_revision_is_not_put_on_revision_1(desk):
    with VirtualProcess(VirtualSettings(revision=1, socket=True)) as board:
        desk.shelve(desk.entry(port=board.port()))
        (result,) = desk.night(status=10).results
        assert (result.summary, board.image()) == ("release.bin is taken to be for revision 0", b"")


def is_held(desk):
    return (desk.folder / "held").exists()


def is_uploading(kind):
    return lambda desk: desk.board.image()[:20] == IMAGES[kind][:20]


STAGES = {
    "tests on pc": is_held,
    "release": is_held,
    "debug": is_held,
    "flashing": is_uploading("debug"),
    "tests on desk": is_held,
    "soak": lambda desk: any(rig_home().glob("nightly/*/soak.jsonl")),
    "putting back": is_uploading("release"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("number", "stage"), list(enumerate(STAGES)))
def test_a_cancelled_night_leaves_the_release_build_and_says_it_was_cut_short(desk, number, stage):
    desk.shelve(*[SIMULATOR] * (stage == "tests on pc"), desk.entry())
    (desk.folder / "scenarios" / "saves.yaml").unlink()
    (desk.folder / "hold").write_text(stage)
    night = desk.start("--saves", "400" if stage == "soak" else "0")
    until(lambda: STAGES[stage](desk), 300)
    for _ in range(3):  # As somebody who is impatient would.
        desk.cancel(night, whole_group=number % 2 == 0)
    run = desk.finish(night, 130)

    was_flashed = number >= list(STAGES).index("flashing")
    assert desk.board.image() == (IMAGES["release"] if was_flashed else b"")
    assert verdicts(run, "desk").get(PUT_BACK) is (Verdict.PASSED if was_flashed else None)
    assert (run.stopped, run.verdict) == (INTERRUPTED, Verdict.RIG_ERROR)
    assert not any(entry.in_trouble for entry in run.results)
    assert not any("release build" in notice for notice in run.about.notices)


@pytest.mark.slow
def test_a_killed_night_says_so_and_is_made_good_by_restore(desk, rig):
    (desk.folder / "scenarios" / "saves.yaml").unlink()
    (desk.folder / "hold").write_text("tests on desk")
    night = desk.start()
    until(lambda: is_held(desk), 300)
    assert "another `rig nightly`" in rig("nightly", "--restore").err
    night.kill()
    night.wait()
    run = load_run(find_run(desk.folder / "reports"))
    assert "desk does not have its release build back" in " ".join(run.about.notices)

    (desk.folder / "release.bin").unlink()  # CI may have wiped the checkout.
    assert rig("nightly", "--restore").status == 0
    assert desk.board.image() == IMAGES["release"]
    assert "no board is waiting" in rig("nightly", "--restore").out
