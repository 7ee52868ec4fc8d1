"""The three-way judgement, with scripted readings; then with the real reader on real frames."""

import itertools
import json
from contextlib import nullcontext
from dataclasses import replace
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from rig.camera import panel_check
from rig.games.chyacht.errors import UnreadableThrow
from rig.games.chyacht.player import throw_check
from rig.games.chyacht.player.throw_check import tumble_fingerprint
from rig.games.chyacht.virtual.views import CamView
from rig.games.chyacht.vision.dice import WRONG_BGR, DiceReading, DieReading
from rig.protocol.screenshot import Screenshot
from rig.verdict import FirmwareFailure
from tests.games.chyacht.player.scripted_board import ScriptedBoard, checks_of
from tests.games.chyacht.vision.tables import shot, table

THROWN, HELD = (6, 2, 3), (5, 1)
CRANE = [18, 23, 28, 33, 38]


def cam(tick=38, *, seat=0, felt=0, thrown=THROWN, held=HELD, seed=7, banner=""):
    return shot(CamView(seat, 4, tick, 100, seed, 0.5, 2, thrown, held, banner), felt)


def reading(*faces, why="", miscounted=False):
    dice = [DieReading(20 * place, 60, face, 1, not why) for place, face in enumerate(faces, 1)]
    return DiceReading(dice, why, miscounted)


RIGHT, WRONG, UNSURE = reading(2, 3, 6), reading(2, 4, 6), reading(2, 3, 6, why="too small")


class BlackCamera:
    """Its pictures are black, which is how the scripted reader tells them from screenshots."""

    looks = 0
    calibration = None

    def look(self, screenshot):
        self.looks += 1
        black, photo = np.zeros_like(screenshot), np.zeros((9, 16, 3), "u1")
        return SimpleNamespace(picture=black, photo=photo, screenshot=screenshot)


@pytest.fixture
def scripted(monkeypatch):
    """Each source's script maps a least number of frames to what is read from them."""

    def make(on_screen, on_panel=None, *, rest_ticks=75, panel_fault=None, screen=cam):
        def read_dice(*pictures, held):
            script = on_screen if pictures[0].any() else on_panel
            return script[max(least for least in script if least <= len(pictures))]

        monkeypatch.setattr(throw_check, "read_dice", read_dice)
        monkeypatch.setattr(panel_check, "check_panel", lambda camera, look: panel_fault)
        board = ScriptedBoard(screen, BlackCamera() if on_panel else None, rest_ticks)
        checks, board.findings = checks_of(board)
        board.check = lambda held=HELD, roll=2: throw_check.ThrowCheck(
            checks.snapshots, THROWN, board.rest_until
        ).run(held, roll)
        return board

    return make


def raised(kind, board, **arguments):
    with pytest.raises(kind) as caught:
        board.check(**arguments)
    assert board.findings.tumbles == []
    return caught.value


def test_a_plain_throw_takes_five_screenshots_and_one_photograph(scripted):
    board = scripted({1: RIGHT}, {1: RIGHT})
    board.check()
    assert (board.shot_at, board.camera().looks, len(board.findings.tumbles)) == (CRANE, 1, 1)
    assert board.findings.not_checked == []


def test_with_no_camera_the_screenshot_is_checked_and_the_findings_say_so(scripted):
    board = scripted({1: RIGHT})
    board.check()
    assert [each.check for each in board.findings.not_checked] == ["the panel"]


def test_doubt_brings_more_frames(scripted):
    board = scripted({1: UNSURE, 8: RIGHT}, {1: UNSURE, 3: RIGHT})
    board.check()
    assert (board.shot_at, board.camera().looks) == ([*CRANE, 40, 44, 48], 3)


@pytest.mark.parametrize(("rest_ticks", "frames"), [(75, 13), (40, 6), (30, 3)])
def test_lasting_doubt_is_never_a_pass(scripted, rest_ticks, frames):
    error = raised(UnreadableThrow, scripted({1: UNSURE}, {1: RIGHT}, rest_ticks=rest_ticks))
    assert f"from {frames} screenshots: too small" in error.cause


def test_a_camera_that_cannot_tell_is_never_a_pass(scripted):
    error = raised(UnreadableThrow, scripted({1: RIGHT}, {1: UNSURE}))
    assert "from 13 photographs" in error.cause


def test_a_rest_too_short_for_any_frame_is_never_a_pass(scripted):
    assert "did not lie still" in raised(UnreadableThrow, scripted({}, rest_ticks=10)).cause


def test_a_wrong_screenshot_blames_the_painting(scripted):
    failure = raised(FirmwareFailure, scripted({1: WRONG}, {1: WRONG}))
    assert "the firmware painted a wrong face" in failure.summary
    assert [str(each) for each in failure.mismatches] == [
        "thrown  expected 2 3 6, screenshot shows 2 4 6",
        "thrown  expected 2 3 6, camera sees 2 4 6",
    ]
    assert [each.filename for each in failure.attachments] == [
        "dice-screenshot.png",
        "dice-frames.gif",
        "dice-camera.png",
        "dice-photo.jpg",
    ]


@pytest.mark.parametrize(
    ("shown", "words", "marked"),
    [
        ((2, 3, 1), "a 6 shows as a 1", [False, False, True]),
        ((2, 3, 2), "a 6 shows as a 2", [True, False, True]),
        ((1, 3, 5), "2 6 show as 1 5", [True, False, True]),
    ],
)
def test_the_dice_that_may_be_wrong_are_marked_and_named(scripted, shown, words, marked):
    failure = raised(FirmwareFailure, scripted({1: reading(*shown)}))
    assert failure.summary == f"the firmware painted a wrong face: {words}"
    picture = np.asarray(Image.open(BytesIO(failure.attachments[0].data)))
    ring_bottoms = [picture[4 * (60 + 8) + 2, 4 * x + 2] for x in (20, 40, 60)]
    assert [tuple(rgb[::-1]) == WRONG_BGR for rgb in ring_bottoms] == marked


