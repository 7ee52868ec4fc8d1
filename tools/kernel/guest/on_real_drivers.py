"""The rig against cdc_acm and V4L2. The name keeps ordinary pytest runs from collecting it."""

import os

from rig.protocol.links.serial_port import SerialLink
from rig.shelf.devices import UsbBoard, attached_boards
from tools.kernel.guest.usb import line_requests
from tools.kernel.guest.video import behind_v4l2

TWO_TURNS = [
    {"turn": {"dice": [6, 6, 6, 2, 2], "box": "sixes"}},
    {"turn": {"dice": [1, 2, 3, 4, 5], "box": "large_straight"}},
    {"expect": {"total": 58, "round": 3}},
]
SEEN_THROW = [{"roll": {"dice": [2, 3, 3, 5, 6], "see": True}}]


def test_discovery_lists_chgames_and_leaves_a_stranger_with_their_ids_alone(bench):
    bench.plug_in(bench.stranger)
    bench.start_board(bench.second)
    bench.start_board(bench.first)

    assert attached_boards() == [
        UsbBoard("CG00000000000000000000AAAA", bench.first.port()),
        UsbBoard("CG00000000000000000000BBBB", bench.second.port()),
    ]
    listing = bench.run("rig", "boards", "--board", "usb")
    assert listing.returncode == 0
    assert listing.stdout.count("CHYD 0.1, full") == 2
    assert "CCCC" not in listing.stdout


def test_dice_are_checked_through_usb_and_v4l2(bench):
    board = bench.start_board(bench.first)
    bench.use_the_hosts_calibration()
    with behind_v4l2(board.camera_url()) as node:
        bench.shelve(bench.first, camera=node)
        status, result = bench.play(SEEN_THROW)

    assert (status, result["verdict"]) == (0, "passed")
    assert len(result["findings"]["tumbles"]) == 1
    assert "unmade" not in result["findings"]


def test_a_board_unplugged_in_mid_scenario_is_found_under_its_new_name(bench):
    bench.start_board(bench.first, unplug_after=150, replug_s=1)
    bench.shelve(bench.first)
    old_name = bench.first.port()
    # Linux does not give a name out again while anything has it open.
    holder = os.open(old_name, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        status, result = bench.play(TWO_TURNS)
    finally:
        os.close(holder)

    assert (status, result["verdict"]) == (0, "passed")
    assert len(result["findings"]["retries"]) == 1
    assert bench.first.port() != old_name


def test_a_save_survives_a_hard_reboot(bench):
    board = bench.start_board(bench.first)
    bench.shelve(bench.first)

    status, result = bench.play([*TWO_TURNS, "save", {"reboot": "hard"}, "continue", TWO_TURNS[-1]])

    assert (status, result["verdict"]) == (0, "passed")
    assert "retries" not in result["findings"]
    assert board.counts()["boots"] == 2


def test_a_release_build_that_never_reads_is_a_rig_error_and_no_hang(bench):
    bench.start_board(bench.first, release=True)
    bench.shelve(bench.first)

    status, result = bench.play(TWO_TURNS)

    assert (status, result["verdict"]) == (10, "rig error")


def test_the_touch_reaches_the_bus_as_1200_baud_and_then_dtr_low(bench):
    bench.start_board(bench.first)
    with line_requests() as opening:
        link = SerialLink(bench.first.port())
    with line_requests() as touching:
        link.touch()

    assert "115200 baud" in opening
    assert [request for request in opening if "DTR" in request][-1] == "DTR high"
    assert touching[:2] == ["1200 baud", "DTR low"]
