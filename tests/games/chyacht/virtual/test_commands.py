import pytest

from rig.games.chyacht.rules.controls import A
from rig.virtual.console import read_number
from tests.games.chyacht.virtual.console import Console

NO_GAME = "STATE 500 0 0 0 0 0 2 0 | 0 0 0 0 0 0 | 0"


def dice_of(console):
    return "".join(console.line.split("|")[1].split()[:5])


@pytest.mark.parametrize(
    ("text", "base", "expected"),
    [
        (" ,12,3", 10, (12, ",3")),
        ("", 10, (0, "")),
        ("-5", 10, (0, "-5")),
        ("4294967297", 10, (1, "")),
        ("fF", 16, (255, "")),
        ("1f", 10, (1, "f")),
    ],
)
def test_numbers_are_read_without_validation(text, base, expected):
    assert read_number(text, base) == expected


def test_a_blank_board_has_no_seats():
    assert Console().firmware.command("H") == [NO_GAME, "OK"]


@pytest.mark.parametrize("line", ["h", "N 1", "Z", ""])
def test_other_letters_are_not_the_games(line):
    assert Console().firmware.command(line) is None


@pytest.mark.parametrize("line", ["J", "J X", "C 0 0", "C 1 5", "C 3 13", "C 4 0", "G 0", "G 13"])
def test_refused_commands_change_nothing(line):
    console = Console("J P")
    assert console.firmware.command(line) == ["ERR"]
    assert console.line == "STATE 495 0 0 3 0 0 2 0 | 1 2 3 4 5 0 | 0 0"


@pytest.mark.parametrize(("line", "purse"), [("M12", 12), ("M -5", 0), ("M 4294967295", -1)])
def test_the_purse_is_a_signed_word(line, purse):
    assert Console(line)["purse"] == purse


def test_bad_and_surplus_forced_rolls_are_dropped_but_answered_ok():
    console = Console("R 0", "F 1 2 3 4 7", "F 1 2 3", *(f"F {f'{n},' * 5}" for n in range(1, 6)))
    rolls = []
    for _ in range(5):
        console.say("J P")
        console.roll()
        rolls.append(dice_of(console))
    assert rolls == ["11111", "22222", "33333", "44444", "26316"]


def test_a_soft_reboot_forgets_the_seed_the_queue_and_autoplay():
    console = Console()
    rolls = set()
    for _ in range(4):
        console.say("R 0", "F 1 1 1 1 1", "A 1", "V", "J P")
        assert console["busy"] == 0
        console.roll()
        rolls.add(dice_of(console))
    assert len(rolls) > 1


def test_a_jump_zeroes_the_frame_and_cancels_a_fade():
    console = Console()
    console.tap(A)
    assert (console.firmware.frame, console["busy"]) == (2, 1)
    console.say("J T")
    assert (console.firmware.frame, console["busy"]) == (0, 0)


def test_a_show_outlives_a_soft_reboot_until_the_next_game():
    console = Console("J P")
    console.roll("12346")
    console.say("G 12", "V")
    console.run(200)
    assert console.line == "STATE 500 0 0 0 1 0 0 0 | 0 0 0 0 0 0 | 0"
    console.say("J P")
    assert console["busy"] == 0


def test_a_fade_to_the_table_survives_a_soft_reboot():
    console = Console("C 3 5")
    console.tap(A)
    console.say("V")
    console.run(10)
    assert console.line == "STATE 500 0 0 0 0 0 3 0 | 0 0 0 0 0 0 | 0"
    assert console.scene.dice == ()


def test_scoring_with_no_game_is_accepted_and_corrupts_the_state():
    assert Console("G 3").line == "STATE 500 0 1 3 1 0 0 0 | 0 0 0 0 0 0 | 0"
