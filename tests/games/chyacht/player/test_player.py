import random
import time

import pytest

from rig.games.chyacht import wire
from rig.games.chyacht.errors import WedgedCam
from rig.games.chyacht.player.player import Player, Shakes
from rig.games.chyacht.player.throw import FrameBudget
from rig.games.chyacht.rules import STOCK, Box, FirmwareConfig, IllegalMove
from rig.games.chyacht.save_page import SavePages
from rig.games.chyacht.wire import Cam
from rig.player import PlayerSettings
from rig.protocol import commands
from rig.protocol.commands import Button
from rig.verdict import FirmwareFailure, LostSave, ModelMismatch, Skip

YACHT_OF_FOURS = [4, 4, 4, 4, 4]


@pytest.fixture(scope="module")
def stock_board(start_board):
    return start_board()


@pytest.fixture(scope="module", params=[1, 4 / 3, 0.6], ids=["stock", "slower", "faster"])
def any_board(request, start_board, stock_board):
    return stock_board if request.param == 1 else start_board(retime=request.param, tumble_salt=7)


@pytest.fixture(params=["hurried", "player"])
def any_player(request, any_board):
    player = Player(any_board)
    player.pace = request.param
    return player


@pytest.fixture
def hurried(stock_board):
    return Player(stock_board)


def test_a_joker_survives_a_reboot(any_player):
    player = any_player
    player.new_game(seed=1)
    player.turn(YACHT_OF_FOURS, "yacht")
    player.roll([4, 4, 1, 2, 3])
    player.hold([1, 2])
    player.roll([4, 4, 4])
    player.refuse("ones", "full_house", "yacht")
    player.save()
    player.reboot()
    player.expect(can_continue=True, purse=500)
    player.continue_game()
    player.score("fours")
    player.expect(total=170, purse=505, round=3, boxes={"yacht": 50, "ones": None}, bonus_yachts=1)
    player.expect(stats={"yachts": 2, "games": 0}, cursor="roll")
    player.finish()


def test_the_dealer_plays_as_the_real_firmware_did(any_player):
    player = any_player
    player.new_game("dealer", seed=99)
    player.turn([2, 2, 2, 5, 6], "twos")
    player.expect(totals=[6, 21], dice=[5, 4, 4, 3, 5], seat=1, round=2)


def test_a_save_in_the_dealers_turn_resumes_it(any_player):
    player = any_player
    player.new_game("dealer", seed=99)
    player.roll([2, 2, 2, 5, 6])
    player.score("twos", dealer="stop")
    player.expect(seat=2, rolls_left=3, cursor="none")
    player.save()
    player.reboot(hard=True)
    player.continue_game()
    player.expect(seat=2, options={"ante": 5})
    player.settle()
    player.expect(totals=[6, 21], boxes={"chance": 21}, of_seat=2)


def test_forced_rolls_that_the_dealer_does_not_need_are_not_left_queued(any_player):
    player = any_player
    player.new_game("dealer", seed=0)
    player.roll([1, 1, 2, 2, 3])
    player.score("chance", dealer=[[6] * 5, [1] * 5, [1] * 5])
    player.roll()
    player.expect(totals=[9, 50], dice=[2, 6, 3, 1, 6])


def test_a_finished_game_leaves_its_purse_and_nothing_to_continue(any_board):
    player = Player(any_board)
    player.new_game(seed=5)
    player.autoplay()
    player.expect(total=396, purse=521, over=True, round=13, stats={"games": 1})
    player.reboot(hard=True)
    player.expect(purse=521, can_continue=False, totals=[])
    assert player.findings.saves == 1


def test_autoplay_stops_after_so_many_of_the_players_turns(any_player):
    any_player.new_game("dealer", seed=2)
    any_player.autoplay(2)
    any_player.expect(seat=1, round=3, rolls_left=3, cursor="roll")


