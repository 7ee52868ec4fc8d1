import json
import subprocess
import sys

import pytest

from rig.shelf.errors import OverBudget
from rig.shelf.health import describe_health
from rig.shelf.wear import Ledger
from rig.verdict import BadInput, Needs, Skip
from tests.shelf.shelves import SERIAL_1, SERIAL_2, on_usb, virtual

COUNT_SAVES = f"""
import sys
from rig.shelf.wear import Ledger
for _ in range(int(sys.argv[1])):
    with Ledger({SERIAL_1!r}).changing() as counts:
        counts.add_one("run")
    print(flush=True)
"""


@pytest.fixture
def thrifty(shelves):
    return shelves.write(on_usb(), flash_writes=True, wear={"per_run": 3, "lifetime": 5})


def save(shelf, times, name="one"):
    try:
        with shelf.claim(name) as board:
            for _ in range(times):
                board.before_save()
    finally:
        shelf.close()


def lifetime():
    return Ledger(SERIAL_1).read().lifetime


def test_workers_share_the_budget_of_their_run(thrifty):
    save(thrifty.open(run_id="tonight"), 2)
    with pytest.raises(OverBudget, match="one: 3 saves in this run of 3 allowed, 3 in its life"):
        save(thrifty.open(run_id="tonight"), 2)
    assert lifetime() == 3


def test_the_lifetime_budget_spans_runs_until_it_is_lifted(thrifty):
    save(thrifty.open(), 3)
    with pytest.raises(OverBudget, match=r"5 in its life of 5(.|\n)*pass --rig-over-budget"):
        save(thrifty.open(), 3)
    save(thrifty.open(over_budget=True), 4)
    assert lifetime() == 9


def test_the_cost_is_stated_before_and_reported_after(thrifty):
    shelf = thrifty.open()
    assert shelf.check_cost(2) == (
        "flash wear: this run makes about 2 saves; the budget allows 3 on one"
    )
    assert "an unknown number of saves" in shelf.check_cost(None)
    assert shelf.check_cost(0) == ""
    with pytest.raises(OverBudget, match="4 saves more would pass the flash wear budget"):
        shelf.check_cost(4)
    save(shelf, 2)
    assert describe_health(shelf.health()) == [
        "flash wear on one: 2 saves in this run of 3 allowed, 2 in its life of 5"
    ]


def test_a_cost_may_be_shared_unless_each_board_must_bear_it(shelves):
    boards = on_usb("one"), on_usb("two", SERIAL_2, wear={"per_run": 6})
    shelf = shelves.write(*boards, flash_writes=True, wear={"per_run": 3}).open()
    assert "9 saves in all; the budget allows 3 on one, 6 on two" in shelf.check_cost(9)
    assert [entry.name for entry in shelf.suitable(Needs(saves=4))] == ["two"]
    with pytest.raises(OverBudget):
        shelf.check_cost(10)
    with pytest.raises(OverBudget, match=r"\(one: [^;]*\)"):
        shelf.check_cost(4, each=True)


def test_the_ledger_follows_the_board_and_not_its_name(shelves):
    save(shelves.write(on_usb("old"), flash_writes=True).open(), 1, "old")
    remote = on_usb("new", port="rfc2217://127.0.0.1:1")
    save(shelves.write(remote, flash_writes=True).open(), 1, "new")
    assert json.loads(Ledger(SERIAL_1).file.read_text()) == {
        "version": 1,
        "board": SERIAL_1,
        "saves": 2,
        "runs": {"run-0": 1, "run-1": 1},
    }


def test_without_leave_nothing_is_counted(shelves):
    shelf = shelves.write(on_usb()).open()
    assert shelf.check_cost(10**6) == ""
    with pytest.raises(Skip, match="--rig-allow-flash"):
        save(shelf, 1)
    assert lifetime() == 0


def test_a_virtual_board_wears_only_if_it_is_given_a_budget(shelves):
    assert shelves.open().check_cost(10**6) == ""
    with pytest.raises(OverBudget):
        save(shelves.write(virtual("one"), wear={"per_run": 1}).open(), 2)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "it is not JSON"),
        (b'{"version": 1, "sav', "it is not JSON"),
        (b"\0" * 64, "damaged"),
        (b"[" * 100_000, "it is not JSON"),
        (b"[]", "it has no version"),
        (b'{"version": 1}', "a count is missing"),
        (b'{"version": 1, "saves": -1}', "not a whole number"),
        (b'{"version": 1, "saves": true}', "not a whole number"),
        (b'{"version": 1, "saves": 1, "runs": {"a": 2}}', "add up to more"),
        (b'{"version": 1, "saves": 1, "board": "other"}', "another board's"),
        (b'{"version": 2, "saves": 1}', "upgrade chyacht-rig"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_damaged_ledger_stops_saving_and_is_left_as_it_is(thrifty, contents, cause):
    file = Ledger(SERIAL_1).file
    file.parent.mkdir()
    file.write_bytes(contents)
    shelf = thrifty.open(over_budget=True)
    assert shelf.check_cost(0) == ""
    for attempt in (lambda: shelf.check_cost(1), lambda: save(shelf, 1)):
        with pytest.raises(BadInput, match=cause) as refusal:
            attempt()
        assert refusal.value.file == file
    assert file.read_bytes() == contents


def test_a_ledger_can_be_restored_by_hand_on_windows(thrifty):
    Ledger(SERIAL_1).file.parent.mkdir()
    Ledger(SERIAL_1).file.write_text('{"version": 1, "saves": 4}\r\n', encoding="utf-16")
    save(thrifty.open(), 1)
    assert lifetime() == 5


def counter(saves):
    return subprocess.Popen([sys.executable, "-c", COUNT_SAVES, str(saves)], stdout=subprocess.PIPE)


def test_processes_that_count_at_once_lose_nothing():
    for process in [counter(25) for _ in range(3)]:
        process.communicate(timeout=120)
    assert lifetime() == 75


def test_a_killed_process_leaves_every_save_that_it_went_on_to_make():
    with counter(10**6) as process:
        made = [process.stdout.readline() for _ in range(10)]
        process.kill()
        made += process.stdout.readlines()
    assert lifetime() in (len(made), len(made) + 1)
