from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from rig.games.chyacht.player.player import Player
from rig.games.chyacht.save_page import SavePages
from rig.games.chyacht.soak.cycles import SaveCycles
from rig.player import PlayerSettings
from rig.runner.runner import Case, run_test
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import open_shelf
from rig.verdict import FirmwareFailure, Needs, StepRecord


def saves_of(board, cycles, seed=1):
    player = Player(board)
    soak = SaveCycles(player, seed)
    saves = []
    for _ in range(cycles):
        soak.cycle(hard=False)
        saves.append(player.saved)
    return saves


def test_a_seed_decides_the_play_and_no_two_saves_are_alike(start_board):
    board = start_board()
    first, again, other = (saves_of(board, 8, seed) for seed in (1, 1, 2))
    games = [[save.game for save in saves] for saves in (first, again, other)]
    assert games[0] == games[1] != games[2]
    assert len({save.purse for save in first}) == 8
    assert board.saves_announced == 24


def test_a_failure_tells_the_cycle_its_moves_and_the_scenarios_line(start_board):
    player = Player(start_board(faults=("save-dropped",)))
    player.findings.steps.append(StepRecord("soak", 12))
    with pytest.raises(FirmwareFailure, match="the save was lost") as caught:
        SaveCycles(player, 1).run(5)
    step = player.findings.steps[-1]
    assert (step.line, step.text[:13], step.text[-17:]) == (
        12,
        "cycle 1: new ",
        "save, soft reboot",
    )
    assert "save-pages.txt" in [attachment.filename for attachment in caught.value.attachments]


def test_a_lost_save_is_headlined_as_one_and_pictured_after_the_fade():
    with open_shelf(ShelfRequest(boards=("virtual:fault=save-dropped",))) as shelf:
        case = Case("soak", "soak", needs=Needs(saves=1))
        result = run_test(
            shelf, lambda player: SaveCycles(player, 1).run(1), case, PlayerSettings()
        )
    assert (result.summary, result.mismatches) == ("the save was lost: the game started afresh", [])
    assert "to make this save unique" in result.notes[0]
    brightest = {
        each.filename: Image.open(BytesIO(each.data)).convert("L").getextrema()[1]
        for each in result.attachments
        if each.filename.endswith(".png")
    }
    assert brightest == {"failing-screen.png": 255, "last-screen.png": 255}


def test_a_number_skipped_between_two_readings_of_the_pages_is_found(start_board):
    board = start_board()
    player = Player(board)
    soak = SaveCycles(player, 1)
    soak.cycle(hard=True)
    save = SavePages(*board.process.pages()).newest()
    board.process.overwrite_page(save.page, replace(save, number=save.number + 2).encode())
    player.reboot()
    player.continue_game()
    soak.run(3)
    with pytest.raises(FirmwareFailure, match="number  expected 5, page says 7"):
        soak.cycle(hard=True)


@pytest.mark.slow
def test_a_few_hundred_cycles_fill_every_field_of_a_save(start_board):
    board = start_board()
    saves = saves_of(board, 640)
    games = [save.game for save in saves if save.game]
    assert board.saves_announced == 640
    assert board.connection.ticks <= 200 * 640
    assert sum(game.has_rolled for game in games) > 0.7 * 640
    assert len(games) < 640
    assert {game.mode for game in games} == {0, 1, 2, 3, 4}
    assert {game.seat for game in games} == {0, 1, 2, 3}
    assert {game.rolls_left for game in games} == {0, 1, 2, 3}
    assert len({game.held for game in games}) == 32
    assert any(game.is_dealers_turn for game in games)
    assert any(card.bonus_yachts for game in games for card in game.cards)
    for option, values in (("ante_index", 3), ("speed", 2), ("felt", 4), ("sound", 2)):
        assert len({getattr(save.options, option) for save in saves}) == values


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_fourth_card_is_tried_well_within_one_runs_budget(start_board, seed):
    player = Player(start_board(faults=("save-forgets-last-card",)))
    with pytest.raises(FirmwareFailure):
        SaveCycles(player, seed).run(250)
