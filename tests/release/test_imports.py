import importlib

import pytest

from rig.protocol import Button, commands
from rig.rules import IllegalMove, YahtzeeGame, far_sighted_box, greedy_box

NAMES = {
    "rig.rules": """ALL_HELD LOWER_BOXES STOCK UPPER_BOXES Box Card CardLine Casino Dice DiceSource
        Felt Game IllegalMove Mode Options Scored Speed Stats Timings Tuning YahtzeeGame check_dice
        far_sighted_box greedy_box parse_box""",
    "rig.camera": "Calibration DiceReading calibrate read_dice",
    "rig.protocol": """Button Cam Command Connection Deadlines Fault Focus Perf Reply SavePage
        SavePages SavedCard SavedGame Screenshot State""",
}


@pytest.mark.parametrize("package", NAMES)
def test_every_public_name_can_be_imported(package):
    module = importlib.import_module(package)
    assert [name for name in NAMES[package].split() if not hasattr(module, name)] == []


@pytest.mark.parametrize(
    ("name", "arguments", "text"),
    [
        ("hello", {}, "?"),
        ("fault", {}, "!"),
        ("lockstep", {"on": True}, "L1"),
        ("lockstep", {"on": False}, "L0"),
        ("ticks", {"count": 12}, "N 12"),
        ("buttons", {"mask": Button.START | Button.B | Button.DOWN}, "K 4a"),
        ("state", {}, "H"),
        ("screenshot", {}, "S"),
        ("perf", {}, "P"),
        ("seed", {"value": 4294967295}, "R 4294967295"),
        ("force", {"dice": [6, 6, 6, 2, 1]}, "F 6 6 6 2 1"),
        ("jump", {"letter": "P"}, "J P"),
        ("purse", {"amount": 750}, "M 750"),
        ("soft_reboot", {}, "V"),
        ("autoplay", {"on": True}, "A 1"),
        ("autoplay", {"on": False}, "A 0"),
        ("cursor", {"focus": 3, "index": 12}, "C 3 12"),
        ("score", {"box": 11}, "G 11"),
        ("raw", {"text": "Z 1"}, "Z 1"),
    ],
)
def test_a_command_keeps_its_parameters_and_its_line(name, arguments, text):
    make = getattr(commands, name)
    assert make(**arguments).text == make(*arguments.values()).text == text


def test_a_command_refuses_a_value_that_the_firmware_would_misread():
    with pytest.raises(ValueError, match="7"):
        commands.force([1, 2, 3, 4, 7])


def test_the_buttons_keep_their_bits():
    names = ["A", "B", "UP", "DOWN", "LEFT", "RIGHT", "START", "SELECT"]
    assert [Button[name] for name in names] == [1, 2, 4, 8, 16, 32, 64, 128]


def test_the_scorer_picks_a_box_or_takes_one():
    game = YahtzeeGame()
    game.roll([1, 2, 3, 4, 5])
    game.roll(dice=[6, 6, 6, 2, 2], box="sixes")
    with pytest.raises(IllegalMove):
        game.roll([6, 6, 6, 6, 2], "sixes")
    used = {line.box: line.points for line in game.scorecard() if line.used}
    assert used == {"sixes": 18, "large_straight": 40}
    assert (game.score(), game.is_complete) == (58, False)


@pytest.mark.parametrize("pick", [greedy_box, far_sighted_box])
def test_the_scorer_takes_turns_to_the_end(pick):
    game = YahtzeeGame(players=["Ann", "Bo"], pick=pick)
    for _ in range(13):
        assert game.current_player == "Ann"
        game.roll([6, 6, 6, 6, 6])
        game.roll([1, 1, 2, 2, 4])
    assert game.is_complete
    assert list(game.winners()) == ["Ann"]
    assert game.score(player="Bo") == 20
    assert all(line.used for line in game.scorecard(player="Ann"))
