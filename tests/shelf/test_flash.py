import random

import pytest

from rig.protocol.bootloader import BootloaderInfo
from rig.shelf.flash import flash_shelf
from rig.shelf.image import load_image
from rig.shelf.journal import Topic
from rig.virtual.board import RELEASE_MARK
from tests.shelf.shelves import BRIEF, SERIAL_1, SERIAL_2, needs_pty, on_usb

GAME = random.Random(1).randbytes(3001)


@pytest.fixture
def image(tmp_path):
    (tmp_path / "game.bin").write_bytes(GAME)
    return load_image(tmp_path / "game.bin")


@pytest.mark.parametrize(
    "state",
    [
        {},
        pytest.param({"release": True}, marks=needs_pty),
        {"no_game": True},
        {"greeting": "CHBJ 0.2"},
    ],
    ids=str,
)
def test_a_board_in_any_state_is_flashed_and_then_answers(shelves, bus, image, state):
    board, stranger = bus.attach(bootloader_version=3, **state), bus.attach(SERIAL_2)
    sent = []
    shelf = shelves.write(on_usb(), **BRIEF).open()
    (outcome,) = flash_shelf(shelf, image, lambda _, count: sent.append(count))
    assert str(outcome) == "one: flashed, and answers CHYD 0.1"
    assert board.image() == GAME + b"\xff" * 3
    assert sent == [*range(256, 3004, 256), 3004]
    assert (stranger.image(), stranger.counts()["boots"]) == (b"", 1)


def test_an_upload_that_loses_its_cable_starts_again(shelves, bus, image):
    board, pulls = bus.attach(), [1024]

    def pull_the_cable(_name, sent):
        if sent in pulls:
            pulls.clear()
            board.unplug()
            board.plug()

    (outcome,) = flash_shelf(shelves.write(on_usb()).open(), image, pull_the_cable)
    assert outcome.problem is None
    assert "started again" in outcome.notes[0]
    assert board.image().startswith(GAME)


def test_a_board_of_another_revision_keeps_its_game_and_the_rest_go_on(shelves, bus, image):
    other, right = bus.attach(revision=1), bus.attach(SERIAL_2)
    shelf = shelves.write(on_usb(), on_usb("two", SERIAL_2)).open()
    refused, flashed = flash_shelf(shelf, image)
    assert "the board is revision 1 and the image is for revision 0" in str(refused)
    assert (other.image(), other.counts()["boots"]) == (b"", 2)
    assert flashed.problem is None
    assert right.image().startswith(GAME)
    assert [event.board for event in shelf.journal.events(Topic.QUARANTINED)] == ["one"]


@needs_pty
def test_another_chip_behind_the_port_is_not_written(shelves, bus, image, tmp_path):
    board = bus.attach(SERIAL_2, symlink=tmp_path / "port")
    bus.boards.remove(board)  # Like a board behind ser2net, it is not on this machine's USB.
    with board:
        shelf = shelves.write({"name": "far", "port": str(tmp_path / "port"), "serial": SERIAL_1})
        (outcome,) = flash_shelf(shelf.open(), image)
        assert f"that of chip {SERIAL_2}, not {SERIAL_1}" in str(outcome)
        assert board.image() == b""


def test_a_release_build_is_started_and_not_waited_for(rig, shelves, bus, tmp_path):
    board = bus.attach()
    shelves.write(on_usb())
    (tmp_path / "release.bin").write_bytes(GAME + RELEASE_MARK)
    done = rig("flash", "release.bin", "--release")
    assert (done.status, "one: flashed, and started" in done.out) == (0, True)
    assert (board.image().startswith(GAME), board.counts()["boots"]) == (True, 2)


def test_a_game_that_never_answers_is_no_success(shelves, bus, image):
    bus.attach(mute=True)
    (outcome,) = flash_shelf(shelves.write(on_usb(), **BRIEF).open(), image)
    assert "the image was written, but the game does not answer" in str(outcome.problem)


def test_a_board_of_an_unknown_revision_is_not_written(shelves, bus, image, monkeypatch):
    board, decode = bus.attach(), BootloaderInfo.decode
    monkeypatch.setattr(BootloaderInfo, "decode", lambda payload: decode(payload + b"CGR2"))
    (outcome,) = flash_shelf(shelves.write(on_usb()).open(), image)
    assert "does not know the board 'CGR2'" in str(outcome)
    assert board.image() == b""


def test_a_revision_1_build_does_not_go_onto_a_revision_0_board(rig, tmp_path):
    (tmp_path / "build/rev1/debug").mkdir(parents=True)
    (tmp_path / "build/rev1/debug/CHYacht.ino.bin").write_bytes(GAME)
    done = rig("flash", "build/rev1/debug/CHYacht.ino.bin", "--board", "virtual")
    assert done.status == 10
    assert "the board is revision 0 and the image is for revision 1" in done.out


def test_the_command_exits_by_its_worst_board(rig, image):
    assert rig("flash", "game.bin", "--board", "virtual:revision=1", "--revision", 1).status == 0
    done = rig("flash", "game.bin", "--board", "virtual", "--board", "virtual:revision=1")
    assert done.status == 10
    assert "virtual-1: flashed" in done.out