@pytest.mark.parametrize("seed", range(4))
def test_random_presses_raise_no_false_alarm_and_every_save_is_announced(any_board, seed):
    chance = random.Random(seed)
    player = Player(any_board)
    announced, written = any_board.saves_announced, any_board.process.counts()["flash_writes"]
    player.new_game(chance.choice(["solo", "dealer", "party3"]), seed=seed)
    for _ in range(150):
        buttons = chance.choices(
            list(Button), [12, 4, 3, 3, 2, 2, 1, 1], k=chance.choice([1, 1, 2])
        )
        player.press(*buttons, ticks=chance.choice([1, 1, 3, 30]))
        player.wait(chance.choice([1, 2, 25, 90]))
    written = any_board.process.counts()["flash_writes"] - written
    assert player.findings.saves == written == any_board.saves_announced - announced


def test_a_hurried_turn_costs_68_ticks(hurried, stock_board):
    hurried.new_game()
    connection = stock_board.connection
    ticks, round_trips = connection.ticks, connection.round_trips
    hurried.turn([1, 2, 3, 3, 6], "chance")
    assert connection.ticks - ticks == 68
    assert connection.round_trips - round_trips <= 12


def test_what_an_earlier_test_left_does_not_reach_the_next(hurried, stock_board):
    hurried.new_game("party3", ante=100, speed="fast", felt="red")
    hurried.set_options(sound=False)
    stock_board.connection.send(wire.force([6] * 5), wire.autoplay(True), commands.ticks(40))
    assert stock_board.connection.state().cam is Cam.COMING_IN
    written = stock_board.process.counts()["flash_writes"]

    player = Player(stock_board)
    player.new_game(seed=0)
    player.roll()
    player.expect(dice=[2, 6, 3, 1, 6], purse=495, cursor="die 1")
    player.expect(options={"ante": 5, "speed": "normal", "felt": "green", "sound": True})
    assert stock_board.process.counts()["flash_writes"] == written


def test_the_same_test_never_writes_the_same_save_twice(stock_board):
    purses = set()
    for _ in range(3):
        player = Player(stock_board)
        player.new_game()
        player.save()
        player.expect(purse=495)
        purses.add(SavePages(*stock_board.process.pages()).newest().purse)
    assert len(purses) == 3


def test_a_board_is_restored_running_even_in_the_middle_of_a_shake(hurried, stock_board):
    hurried.new_game()
    stock_board.connection.send(commands.buttons(Button.A), commands.ticks(5))
    hurried.restore()
    connection = stock_board.connection
    frame, deadline = connection.screenshot().frame, time.monotonic() + 10
    while connection.screenshot().frame < frame + 3:
        assert time.monotonic() < deadline, "the board is still in lockstep"
    assert not connection.state().busy
    Player(stock_board).new_game()


def test_a_wedged_cam_is_a_rig_error_with_a_remedy(start_board):
    board = start_board()
    board.connection.send(wire.jump("P"), commands.buttons(Button.A), commands.ticks(3))
    board.connection.send(wire.jump("P"), commands.ticks(1))
    with pytest.raises(WedgedCam, match="real reset"):
        Player(board).new_game()


def test_a_lean_build_plays_but_skips_saving(start_board):
    player = Player(start_board(lean=True))
    player.new_game()
    player.turn(YACHT_OF_FOURS, "yacht")
    player.finish()
    with pytest.raises(Skip, match="-DCHYD_FULL"):
        player.save()
    with pytest.raises(Skip, match="-DCHYD_FULL"):
        player.new_game(ante=25)


def test_an_unpaid_bonus_is_explained(start_board):
    player = Player(start_board(faults=("no-yacht-bonus",)))
    player.new_game()
    player.turn(YACHT_OF_FOURS, "yacht")
    with pytest.raises(ModelMismatch) as failure:
        player.turn(YACHT_OF_FOURS, "fours")
    assert str(failure.value.mismatches[0]) == (
        "total   expected 170, board says 70   (50 + 20 in fours + 100 for a second yacht)"
    )
    assert player.differences(total=70, round=3) == []


def test_a_dropped_save_shows_even_on_flash_left_by_the_same_test(start_board, tmp_path):
    def save_and_reboot(board):
        player = Player(board)
        player.new_game()
        player.roll([1, 2, 3, 4, 6])
        player.save()
        player.reboot()

    save_and_reboot(start_board(flash_file=tmp_path / "flash"))
    with pytest.raises(LostSave, match="an earlier one came back"):
        save_and_reboot(start_board(flash_file=tmp_path / "flash", faults=("save-dropped",)))


