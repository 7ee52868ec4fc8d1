"""A power cut at any byte of a save leaves the older or the newer one, whole."""

import pytest

from rig.games.chyacht.player.player import Player
from rig.games.chyacht.rules import Box
from rig.games.chyacht.rules.controls import RIGHT, A
from rig.games.chyacht.save_page import SavePage, SavePages
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import open_shelf
from rig.verdict import BoardFault
from rig.virtual.flash import WRITE_STEPS, Flash, PowerCut
from tests.games.chyacht.virtual.console import Console


def flash_holding(*pages):
    flash = Flash()
    for page, data in enumerate(pages):
        flash.overwrite(page, data)
    return flash


def pages_of(flash):
    return flash.read(0), flash.read(1)


def play_and_save(flash, purse):
    console = Console(f"M {purse}", "J 3", flash=flash)
    console.turn("66666", Box(purse % 13))
    console.roll("12234")
    console.tap(RIGHT, A)
    console.save_and_quit()


def loaded(flash):
    return Console(flash=flash).line, SavePages(*pages_of(flash)).newest()


@pytest.mark.parametrize("number", [1, 2, 32767, 65534, 65535, 0])
def test_a_cut_at_every_byte_of_the_erase_and_the_write(number):
    """`number` is the older save's. Both pages hold a game, as on a board in use."""
    flash, first = Flash(), SavePage((number - 2) % 65536)
    flash.overwrite(first.page, first.encode())
    play_and_save(flash, 111)
    play_and_save(flash, 222)
    before, older = pages_of(flash), loaded(flash)
    play_and_save(flash, 333)
    newer = loaded(flash)
    assert (older[1].number, newer[1].number) == (number, (number + 1) % 65536)

    outcomes = []
    for step in range(WRITE_STEPS + 1):
        flash = flash_holding(*before)
        flash.cut_power_at_step = step
        with pytest.raises(PowerCut):
            play_and_save(flash, 333)
        outcomes.append(loaded(flash))
    whole_from = outcomes.index(newer)
    assert outcomes == [older] * whole_from + [newer] * (len(outcomes) - whole_from)
    assert 256 + 128 < whole_from <= 256 + 132  # Once the CRC is in.


@pytest.mark.parametrize(("step", "rolls_left"), [(100, 2), (300, 2), (400, 1)])
def test_the_whole_board_restarts_on_a_sound_save_after_a_cut(step, rolls_left):
    with open_shelf(ShelfRequest(boards=("virtual",))) as shelf, shelf.lease() as board:
        player = Player(board)
        player.new_game()
        player.roll([1, 2, 3, 4, 6])
        player.save()
        player.continue_game()
        player.roll([6, 6, 6, 5, 5])
        board.device.process.cut_power_in_next_save(step)
        with pytest.raises(BoardFault):
            player.save()
        board.disconnect()
        board.connect(wait=True)
        state = board.connection.state()
    assert state.rolls_left == rolls_left
    assert tuple(state.dice) == {2: (1, 2, 3, 4, 6), 1: (6, 6, 6, 5, 5)}[rolls_left]
