import os
import subprocess
import sys
from contextlib import closing

import pytest

from rig.games.chyacht import wire
from rig.jobs.boards import survey, unshelved
from rig.protocol import commands
from rig.protocol.commands import Button
from rig.protocol.connection import Connection
from rig.protocol.links.serial_port import SerialLink
from rig.shelf.wear import Ledger
from tests.shelf.shelves import BRIEF, SERIAL_1, SERIAL_2, bus, on_usb, shelves, virtual

__all__ = ["bus", "shelves"]


def test_each_board_shows_its_state_and_build(shelves):
    shelves.write(
        virtual("full"),
        virtual("lean", lean=True),
        virtual("dead", dead=True),
        virtual("release", release=True),
        virtual("other", greeting="CHBJ 0.2"),
        virtual("empty", no_game=True),
        reply_seconds=BRIEF["reply_seconds"],
        boot_seconds=3,
    )
    assert [(row.state, row.build) for row in survey(shelves.open())] == [
        ("ready", "CHYD 0.1, full"),
        ("ready", "CHYD 0.1, lean"),
        ("absent", ""),
        ("silent", ""),
        ("ready", "CHBJ 0.2"),
        ("bootloader", ""),
    ]


def test_a_held_board_and_a_stranger_are_listed_but_not_touched(shelves, bus):
    held, stranger = bus.attach(), bus.attach(SERIAL_2)
    shelves.write(on_usb(flash_writes=True))
    with shelves.open().claim("one") as lease:
        lease.before_save()
        shelf = shelves.open()
        (row,) = survey(shelf)
    assert (row.state, row.wear) == ("in use", "1 of 10,000 saves")
    assert f"(pid {os.getpid()})" in row.holder
    assert [board.serial for board in unshelved(shelf)] == [SERIAL_2]
    assert held.counts()["ticks"] == stranger.counts()["ticks"] == 0


def test_the_command_prints_names_as_they_are_and_points_at_a_damaged_ledger(shelves, tmp_path):
    shelves.write(on_usb("[red]one"))
    Ledger(SERIAL_1).file.parent.mkdir()
    Ledger(SERIAL_1).file.write_text("{")
    command = [sys.executable, "-m", "rig", "boards"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0
    assert done.stdout.splitlines()[1].split() == [
        *("[red]one", f"usb:{SERIAL_1}", "absent", "-", "-", "ledger", "damaged")
    ]
    assert f"{Ledger(SERIAL_1).file}: the wear ledger is damaged" in done.stdout


@pytest.mark.parametrize("screen", ["P", "O"], ids=["in a shake", "in the options"])
def test_no_command_that_only_reports_disturbs_play(rig, shelves, bus, screen):
    def look():
        with closing(Connection(SerialLink(board.port()))) as connection:
            state, screenshot = connection.send(wire.state(), commands.screenshot())
            return state, screenshot.frame, screenshot.raw, board.counts()

    board = bus.attach()
    with closing(Connection(SerialLink(board.port()))) as connection:
        connection.send(wire.jump(screen), commands.buttons(Button.A), commands.ticks(25))
    before = look()
    shelves.write(on_usb())
    for command, told in (("boards", "CHYD 0.1"), ("shot", "shot.png"), ("doctor", "not checked")):
        done = rig(command)
        assert (done.status, told in done.out, look()) == (0, True, before)
    assert "a full debug build" in rig("doctor", "--interrupt").out