def test_a_retuned_house_passes_only_the_legal_check(start_board):
    board = start_board(faults=("house-is-greedy",))
    lenient = Player(board, config=FirmwareConfig(house="legal"))
    lenient.new_game("dealer", seed=3)
    lenient.autoplay(4)
    lenient.expect(round=5)
    strict = Player(board, config=STOCK)
    strict.new_game("dealer", seed=3)
    with pytest.raises(ModelMismatch):
        strict.autoplay(4)


def test_a_wrong_expectation_names_each_value(hurried):
    hurried.new_game()
    hurried.roll([1, 2, 3, 4, 6])
    with pytest.raises(FirmwareFailure) as failure:
        hurried.expect(rolls_left=3, held=[2], cursor=Box.CHANCE, boxes={"ones": 1}, purse=495)
    assert [(m.field, m.expected, m.actual) for m in failure.value.mismatches] == [
        ("rolls_left", "3", "2"),
        ("held", "[2]", "[]"),
        ("cursor", "chance", "die 1"),
        ("ones", "1", "open"),
    ]


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (lambda p: p.roll([7, 1, 1, 1, 1]), "a die shows 1 to 6, not 7"),
        (lambda p: p.roll([1, 2]), "got 2 dice: give all five"),
        (lambda p: p.score("ones"), "nothing has been rolled"),
        (lambda p: p.hold([1]), "nothing has been rolled"),
        (lambda p: p.hold([0]), "numbered 1 to 5"),
        (lambda p: p.refuse("roll"), "the rules allow a roll"),
        (lambda p: p.reboot(), "before a save"),
        (lambda p: p.continue_game(), "save first"),
        (lambda p: p.press("START", ticks=180), "leaves the game"),
        (lambda p: p.press("strat"), "did you mean 'start'"),
        (lambda p: p.wait(0), "from 1 up"),
        (lambda p: p.expect(totl=3), "did you mean total"),
        (lambda p: p.set_options(ante=7), r"one of \[5, 25, 100\]"),
    ],
)
def test_an_illegal_move_is_refused_and_changes_nothing(hurried, move, message):
    hurried.new_game()
    before = hurried.state
    with pytest.raises(IllegalMove, match=message):
        move(hurried)
    assert hurried.board.connection.state() == before


def test_a_frame_budget_is_not_applicable_where_the_figures_are_zero(hurried):
    hurried.new_game()
    hurried.roll(budget=FrameBudget(worst_ms=1))
    assert [not_checked.check for not_checked in hurried.findings.not_checked] == ["frame budget"]


def test_a_frame_budget_holds_real_figures_to_their_limits(start_board):
    player = Player(start_board(perf=True))
    player.new_game()
    player.roll(budget=FrameBudget(worst_ms=30, stack_bytes=2048))
    assert player.findings.frame_times[0].frames > 50
    with pytest.raises(FirmwareFailure, match="stack_bytes expected at most 100"):
        player.roll(budget=FrameBudget(stack_bytes=100))


def test_the_runs_seed_varies_the_shakes_of_a_game_with_its_own_seed():
    def shakes(run_seed):
        source = Shakes(101, PlayerSettings(run_seed=run_seed))
        return tuple(source.next(None, varied=True) for _ in range(5))

    assert len({shakes(None), shakes(1), shakes(2)}) == 3
    assert shakes(2) == shakes(2)


def test_a_screen_is_held_to_the_one_remembered(stock_board):
    player = Player(stock_board)
    player.new_game()
    player.roll([1, 2, 3, 4, 6])
    player.wait(100)
    player.remember()
    with pytest.raises(FirmwareFailure, match="nothing on the screen shows"):
        player.see_different()
    player.press("right")
    player.see_different()
    with pytest.raises(FirmwareFailure, match="does not come back"):
        player.see_same()
    player.press("left")
    player.see_same()


def test_a_cursor_on_the_wrong_box_is_put_down_to_the_wrong_offer(start_board):
    player = Player(start_board(faults=("pair-breaks-straight",)))
    player.new_game()
    player.roll([2, 3, 3, 4, 5])
    player.wait(100)
    with pytest.raises(ModelMismatch) as caught:
        player.press("up")
    assert str(caught.value.mismatches[0]).startswith(
        "small_straight offer expected 30, screen shows 0"
    )
