import pytest

from rig.shelf.errors import NoBoardLeft
from rig.shelf.journal import Topic
from rig.verdict import BadInput, Needs, RigError, Skip
from tests.shelf.shelves import SERIAL_2, on_usb, virtual

SAVING = Needs(saves=1)


def choice(shelf, needs, only=None):
    return [entry.name for entry in shelf.suitable(needs, only)]


@pytest.fixture
def shelf(shelves):
    return shelves.write(
        on_usb("plain", labels=["rev0"]),
        on_usb("saver", SERIAL_2, flash_writes=True, camera="0", labels=["rev0", "sd"]),
        {"name": "pc", "sim": "chsim"},
    ).open()


@pytest.mark.parametrize(
    ("needs", "boards"),
    [
        (Needs(), ["plain", "saver", "pc"]),
        (SAVING, ["saver", "pc"]),
        (Needs(camera=True), ["saver"]),
        (Needs(hard_reset=True), ["plain", "saver"]),
        (Needs(labels=frozenset({"rev0", "sd"})), ["saver"]),
    ],
)
def test_needs_narrow_the_choice(shelf, needs, boards):
    assert choice(shelf, needs) == boards


def test_a_camera_and_a_reset_are_only_preferred(shelf):
    shelf.journal.record(Topic.QUARANTINED, shelf.entries[1], "gone")
    assert choice(shelf, Needs(saves=1, camera=True, hard_reset=True)) == ["pc"]


def test_a_missing_camera_is_a_rig_error_and_not_a_lesser_check(shelf):
    shelf.journal.record(Topic.CAMERA_MISSING, shelf.entries[1], "there is no camera at 0")
    with pytest.raises(RigError, match="the camera of saver is missing: there is no camera at 0"):
        choice(shelf, Needs(camera=True))


def test_saving_without_leave_is_a_skip_that_names_the_flag(shelf, shelves):
    with pytest.raises(Skip, match="pass --rig-allow-flash, or set `flash_writes: true`"):
        choice(shelf, SAVING, "plain")
    with pytest.raises(Skip, match="pass --allow-flash,"):
        choice(shelves.open(option_prefix="--"), SAVING, "plain")
    assert choice(shelves.open(allow_flash=True), SAVING, "plain") == ["plain"]


def test_a_label_that_no_board_has_fails_at_once(shelf):
    with pytest.raises(RigError, match="no board is labelled 'rev9'"):
        shelf.lease(Needs(labels=frozenset({"rev9"})))
    with pytest.raises(Skip, match="plain is not labelled 'sd'"):
        shelf.lease(Needs(labels=frozenset({"sd"})), only="plain")
    with pytest.raises(BadInput, match="did you mean 'plain'"):
        shelf.lease(only="plian")


def test_losing_the_boards_that_could_save_is_an_error_and_not_a_skip(shelf):
    shelf.journal.record(Topic.LEAN, shelf.entries[2])
    shelf.journal.record(Topic.QUARANTINED, shelf.entries[1], "gone", "plug it in")
    with pytest.raises(RigError, match=r"usable \(saver: gone\)\n  remedy: plug it in"):
        choice(shelf, SAVING)
    assert not shelf.exhausted


def test_a_quarantine_belongs_to_one_run_and_keeps_its_first_cause(shelves):
    shelves.write(on_usb())
    worker, other_worker = shelves.open(run_id="tonight"), shelves.open(run_id="tonight")
    worker.journal.record(Topic.QUARANTINED, worker.entries[0], "first")
    other_worker.journal.record(Topic.QUARANTINED, worker.entries[0], "second")
    with pytest.raises(NoBoardLeft, match=r"no usable board is left \(one: first\)"):
        other_worker.lease()
    assert other_worker.exhausted
    assert not shelves.open(run_id="tomorrow").exhausted


def test_strict_refuses_a_virtual_board(shelves):
    shelf = shelves.write(on_usb(), virtual("v")).open(strict=True)
    with pytest.raises(NoBoardLeft, match=r"--rig-strict refuses virtual boards.*: v"):
        shelf.lease()


def test_a_lean_board_is_passed_over_and_then_skipped_with_the_flag(shelves):
    shelf = shelves.write(virtual("small", lean=True), virtual("big")).open()
    with shelf.lease(Needs(full_build=True)) as board:
        assert board.name == "big"
    with pytest.raises(Skip, match=r"the build on small is lean.*-DCHYD_FULL"):
        shelf.lease(SAVING, only="small")
