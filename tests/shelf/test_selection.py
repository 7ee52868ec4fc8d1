import pytest

from rig.shelf.config import Budget
from rig.shelf.errors import NoBoardLeft
from rig.verdict import BadInput
from tests.shelf.shelves import SERIAL_1, SERIAL_2, listed, needs_pty, on_usb, virtual


def names(shelf):
    return [entry.name for entry in shelf.entries]


def test_with_nothing_configured_each_worker_has_a_virtual_board(shelves):
    shelf = shelves.open()
    assert shelf.source == "one virtual board per worker, since there is no shelf.yaml"
    assert shelf.workers is None
    assert shelf.notices() == ["virtual boards only: no firmware was tested"]


def test_a_virtual_run_points_out_an_unused_board(shelves, bus):
    bus.others = [listed("/dev/ttyACM0")]
    assert "a CHGame is attached but unused: pass --rig-board usb" in shelves.open().notices()


def test_the_command_line_beats_a_named_file_which_beats_the_default(shelves, tmp_path):
    other = tmp_path / "other.yaml"
    shelves.write(virtual("named")).file.rename(other)
    shelves.write(on_usb("one"), virtual("two"))
    assert shelves.open().source == "one, two (virtual), from shelf.yaml"
    assert shelves.open().workers == 2
    assert names(shelves.open(shelf_file=str(other))) == ["named"]
    assert shelves.open("virtual", shelf_file=str(other)).source == "virtual, from --rig-board"


def test_a_broken_shelf_is_never_replaced_by_a_virtual_board(shelves):
    shelves.file.write_text("bords: []\n")
    with pytest.raises(BadInput, match=r"shelf\.yaml:1: unknown key 'bords'"):
        shelves.open()
    assert names(shelves.open("virtual")) == ["virtual"]


def test_usb_means_every_attached_board_once(shelves, bus):
    bus.others = [listed("/dev/ttyACM0"), listed("/dev/ttyACM1", SERIAL_2)]
    shelf = shelves.open("usb", f"USB:{SERIAL_1.lower()}", "/dev/ttyACM1")
    assert names(shelf) == [SERIAL_1, SERIAL_2]
    assert shelf.entries[0].again_options == ("--rig-board", f"usb:{SERIAL_1}")
    assert not shelf.entries[0].flash_writes
    assert shelf.entries[0].budget == Budget(per_run=500, lifetime=10_000)


def test_usb_with_nothing_attached_is_a_rig_error(shelves):
    with pytest.raises(NoBoardLeft, match="no CHGame is attached"):
        shelves.open("usb")


@pytest.mark.parametrize("spec", ["one", "usb", f"usb:{SERIAL_1}", "/dev/ttyACM0"])
def test_a_shelved_board_keeps_its_settings_however_it_is_named(shelves, bus, spec):
    bus.others = [listed("/dev/ttyACM0")]
    shelves.write(on_usb(camera="2", wear={"per_run": 7}), virtual("two"), wear={"lifetime": 90})
    (entry,) = shelves.open(spec).entries
    assert (entry.name, entry.camera, entry.budget) == ("one", "2", Budget(7, 90))


def test_one_board_under_two_names_is_refused(shelves, bus):
    bus.others = [listed("/dev/ttyACM0")]
    shelves.write(on_usb("one"), {"name": "two", "port": "/dev/ttyACM0"})
    with pytest.raises(BadInput, match="'one' and 'two' are the same board"):
        shelves.open()


@needs_pty
def test_an_absent_board_is_noted(shelves, tmp_path):
    shelves.write(on_usb("one"), {"name": "two", "port": str(tmp_path / "tty")})
    assert shelves.open().notices() == [
        "one was not on USB when the run began",
        f"two: there was no {tmp_path / 'tty'} when the run began",
    ]


def test_several_virtual_specs_make_a_shelf(shelves):
    shelf = shelves.open("virtual", "virtual:lean,fault=wrong-face,fault=b-throws", "sim:chsim")
    assert names(shelf) == ["virtual-1", "virtual-2", "sim"]
    assert shelf.workers == 3
    assert shelf.entries[1].settings == {"lean": "true", "fault": "wrong-face b-throws"}


@pytest.mark.parametrize(
    ("command", "is_virtual"),
    [("rig virtual --stdio", True), ("python -m rig virtual --stdio", True), ("./chsim", False)],
)
def test_only_our_own_simulator_is_virtual(shelves, command, is_virtual):
    assert shelves.open(f"sim:{command}").entries[0].virtual is is_virtual


def test_the_way_to_repeat_a_run_names_its_shelf_and_its_leave(shelves):
    shelf = shelves.write(virtual("v")).open(shelf_file=str(shelves.file), allow_flash=True)
    assert shelf.entries[0].again_options == (
        f"--rig-shelf={shelves.file}",
        *("--rig-board", "v", "--rig-allow-flash"),
    )


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("virtaul", "did you mean 'virtual'"),
        ("", "unknown board ''"),
        ("virtual:laen", "did you mean 'lean'"),
        ("sim:", "command is missing"),
        ("usb:1234", "CG and 24 hex digits"),
        ("telnet://host:1", "unknown kind of URL"),
    ],
)
def test_a_bad_spec_is_named(shelves, spec, cause):
    with pytest.raises(BadInput) as refusal:
        shelves.open(spec)
    assert str(refusal.value).startswith(f"--rig-board '{spec}': ")
    assert cause in str(refusal.value)


def test_a_fault_needs_a_true_name_and_a_virtual_board(shelves):
    with pytest.raises(BadInput, match="did you mean 'wrong-face'"):
        shelves.open(faults=("wrong-fase",))
    with pytest.raises(BadInput, match="--rig-fault plants bugs in virtual boards"):
        shelves.open(f"usb:{SERIAL_1}", faults=("wrong-face",))


def test_a_board_not_yet_on_the_shelf_has_its_patience_with_cameras(shelves):
    shelf = shelves.write(on_usb(), camera_seconds=9).open("one", f"usb:{SERIAL_2}")
    assert [entry.camera_patience_s for entry in shelf.entries] == [9, 9]
