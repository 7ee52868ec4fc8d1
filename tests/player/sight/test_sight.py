import subprocess
import sys

import pytest

from rig.camera.goldens import Goldens
from rig.verdict import FirmwareFailure, LostSave, RigError, Skip
from rig.virtual.drawing.views import StatsView
from tests.camera.screens.tables import BOXES, OFFERS, TABLE, shot, table
from tests.player.sight.bench import ScriptedBoard, sight_of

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
    sight_of(board)[0].check_card(0, BOXES, OFFERS, board.wait)
    assert board.shot_at == [0]


def test_a_board_with_no_camera_says_so():
    board = showing()
    sight, findings = sight_of(board)
    sight.check_card(0, BOXES, OFFERS, board.wait, camera=False)
    assert findings.not_checked == []
    sight.check_tray(DICE, HELD, board.wait)
    assert "no camera" in findings.not_checked[0].reason


def test_points_moved_to_another_box_are_named():
    board = showing(boxes=(*BOXES[:6], None, 27, *BOXES[8:]))
    assert complaints(sight_of(board)[0].check_card, 0, BOXES, None, board.wait) == [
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
    assert complaints(sight_of(board)[0].check_card, 0, BOXES, OFFERS, board.wait) == [complaint]


def test_the_caller_may_name_the_kind_of_failure():
    board = showing(boxes=(None,) * 13)
    with pytest.raises(LostSave, match="seat 1's card is wrong"):
        sight_of(board)[0].check_card(0, BOXES, None, board.wait, failure=LostSave)


def test_a_banner_is_waited_out():
    board = ScriptedBoard(lambda tick: table(banner="YACHT!" if tick < 150 else ""))
    sight_of(board)[0].check_card(0, BOXES, OFFERS, board.wait)
    assert (board.tick, len(board.shot_at)) == (162, 14)


def test_confetti_that_makes_an_8_of_a_0_for_one_frame_is_not_believed():
    def screen(tick):
        return table(boxes=(3, None, 8 if tick == 0 else 0, *BOXES[3:]))

    for check in (
        lambda sight, wait: sight.check_card(0, BOXES, OFFERS, wait) or BOXES,
        lambda sight, wait: sight.read_card(wait),
    ):
        board = ScriptedBoard(screen)
        assert check(sight_of(board)[0], board.wait) == BOXES


def test_a_card_that_never_clears_is_a_rig_error_with_its_picture():
    board = showing(pause_cursor=0)
    with pytest.raises(RigError, match="the card could not be read in 400 ticks") as caught:
        sight_of(board)[0].check_card(0, BOXES, OFFERS, board.wait)
    assert (board.tick, len(caught.value.attachments)) == (400, 1)


def test_reading_one_seats_card_refuses_anothers():
    board = showing(seat_shown=1)
    assert complaints(sight_of(board)[0].read_card, board.wait, 0) == [
        "card expected seat 1's, screen shows seat 2's"
    ]


def test_the_tray_is_read_once_the_dice_have_landed():
    board = ScriptedBoard(lambda tick: table(ticks_since_cam=tick, held=0))
    sight_of(board)[0].check_tray(DICE, 0, board.wait)
    assert board.tick == 22


def test_a_wrong_tray_names_dice_from_one():
    board = showing(dice=(2, 6, 4, 2, 6), held=0b00011)
    assert complaints(sight_of(board)[0].check_tray, DICE, HELD, board.wait) == [
        "dice expected 2 6 3 2 6, screen shows 2 6 4 2 6",
        "held expected 2 5, screen shows 1 2",
    ]


def test_the_felt_is_checked_by_the_palette_but_not_in_a_fade():
    sight, _ = sight_of(showing())
    sight.check_felt(table(felt=2), 2)
    sight.check_felt(shot(TABLE, felt=2, brightness=0.5), 2)
    assert complaints(sight.check_felt, table(felt=3), 1) == [
        "felt expected blue, screen shows purple"
    ]


def test_statistics_are_read_or_refused():
    sight, _ = sight_of(showing())
    assert sight.read_stats(shot(StatsView(tuple(range(9))))).best_purse == 6
    with pytest.raises(RigError, match="the statistics could not be read"):
        sight.read_stats(table())


def test_missing_goldens_skip_the_test_at_its_end(tmp_path):
    sight, _ = sight_of(showing(), Goldens(tmp_path, "firmware"))
    sight.snapshot("one")
    sight.snapshot("two")
    with pytest.raises(Skip, match=r'no golden "one".*and 1 more'):
        sight.finish()


def test_a_film_is_compared_frame_by_frame(tmp_path):
    def film(goldens, step):
        board = ScriptedBoard(lambda tick: table(purse=tick))
        sight, findings = sight_of(board, goldens)
        frames = sight.start_film("count")
        for _ in range(3):
            frames.shoot()
            board.wait(step)
        frames.finish()
        sight.finish()
        return findings.goldens_written

    assert film(Goldens(tmp_path, "mine", update=True), 1) == ["mine/count.png (new)"]
    assert film(Goldens(tmp_path, "mine"), 1) == []
    with pytest.raises(FirmwareFailure, match="frame 2 is the first that differs"):
        film(Goldens(tmp_path, "mine"), 2)


def test_other_shakes_neither_judge_nor_write_goldens(tmp_path):
    sight, _ = sight_of(showing(), Goldens(tmp_path, "mine", update=True), other_shakes=True)
    sight.snapshot("card")
    with pytest.raises(Skip, match="shake differently"):
        sight.finish()
    assert list(tmp_path.iterdir()) == []


def test_sight_does_not_load_opencv():
    code = "import sys, rig.player.sight, rig.camera.goldens; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0
