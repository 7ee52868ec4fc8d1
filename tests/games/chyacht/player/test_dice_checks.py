"""A check that was asked for is made, listed as not checked, or refused."""

from unittest.mock import Mock

import pytest

from rig.games.chyacht import known_state
from rig.games.chyacht.build import build_on
from rig.games.chyacht.errors import WrongScreen
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.rules import STOCK, IllegalMove
from rig.games.chyacht.vision.fields import Colours
from rig.scenario.loading import parse_scenario
from rig.scenario.scenario import run_scenario
from rig.verdict import BadInput, FirmwareFailure, RigError

ROLL = {"roll": [1, 2, 3, 4, 6]}
SHAKE = {"press": {"buttons": ["A"], "ticks": 30}}
STOP_AND_SEE = {"score": {"box": "chance", "dealer": "stop", "see": True}}
EVERY_THROW = {"see": True}
DEALER = {"game": {"mode": "dealer"}}

WAYS_TO_THROW = {
    "press, settle": (EVERY_THROW, [SHAKE, "settle"]),
    "press, a long wait": (EVERY_THROW, [SHAKE, {"wait": 400}]),
    "press, a move": (EVERY_THROW, [{"press": "A"}, {"hold": [1]}]),
    "press, save": (EVERY_THROW, [SHAKE, "save"]),
    "press, the end": (EVERY_THROW, [SHAKE]),
    "stop, the end": (DEALER, [ROLL, STOP_AND_SEE]),
    "stop, settle": (DEALER, [ROLL, STOP_AND_SEE, "settle"]),
    "stop, wait": (DEALER, [ROLL, STOP_AND_SEE, {"wait": 400}]),
    "stop, reboot": (DEALER, [ROLL, STOP_AND_SEE, "save", "reboot", "continue"]),
    "stop, another game": (DEALER, [ROLL, STOP_AND_SEE, "new_game"]),
}


@pytest.fixture(scope="module")
def sound(start_board):
    return start_board()


@pytest.fixture(scope="module")
def mispainting(start_board):
    return start_board(faults=("wrong-face",))


def play(board, keys, steps):
    player = Player(board)
    run_scenario(parse_scenario({"name": "n", **keys, "steps": steps}), player)
    player.finish()
    return player


def not_checked(player):
    return [each.check for each in player.findings.not_checked if each.check != "the panel"]


@pytest.mark.parametrize("way", WAYS_TO_THROW)
def test_a_throw_is_checked_however_it_is_made(sound, mispainting, way):
    with pytest.raises(FirmwareFailure, match="wrong face"):
        play(mispainting, *WAYS_TO_THROW[way])
    player = play(sound, *WAYS_TO_THROW[way])
    assert player.findings.tumbles
    assert not_checked(player) == []


def test_a_wait_that_checks_the_dice_runs_exactly_its_ticks(sound):
    player = Player(sound)
    player.see_every_throw = True
    player.new_game()
    player.press("A", ticks=30)
    before = sound.connection.ticks
    player.wait(300)
    assert (sound.connection.ticks - before, len(player.findings.tumbles)) == (300, 1)


@pytest.mark.parametrize(
    ("keys", "steps", "check"),
    [
        (EVERY_THROW, [SHAKE, {"repeat": {"times": 40, "steps": [{"wait": 7}]}}], "a throw"),
        (EVERY_THROW, [SHAKE, {"press": {"buttons": ["B"], "ticks": 120}}], "a throw"),
        (EVERY_THROW, ["cancel_shake"], "every throw"),
        (DEALER, [ROLL, STOP_AND_SEE, "save"], "dealer's dice"),
        (DEALER, ["save", "continue", ROLL, STOP_AND_SEE, "reboot"], "dealer's dice"),
    ],
)
def test_dice_that_could_not_be_looked_at_are_listed(mispainting, keys, steps, check):
    (listed,) = not_checked(play(mispainting, keys, steps))
    assert listed.endswith(check)


def test_seeing_one_of_the_dealers_turns_does_not_reach_the_next_throw(sound):
    player = play(sound, DEALER, [ROLL, {"score": {"box": "chance", "see": True}}])
    seen = len(player.findings.tumbles)
    player.turn(None, "ones")
    assert len(player.findings.tumbles) == seen > 0


def test_seeing_a_dealer_who_is_not_there_is_refused(sound):
    with pytest.raises(BadInput, match="no dealer; put it on the roll"):
        parse_scenario({"name": "n", "steps": [ROLL, {"score": {"box": "chance", "see": True}}]})
    player = play(sound, {}, [{"turn": {"box": "ones", "see": True}}, ROLL])
    with pytest.raises(IllegalMove, match="no dealer; put it on the roll"):
        player.score("chance", see=True)


@pytest.mark.parametrize(
    "move",
    [
        lambda p: p.expect(),
        lambda p: p.expect(of_seat=1),
        lambda p: p.expect(boxes={}),
        lambda p: p.expect(stats={}),
        lambda p: p.expect(options={"felt": None}),
        lambda p: p.refuse(),
        lambda p: p.roll(snapshot=""),
    ],
)
def test_a_check_of_nothing_is_refused(sound, move):
    player = Player(sound)
    player.new_game()
    with pytest.raises(IllegalMove):
        move(player)


def test_an_expected_felt_is_judged_by_its_colour_though_the_screen_fades_in(sound, monkeypatch):
    monkeypatch.setattr(Colours, "read", lambda colours, screenshot: "purple")
    with pytest.raises(FirmwareFailure, match="the felt is wrong"):
        play(sound, {}, [{"expect": {"options": {"felt": "green"}}}])


def test_statistics_that_were_unreadable_at_the_start_are_listed_and_never_blamed(
    sound, monkeypatch
):
    monkeypatch.setattr(known_state, "read_stats", Mock(side_effect=WrongScreen("it is blank")))
    monkeypatch.setattr(build_on(sound.connection, STOCK), "diagnosis", "already made")
    player = play(sound, {}, [{"turn": {"dice": [4] * 5, "box": "yacht"}}, "save"])
    assert not_checked(player) == ["the statistics"]
    with pytest.raises(RigError, match="could not be read when this game began"):
        play(sound, {}, ["save", "reboot"])
