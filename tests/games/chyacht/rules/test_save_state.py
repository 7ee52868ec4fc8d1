import pytest

from rig.games.chyacht.rules import Box, DiceSource, IllegalMove, Mode, Options, SaveState, Stats


def roll_and_score(save_state, dice, box):
    save_state.game.roll(DiceSource(forced=[tuple(dice)]))
    return save_state.score(box)


def finish_with(mode, *totals, purse=500):
    """Play the last turn of a game that ends on these totals."""
    save_state = SaveState(purse)
    game = save_state.start_game(mode)
    for card, total in zip(game.cards, totals, strict=True):
        card.boxes = [0] * 12 + [total]
    game.round, game.seat = 12, len(totals) - 1
    game.card.boxes[Box.ONES] = None
    roll_and_score(save_state, [2, 2, 3, 3, 6], Box.ONES)
    return save_state


def test_seed_0_gives_the_firmwares_first_dice():
    source = DiceSource()
    source.seed(0)
    assert source.throw((0,) * 5, held=0) == (2, 6, 3, 1, 6)


def test_held_dice_and_forced_rolls_take_no_step():
    source = DiceSource()
    source.force([5] * 5)
    assert source.throw((1,) * 5, held=0b00001) == (1, 5, 5, 5, 5)
    assert source.throw((4,) * 5, held=0b01101) == (4, 2, 4, 4, 6)


@pytest.mark.parametrize(
    ("purse", "ante", "left"), [(100, 100, 0), (99, 25, 74), (24, 5, 19), (5, 5, 0), (4, 100, 400)]
)
def test_the_ante_steps_down_to_what_the_purse_covers(purse, ante, left):
    save_state = SaveState(purse, options=Options(ante_index=2))
    assert (save_state.start_game(Mode.SOLO).ante, save_state.purse) == (ante, left)


def test_a_party_game_is_not_staked():
    save_state = SaveState(3)
    save_state.start_game(Mode.PARTY3)
    roll_and_score(save_state, [6] * 5, Box.YACHT)
    assert (save_state.purse, save_state.stats, save_state.game.totals) == (3, Stats(), (50, 0, 0))


@pytest.mark.parametrize(
    ("total", "antes"),
    [(259, 0), (260, 1), (299, 1), (300, 2), (349, 2), (350, 3), (400, 5), (499, 5), (500, 10)],
)
def test_the_solo_paytable(total, antes):
    assert finish_with(Mode.SOLO, total).purse == 495 + 5 * antes


@pytest.mark.parametrize(
    ("dealer", "purse", "wins", "losses"), [(199, 505, 1, 0), (200, 500, 0, 0), (201, 495, 0, 1)]
)
def test_a_win_a_tie_and_a_loss(dealer, purse, wins, losses):
    save_state = finish_with(Mode.DEALER, 200, dealer)
    assert save_state.stats == Stats(1, 200, 0, 0, wins, losses, purse, 5 * wins, 0)
    assert (save_state.purse, save_state.in_progress, save_state.as_saved().game) == (
        purse,
        False,
        None,
    )


@pytest.mark.parametrize(("purse", "times_broke"), [(9, 1), (10, 0)])
def test_broke_is_a_purse_under_5(purse, times_broke):
    assert finish_with(Mode.SOLO, 100, purse=purse).stats.times_broke == times_broke


def test_only_the_first_seat_is_paid_on_the_spot():
    save_state = SaveState(500, options=Options(ante_index=1))
    save_state.start_game(Mode.DEALER).cards[0].boxes[:5] = [3, 6, 9, 12, 15]
    for box in (Box.YACHT, Box.YACHT, Box.SIXES):
        roll_and_score(save_state, [6] * 5, box)
    assert save_state.purse == 475 + 25 + 25 + 5
    assert (save_state.stats.yachts, save_state.stats.upper_bonuses) == (2, 1)


def test_a_roll_is_refused_with_all_held_or_none_left():
    game, source = SaveState(500).start_game(Mode.SOLO), DiceSource()
    game.roll(source)
    game.held = 0b11111
    with pytest.raises(IllegalMove, match="all five dice are held"):
        game.roll(source)
    game.toggle_hold(0)
    game.roll(source)
    game.roll(source)
    with pytest.raises(IllegalMove, match="no rolls are left"):
        game.roll(source)
