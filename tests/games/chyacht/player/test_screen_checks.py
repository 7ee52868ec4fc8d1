import subprocess
import sys
from dataclasses import replace

import pytest

from rig.games.chyacht.build import Build
from rig.games.chyacht.player.model import Model
from rig.games.chyacht.player.shown import table_fields
from rig.games.chyacht.rules import STOCK, Card, GameState, Mode, SaveState, Stats
from rig.games.chyacht.rules.controls import ON_DICE, Cursor, Pad
from rig.games.chyacht.virtual.views import OptionsView, StatsView
from rig.games.chyacht.vision.look import built_in_look
from rig.verdict import ChangedBuild, Findings, FirmwareFailure
from tests.games.chyacht.player.scripted_board import ScriptedBoard, checks_of
from tests.games.chyacht.vision.tables import BOXES, OFFERS, TABLE, shot, table

CARDS = [
    Card(STOCK, [*BOXES[:11], 50, None], bonus_yachts=1),
    Card(STOCK, [None] * 10 + [40, 50, None]),
]
GAME = GameState(Mode.DEALER, CARDS, 5, 0, 6, 1, TABLE.held, TABLE.dice)
MODEL = Model(SaveState(495, game=GAME), Pad(STOCK.timings), cursor=Cursor(ON_DICE, 1))
FIELDS = table_fields(MODEL, 0)


def check_table(screen):
    board = ScriptedBoard(screen)
    checks_of(board)[0].check("the table", FIELDS, board.wait)
    return board


def complaints(check, *arguments):
    with pytest.raises(FirmwareFailure) as caught:
        check(*arguments)
    assert [it.filename for it in caught.value.attachments] == ["judged-screenshot.png"]
    return [" ".join(str(mismatch).split()) for mismatch in caught.value.mismatches]


def test_a_right_table_costs_one_screenshot_and_no_tick():
    assert check_table(lambda tick: table()).shot_at == [0]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"boxes": (*BOXES[:11], 50, None)}, "yacht expected 150, screen shows 50"),
        ({"offers": (*OFFERS[:12], 18)}, "chance offer expected 19, screen shows 18"),
        ({"offers": (*OFFERS[:12], None)}, "chance offer expected 19, screen shows nothing"),
        (
            {"boxes": (*BOXES[:12], 19)},
            "chance filled expected nothing, screen shows yes",
        ),
        ({"upper_sum": 24}, "upper sum expected 23, screen shows 24"),
        ({"seat_shown": 1}, "other card on show expected nothing, screen shows seat 2"),
        ({"totals": (225, 9)}, "total of seat 2 expected 90, screen shows 9"),
        ({"round": 7}, "turn expected 7, screen shows 8"),
        ({"purse": 494}, "purse expected 495, screen shows 494"),
        ({"selection": 2}, "cursor expected held die 2, screen shows die 3"),
        ({"dice": (2, 6, 4, 2, 6)}, "die 3 expected 3, screen shows 4"),
        ({"held": 0b10011}, "die 1 held expected nothing, screen shows yes"),
    ],
)
def test_each_part_of_the_table_is_checked(change, complaint):
    assert complaints(check_table, lambda tick: table(**change)) == [complaint]


def test_a_banner_is_waited_out():
    board = check_table(lambda tick: table(banner="YACHT!" if tick < 150 else ""))
    assert (board.tick, len(board.shot_at)) == (162, 14)


def test_confetti_that_makes_an_8_of_a_0_for_one_frame_is_not_believed():
    board = check_table(lambda tick: table(boxes=(3, None, 8 if tick == 0 else 0, *BOXES[3:])))
    assert board.tick == 4


def test_a_table_that_never_clears_is_wrong():
    assert len(complaints(check_table, lambda tick: table(pause_cursor=0))) > 20


def test_the_tray_is_read_once_the_dice_have_landed():
    assert check_table(lambda tick: table(ticks_since_cam=tick)).tick == 22


def test_a_check_of_something_that_has_changed_is_not_a_pass():
    board = ScriptedBoard(lambda tick: table())
    checks, findings = checks_of(board)
    checks.build.change, checks.build.changed = ChangedBuild("the purse"), {"table/purse"}
    checks.check("the turn", {"table/turn dealer": 7}, board.wait)
    assert findings.deferred == []
    checks.check("the table", FIELDS, board.wait)
    assert findings.deferred == [checks.build.change]


@pytest.mark.parametrize(("not_shown", "listed"), [((), ["table/purse"]), (("table/purse",), [])])
def test_a_field_that_the_projects_look_lacks_is_listed_as_not_checked(not_shown, listed):
    look, findings = built_in_look("virtual").model_copy(deep=True), Findings()
    del look.numbers["table/purse"]
    Build(replace(STOCK, look=look, not_shown=not_shown)).use(FIELDS, findings)
    assert [it.check for it in findings.not_checked] == listed


def test_the_felt_is_checked_by_the_palette_but_not_in_a_fade():
    checks, _ = checks_of(ScriptedBoard(None))
    view = OptionsView(("$5", "FAST", "BLUE", "ON"), 0)
    assert checks.read_options(shot(view, felt=1)).options.felt == 1
    assert checks.read_options(shot(view, felt=3, brightness=0.5)).options.felt == 1
    assert complaints(checks.read_options, shot(view, felt=3)) == [
        "felt's colours expected blue, screen shows purple"
    ]


def test_statistics_are_read_or_refused():
    checks, _ = checks_of(ScriptedBoard(None))
    assert checks.read_stats(shot(StatsView(tuple(range(9)))), Stats()).best_purse == 6
    assert complaints(checks.read_stats, table(), Stats()) == [
        "games expected a number, screen shows nothing"
    ]


def test_the_player_does_not_load_opencv():
    code = "import sys, rig.games.chyacht.game, rig.camera.goldens; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0
