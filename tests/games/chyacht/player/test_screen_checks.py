import subprocess
import sys

import pytest

from rig.games.chyacht.virtual.views import StatsView
from rig.verdict import FirmwareFailure, LostSave, RigError
from tests.games.chyacht.player.scripted_board import ScriptedBoard, checks_of
from tests.games.chyacht.vision.tables import BOXES, OFFERS, TABLE, shot, table

DICE, HELD = (2, 6, 3, 2, 6), 0b10010


def showing(**changes):
    return ScriptedBoard(lambda tick: table(**changes))


def complaints(check, *arguments):
    with pytest.raises(FirmwareFailure) as caught:
        check(*arguments)
    assert [attachment.filename for attachment in caught.value.attachments] == [
        "judged-screenshot.png"
    ]
    return [" ".join(str(mismatch).split()) for mismatch in caught.value.mismatches]


def test_a_right_card_costs_one_screenshot_and_no_tick():
    board = showing()
    checks_of(board)[0].check_card(0, BOXES, OFFERS, board.wait)
    assert board.shot_at == [0]


def test_a_board_with_no_camera_says_so():
    board = showing()
    checks, findings = checks_of(board)
    checks.check_card(0, BOXES, OFFERS, board.wait, camera=False)
    assert findings.not_checked == []
    checks.check_tray(DICE, HELD, board.wait)
    assert "no camera" in findings.not_checked[0].reason


def test_points_moved_to_another_box_are_named():
    board = showing(boxes=(*BOXES[:6], None, 27, *BOXES[8:]))
    assert complaints(checks_of(board)[0].check_card, 0, BOXES, None, board.wait) == [
        "three_kind expected 27, screen shows open",
        "four_kind expected open, screen shows 27",
    ]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"offers": (*OFFERS[:12], 18)}, "chance offer expected 19, screen shows 18"),
        ({"offers": (*OFFERS[:12], None)}, "chance offer expected 19, screen shows none"),
        ({"upper_sum": 24}, "upper sum expected 23, screen shows 24"),
        ({"seat_shown": 1}, "card expected seat 1's, screen shows seat 2's"),
    ],
)
def test_each_part_of_the_card_is_checked(change, complaint):
    board = showing(**change)
    assert complaints(checks_of(board)[0].check_card, 0, BOXES, OFFERS, board.wait) == [complaint]


def test_the_caller_may_name_the_kind_of_failure():
    board = showing(boxes=(None,) * 13)
    with pytest.raises(LostSave, match="seat 1's card is wrong"):
        checks_of(board)[0].check_card(0, BOXES, None, board.wait, failure=LostSave)


def test_a_banner_is_waited_out():
    board = ScriptedBoard(lambda tick: table(banner="YACHT!" if tick < 150 else ""))
    checks_of(board)[0].check_card(0, BOXES, OFFERS, board.wait)
    assert (board.tick, len(board.shot_at)) == (162, 14)


def test_confetti_that_makes_an_8_of_a_0_for_one_frame_is_not_believed():
    def screen(tick):
        return table(boxes=(3, None, 8 if tick == 0 else 0, *BOXES[3:]))

    for check in (
        lambda checks, wait: checks.check_card(0, BOXES, OFFERS, wait) or BOXES,
        lambda checks, wait: checks.read_card(wait),
    ):
        board = ScriptedBoard(screen)
        assert check(checks_of(board)[0], board.wait) == BOXES


def test_a_card_that_never_clears_is_a_rig_error_with_its_picture():
    board = showing(pause_cursor=0)
    with pytest.raises(RigError, match="the card could not be read in 400 ticks") as caught:
        checks_of(board)[0].check_card(0, BOXES, OFFERS, board.wait)
    assert (board.tick, len(caught.value.attachments)) == (400, 1)


def test_reading_one_seats_card_refuses_anothers():
    board = showing(seat_shown=1)
    assert complaints(checks_of(board)[0].read_card, board.wait, 0) == [
        "card expected seat 1's, screen shows seat 2's"
    ]


def test_the_tray_is_read_once_the_dice_have_landed():
    board = ScriptedBoard(lambda tick: table(ticks_since_cam=tick, held=0))
    checks_of(board)[0].check_tray(DICE, 0, board.wait)
    assert board.tick == 22


def test_a_wrong_tray_names_dice_from_one():
    board = showing(dice=(2, 6, 4, 2, 6), held=0b00011)
    assert complaints(checks_of(board)[0].check_tray, DICE, HELD, board.wait) == [
        "dice expected 2 6 3 2 6, screen shows 2 6 4 2 6",
        "held expected 2 5, screen shows 1 2",
    ]


def test_the_felt_is_checked_by_the_palette_but_not_in_a_fade():
    checks, _ = checks_of(showing())
    checks.check_felt(table(felt=2), 2)
    checks.check_felt(shot(TABLE, felt=2, brightness=0.5), 2)
    assert complaints(checks.check_felt, table(felt=3), 1) == [
        "felt expected blue, screen shows purple"
    ]


def test_statistics_are_read_or_refused():
    checks, _ = checks_of(showing())
    assert checks.read_stats(shot(StatsView(tuple(range(9))))).best_purse == 6
    with pytest.raises(RigError, match="the statistics could not be read"):
        checks.read_stats(table())


def test_the_player_does_not_load_opencv():
    code = "import sys, rig.games.chyacht.game, rig.camera.goldens; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0
