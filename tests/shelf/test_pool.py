import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.shelf import pool
from rig.shelf.errors import BoardsBusy
from rig.shelf.journal import Topic
from rig.shelf.pool import QueuePlace, waiters
from rig.verdict import RigError
from tests.shelf.shelves import SERIAL_1, SERIAL_2, on_usb, until, virtual

HOLD_FOR_EVER = f"""
import sys
from rig.shelf.pool import BoardLock
lock = BoardLock({SERIAL_1!r})
print(lock.take(), flush=True)
sys.stdin.read()
"""


@pytest.fixture
def two_boards(shelves):
    """Claims never open a port, so these need not exist."""
    return shelves.write(on_usb("one"), on_usb("two", SERIAL_2), wait_minutes=0.5)


def test_two_runs_get_different_boards_and_each_keeps_its_own(shelves):
    shelves.write(virtual("one"), virtual("two"))
    first, second = shelves.open(), shelves.open()
    with first.lease() as a, second.lease() as b:
        assert (a.name, b.name) == ("one", "two")
    first.close()
    with second.lease() as again:
        assert again.connection is b.connection


def test_a_wait_ends_by_naming_the_holder(shelves):
    shelves.write(on_usb(), wait_minutes=0.002)
    with shelves.open().claim("one"), pytest.raises(BoardsBusy) as refusal:
        shelves.open().claim("one")
    assert "no board came free in 0.002 minutes: one is held by " in refusal.value.cause
    assert f"(pid {os.getpid()})" in refusal.value.cause
    assert waiters() == []


def test_a_killed_holder_frees_its_board(two_boards):
    shelf = two_boards.open()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD_FOR_EVER], **pipes) as holder:
        assert holder.stdout.readline().strip() == b"True"
        with pytest.raises(BoardsBusy, match=f"pid {holder.pid}"):
            shelf.claim("one", wait=False)
        holder.kill()
    assert shelf.claim("one", wait=False).board.name == "one"


def test_an_idle_holder_gives_way_without_being_called(two_boards):
    idler = two_boards.open()
    idler.claim("one").release()
    with two_boards.open().claim("one"), pytest.raises(BoardsBusy):
        idler.claim("one", wait=False)


def test_a_busy_holder_gives_way_once_the_other_has_waited_a_turn(two_boards, monkeypatch):
    monkeypatch.setattr(pool, "TURN_S", 0.1)
    monkeypatch.setattr(pool, "IDLE_AFTER_S", 600)
    busy, late = two_boards.open(), two_boards.open()
    busy.claim("one").release()
    with ThreadPoolExecutor() as threads:
        served = threads.submit(late.claim, "one")
        until(lambda: any(waiter.due < time.time() for waiter in waiters()))
        with pytest.raises(BoardsBusy):
            busy.claim("one", wait=False)
        assert served.result().board.name == "one"


def test_a_newcomer_does_not_jump_the_queue_but_a_dead_waiter_loses_its_place(two_boards):
    QueuePlace(0).stand([SERIAL_1])
    shelf = two_boards.open()
    with pytest.raises(BoardsBusy):
        shelf.claim("one", wait=False)
    assert shelf.claim("two", wait=False).board.name == "two"
    assert shelf.claim("one").board.name == "one"


def test_four_runs_that_cross_between_two_boards_neither_collide_nor_deadlock(two_boards):
    in_use = {"one": threading.Lock(), "two": threading.Lock()}

    def work(shelf, names):
        for name in names:
            with shelf.claim(name):
                assert in_use[name].acquire(blocking=False)
                time.sleep(0.005)
                in_use[name].release()
        return len(names)

    runs = [two_boards.open() for _ in range(4)]
    with ThreadPoolExecutor(4) as threads:
        done = threads.map(work, runs, [["one", "two"] * 3, ["two", "one"] * 3] * 2)
    assert list(done) == [6, 6, 6, 6]


def test_a_waiter_gives_up_when_its_board_goes_into_quarantine(shelves):
    shelves.write(on_usb())
    holder, waiter = shelves.open(run_id="same"), shelves.open(run_id="same")
    with holder.claim("one"), ThreadPoolExecutor() as threads:
        waiting = threads.submit(waiter.lease)
        until(waiters)
        holder.journal.record(Topic.QUARANTINED, holder.entries[0], "gone")
        assert "no usable board is left (one: gone)" in str(waiting.exception(timeout=30))


def test_an_unwritable_home_is_a_rig_error(two_boards, monkeypatch):
    monkeypatch.setenv("RIG_HOME", str(two_boards.file))
    with pytest.raises(RigError, match=r"cannot keep the rig's records(.|\n)*set RIG_HOME"):
        two_boards.open().claim("one")
