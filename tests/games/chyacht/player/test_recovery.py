"""The save hook: what it shows that a reboot alone cannot, and what it costs a board."""

from dataclasses import replace
from unittest.mock import Mock

import pytest

from rig.games.chyacht.player.player import Player
from rig.games.chyacht.player.recovery import Damage
from rig.games.chyacht.player.saves import check_pages
from rig.games.chyacht.rules import STOCK
from rig.games.chyacht.save_page import SavePage, SavePages, record_bytes, resealed
from rig.runner.runner import Case, run_test
from rig.verdict import ChangedBuild, Findings, Needs, RigError, Verdict
from tests.games.chyacht.changed_board import build
from tests.shelf.shelves import bus, on_usb, shelves

__all__ = ["bus", "shelves"]

HOOKED = replace(STOCK, save_hook=True)
SAVING = Case("saves", "saves", needs=Needs(saves=6))


@pytest.fixture
def config(tmp_path):
    (tmp_path / "firmware.yaml").write_text("save_hook: true")
    return tmp_path / "firmware.yaml"


@pytest.fixture
def hooked(start_board, config):
    board = start_board(tuning_file=config)
    board.entry = Mock(physical=True)
    player = Player(board, config=HOOKED)
    player.new_game()
    player.roll([6, 6, 1, 2, 3])
    return player


def recover(player, damage):
    player.new_game()
    player.recover(damage)


def test_each_damage_is_survived_and_costs_what_was_foreseen(hooked):
    player = hooked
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
def test_a_game_that_trusts_a_bad_page_fails(shelves, config, fault, damage, summary):
    shelf = shelves.open(build(fault, f"--tuning={config}"))
    result = run_test(shelf, lambda player: recover(player, damage), SAVING)
    assert (result.verdict, summary in result.summary) == (Verdict.FAILED, True)


def test_the_owners_save_is_put_back_and_counted_as_wear(shelves, bus, config):
    board = bus.attach(tuning_file=config)
    owners = b"CHBJ" + bytes(range(252))
    board.overwrite_page(0, owners)
    before = board.pages()
    with shelves.write(on_usb()).open(allow_flash=True) as shelf:
        result = run_test(shelf, lambda player: recover(player, "flipped_bit"), SAVING)
        assert (result.verdict, result.findings.saves) == (Verdict.PASSED, 4)
        assert board.pages() != before
    assert board.pages() == before
    assert [it["lifetime"] for it in shelves.open().health()["wear"]] == [6]


def test_a_soft_reboot_reads_both_pages(hooked):
    player = hooked
    player.save()
    player.reboot()
    assert player.pages == SavePages(*player.board.process.pages())


@pytest.mark.parametrize(("layout", "changes"), [("stock", 1), ("other", 0)])
def test_a_save_of_another_version_is_a_change_until_it_is_declared(hooked, layout, changes):
    hooked.save()
    hooked.reboot()
    pages = [resealed(page, version=2) for page in (hooked.pages.a, hooked.pages.b)]
    hooked.saved.config = replace(HOOKED, save_layout=layout)
    check_pages(SavePages(*pages), hooked._saves, findings := Findings())
    assert [type(it) for it in findings.deferred] == [ChangedBuild] * changes
    assert [it.check for it in findings.not_checked] == ["save pages"]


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
    assert (
        SavePages(
            resealed(page, number=0, version=2), resealed(page, number=0xFFFF)
        ).newest_record()
        == 0
    )
