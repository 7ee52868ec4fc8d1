"""The virtual board has a real one's vices, seen through plain pyserial."""

import subprocess
import sys
from contextlib import ExitStack

import pytest
import serial

from rig.games.chyacht.save_page import SavePage, SavePages
from rig.protocol.bootloader import Bootloader
from rig.protocol.links.serial_port import SerialLink
from rig.verdict import BadInput
from rig.virtual.process import VirtualProcess, VirtualSettings
from tests.shelf.shelves import until


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(**settings):
            board = stack.enter_context(VirtualProcess(VirtualSettings(**settings)))
            return board, stack.enter_context(serial.serial_for_url(board.port(), timeout=20))

        yield start


def ask(port, text, lines=1):
    port.write(text.encode())
    return [port.readline().decode().strip() for _ in range(lines)]


@pytest.mark.parametrize("socket", [False, True])
def test_every_line_of_a_write_runs_before_any_tick(start, socket):
    _, port = start(socket=socket)
    ask(port, "L1\nJ P\n", 2)
    fresh = "STATE 495 0 0 3 0 0 2 0 | 1 2 3 4 5 0 | 0 0"
    assert ask(port, "K 1\nN 3\nK 0\nN 1\nH\n", 5) == ["OK", "OK", fresh, "OK", "OK 4"]
    assert ask(port, "H\n", 2) == [fresh, "OK"]


def test_it_boots_out_of_lockstep(start):
    _, port = start()
    ask(port, "J P\nK 1\n", 2)
    until(lambda: ask(port, "H\n", 2)[0].split()[6] == "2")


def test_it_knows_no_command_that_the_firmware_lacks(start):
    _, port = start()
    unknown = sorted(set(map(chr, range(33, 127))) - set("?LNKSP!BRFJMVACGH"))
    assert ask(port, "\n".join(unknown) + "\n", len(unknown)) == ["ERR"] * len(unknown)


def test_a_long_or_binary_line_loses_what_came_before(start):
    _, port = start()
    assert ask(port, "M" * 100 + "?\nM 5\x01?\r\n", 2) == ["CHYD 0.1"] * 2


@pytest.mark.parametrize(("version", "readable"), [(1, True), (3, False)])
def test_its_port_goes_and_the_bootloader_answers_on_the_next(start, version, readable):
    board, port = start(bootloader_version=version)
    board.overwrite_page(1, SavePage(purse=77).encode())
    port.write(b"B\n")
    with pytest.raises(serial.SerialException):
        port.read(1)
    link = SerialLink(until(board.port))
    try:
        assert Bootloader(link).hello().version == version
        pages = Bootloader(link).read_pages()
    finally:
        link.close()
    assert (pages and SavePages(*pages).newest().purse) == (77 if readable else None)


def test_its_flash_file_outlives_the_process(start, tmp_path):
    board, _ = start(flash_file=tmp_path / "flash")
    board.overwrite_page(1, SavePage(purse=77).encode())
    board.close()
    _, port = start(flash_file=tmp_path / "flash")
    assert ask(port, "H\n", 2)[0].startswith("STATE 77 ")


def test_another_file_is_never_taken_for_flash(start, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(BadInput, match="not a virtual board's flash file"):
        start(flash_file=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_on_stdio_it_answers_like_the_simulator_and_ends_with_its_input():
    command = [sys.executable, "-m", "rig", "virtual", "--stdio"]
    done = subprocess.run(command, input=b"?\nB\nL1\nJ P\nN 2\n", capture_output=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, b"CHYD 0.1\nERR\nOK\nOK\nOK 2\n")