def test_a_misread_photograph_that_matches_its_screenshot_blames_nobody(scripted):
    cause = raised(UnreadableThrow, scripted({1: RIGHT}, {1: WRONG})).cause
    assert "too soft to tell whether a 3 shows as a 4" in cause


@pytest.mark.parametrize(
    ("first_die", "matching", "passes"),
    [
        ({"sure": False}, [True, True, True], True),
        ({"sure": False}, [True, False, False], True),
        ({"sure": False}, [False, True, True], False),
        ({"face": 7}, [True, False, False], True),
        ({"face": 7}, [False, True, True], False),
        ({"x": 0}, [False, True, True], False),
    ],
)
def test_each_die_must_be_read_in_a_photograph_or_match_to_the_pip(
    scripted, monkeypatch, first_die, matching, passes
):
    read_dice = throw_check.read_dice
    board = scripted({}, {1: UNSURE})

    def read(*pictures, held):
        if pictures[0].any():
            return read_dice(*pictures, held=held)
        true = read_dice(*(cam(tick).picture for tick in board.shot_at), held=held)
        dice = [replace(true.dice[0], **first_die), *true.dice[1:]]
        return DiceReading(dice, "too soft", tracks=[[SimpleNamespace(picture=pictures[-1])]])

    monkeypatch.setattr(throw_check, "read_dice", read)
    monkeypatch.setattr(throw_check, "prove_tops", lambda *arguments: matching)
    monkeypatch.setattr(BlackCamera, "calibration", object())
    with nullcontext() if passes else pytest.raises(UnreadableThrow):
        board.check()
    assert len(board.findings.tumbles) == passes


def test_a_panel_fault_comes_before_any_reading(scripted):
    mirrored = FirmwareFailure("the panel is mirrored")
    assert raised(FirmwareFailure, scripted({}, {1: RIGHT}, panel_fault=mirrored)) is mirrored


def test_later_doubt_does_not_excuse_a_wrong_face(scripted):
    assert "wrong face" in raised(FirmwareFailure, scripted({1: WRONG, 6: UNSURE})).summary


def test_a_reader_that_changes_its_mind_gives_no_verdict(scripted):
    assert "disagree" in raised(UnreadableThrow, scripted({1: WRONG, 6: RIGHT})).cause


def test_a_malformed_die_is_the_firmwares_fault(scripted):
    odd = DiceReading([DieReading(20, 60, 6, 1, sure=False, malformed=True)], "five pips")
    assert "malformed die: five pips" in raised(FirmwareFailure, scripted({1: odd})).summary


def test_no_face_is_blamed_if_the_right_one_would_look_the_same(scripted, monkeypatch):
    monkeypatch.setattr(DiceReading, "could_show", lambda reading, faces: faces == [2, 3, 6])
    assert "cannot be told" in raised(UnreadableThrow, scripted({1: WRONG})).cause


def test_a_missing_die_is_the_firmwares_fault(scripted):
    two = reading(2, 3, why="found 2 thrown and 2 held", miscounted=True)
    failure = raised(FirmwareFailure, scripted({1: two}))
    assert "wrong number of dice: found 2 thrown" in failure.summary


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"held": (1, 5)}, "die 1   expected 1, screen shows 5"),
        ({"roll": 3}, "roll    expected 3, screen shows 2"),
    ],
)
def test_the_plate_is_checked(scripted, arguments, complaint):
    failure = raised(FirmwareFailure, scripted({1: RIGHT}), **arguments)
    assert str(failure.mismatches[0]) == complaint


def test_another_screen_is_never_a_pass(scripted):
    board = scripted({1: RIGHT}, screen=lambda tick: table())
    assert "plate is wrong" in raised(FirmwareFailure, board).summary


def test_the_fingerprint_follows_the_tumble_and_not_its_paint():
    repainted = [
        cam(seat=seat, felt=felt, thrown=faces, banner=banner)
        for seat, felt in ((0, 0), (1, 1), (2, 2), (3, 3))
        for faces, banner in (((6, 2, 3), ""), ((1, 1, 5), "FULL HOUSE"))
    ]
    assert len({tumble_fingerprint(each.indices) for each in repainted}) == 1
    assert len({tumble_fingerprint(cam(seed=seed).indices) for seed in range(30)}) == 30


def test_real_throws_pass_and_mispainted_ones_never_do(recordings):
    labels = map(json.loads, (recordings / "cranes.jsonl").read_text().splitlines())
    cranes = np.load(recordings / "cranes.npz")["screens"]
    outcomes = []
    for frames, label in itertools.islice(zip(cranes, labels, strict=True), 60):
        shots = dict(zip(CRANE, map(Screenshot, frames), strict=True))
        board = ScriptedBoard(shots.get, rest_ticks=38)
        held = [label["rolled"][die] for die in label["held"]]
        thrown = [face for die, face in enumerate(label["rolled"]) if die not in label["held"]]
        try:
            throw_check.ThrowCheck(checks_of(board)[0].snapshots, thrown, board.rest_until).run(
                held
            )
            outcomes.append((label["mispainted"], "passed"))
        except FirmwareFailure:
            outcomes.append((label["mispainted"], "failed"))
        except UnreadableThrow:
            continue
    assert set(outcomes) == {(False, "passed"), (True, "failed")}
    assert len(outcomes) >= 54
