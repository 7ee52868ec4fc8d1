"""The save hook: what it shows that a reboot alone cannot, and what it costs a board."""

from dataclasses import replace
from unittest.mock import Mock

import pytest

from rig.games.chyacht.player.player import Player
from rig.games.chyacht.player.recovery import Damage
from rig.games.chyacht.rules import STOCK
from rig.games.chyacht.save_page import SavePage, SavePages, record_bytes, resealed
from rig.verdict import FirmwareFailure, RigError

HOOKED = replace(STOCK, save_hook=True)


@pytest.fixture
def hooked(start_board, tmp_path):
    (config := tmp_path / "firmware.yaml").write_text("save_hook: true")

    def start(*faults, physical=True):
        board = start_board(tuning_file=config, faults=faults)
        board.entry = Mock(physical=physical)
        player = Player(board, config=HOOKED)
        player.new_game()
        player.roll([6, 6, 1, 2, 3])
        return player

    return start


def test_each_damage_is_survived_and_costs_what_was_foreseen(hooked):
    player = hooked()
    for damage in Damage:
        before = player.board.saves_announced
        player.recover(damage)
        assert player.board.saves_announced - before == damage.writes
        player.expect(dice=[6, 6, 1, 2, 3], rolls_left=2, purse=495)


@pytest.mark.parametrize(
    ("fault", "damage", "summary"),
    [
        ("crc-ignored", "flipped_bit", "loaded a save page that it should have passed over"),
        ("magic-ignored", "other_game", "loaded a save page that it should have passed over"),
        ("counter-does-not-wrap", "wrapped_counter", "the save was lost: an earlier one came back"),
    ],
)
def test_a_game_that_trusts_a_bad_page_fails(hooked, fault, damage, summary):
    with pytest.raises(FirmwareFailure, match=summary):
        hooked(fault, physical=False).recover(damage)


def test_a_soft_reboot_reads_both_pages(hooked):
    player = hooked()
    player.save()
    player.reboot()
    assert player.pages == SavePages(*player.board.process.pages())


def test_without_the_hook_nothing_is_written_and_that_is_said(start_board):
    player = Player(start_board())
    player.new_game()
    player.recover("flipped_bit")
    assert player.board.saves_announced == 0
    assert "no save hook" in player.findings.not_checked[0].reason
    assert "> W" not in player.board.connection.log()


def test_a_hook_that_is_declared_and_missing_is_a_rig_error(start_board):
    player = Player(start_board(), config=HOOKED)
    player.new_game()
    player.save()
    with pytest.raises(RigError, match="declares the save hook"):
        player.reboot()


def test_a_record_is_resealed_whatever_its_length():
    page = SavePage(number=7).encode()
    assert (record_bytes(page), record_bytes(b"\xff" * 256)) == (132, None)
    assert SavePage.decode(resealed(page, number=9)).number == 9
    assert SavePages(resealed(page, number=0, version=2), resealed(page, number=0xFFFF)).newest_record() == 0
