import pytest

from rig.games.chyacht.rules import STOCK, Box
from rig.games.chyacht.rules.controls import DOWN, RIGHT, START, A, B
from rig.virtual.console import StartHeld
from tests.games.chyacht.virtual.console import Console


def cam_phases(console):
    """Tap A, then count the ticks that show each phase."""
    console.run(1, A)
    ticks = dict.fromkeys(range(1, 7), 0)
    while console["cam"]:
        ticks[console["cam"]] += 1
        console.run(1)
    return list(ticks.values())


def go_fast(console):
    console.say("J O")
    console.tap(DOWN, RIGHT)


def test_the_cam_phases_of_a_quick_throw():
    assert cam_phases(Console("J P", tumbles=[108])) == [17, 0, 108, 77, 5, 6]


def test_fast_speed_shortens_the_rest():
    console = Console(tumbles=[60])
    go_fast(console)
    console.say("J P")
    assert cam_phases(console) == [17, 0, 60, 42, 5, 6]


def test_a_retimed_board_stretches_every_phase():
    console = Console("J P", tumbles=[60], config=STOCK.retimed(2))
    assert cam_phases(console) == [35, 0, 60, 152, 11, 12]


def test_b_cancels_a_shake_and_costs_no_roll():
    console = Console("J P")
    console.run(30, A)
    console.run(1, A | B)
    assert (console["cam"], console["rolls"]) == (5, 3)


def test_a_jump_during_a_shake_wedges_the_cam():
    console = Console("J P")
    console.run(30, A)
    console.say("V", "J P", "A 1")
    console.tap(A, B, START)
    console.run(500)
    assert (console["cam"], console["rolls"]) == (2, 3)


@pytest.mark.parametrize(
    ("jump", "fast", "dice", "box", "ticks"),
    [
        ("J P", False, "12346", Box.CHANCE, 45),
        ("J P", False, "66666", Box.YACHT, 91),
        ("J P", True, "66666", Box.YACHT, 46),
        ("J 2", False, "12346", Box.CHANCE, 79),
        ("J 2", True, "12346", Box.CHANCE, 57),
    ],
)
def test_how_long_a_score_is_shown(jump, fast, dice, box, ticks):
    console = Console()
    if fast:
        go_fast(console)
    console.say(jump)
    console.roll(dice)
    console.say(f"G {box.value}")
    assert console.ticks_until("busy", 0) == ticks


def test_a_button_triples_the_shows_speed():
    console = Console("J 2")
    console.roll("12346")
    console.say("G 12")
    console.run(1, B)
    assert console.ticks_until("busy", 0) == 26


def test_the_house_waits_shakes_holds_and_scores_at_its_own_pace():
    console = Console("F 6 6 6 6 6", "J P", "A 1", tumbles=[110])
    assert console.ticks_until("cam", 1) == 31
    assert console.ticks_until("rolls", 2) == 52
    console.ticks_until("cam", 0)
    assert console.ticks_until("sel", Box.YACHT) == 91
    assert console.line == "STATE 495 0 0 2 1 0 0 11 | 6 6 6 6 6 31 | 0 0"
    assert console.ticks_until("round", 1) == 27


def test_start_held_for_three_seconds_leaves_the_game():
    console = Console("J P")
    console.run(179, START)
    with pytest.raises(StartHeld):
        console.run(1, START)


def tumble_after(shake_ticks, *lines, **settings):
    console = Console(*lines, "J P", **settings)
    console.run(shake_ticks, A)
    console.ticks_until("cam", 3)
    return console.scene.tumble_seed, console.scene.tumble_steps


def test_the_tumble_follows_the_shake_and_not_the_seed():
    assert tumble_after(30, "R 1") == tumble_after(30, "R 2")
    assert tumble_after(1) == tumble_after(18) != tumble_after(19)
    assert tumble_after(30) != tumble_after(30, tumble_salt=1)


def test_tumbles_are_distinct_and_about_as_long_as_real_ones():
    tumbles = {tumble_after(shake_ticks) for shake_ticks in range(19, 120)}
    steps = sorted(steps for _, steps in tumbles)
    assert len(tumbles) == 101
    assert steps[0] >= 52
    assert 95 <= steps[50] <= 110
    assert steps[-1] <= 212
