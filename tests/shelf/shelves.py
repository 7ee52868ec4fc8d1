"""Shelves, and a USB bus, for the tests of the shelf and the runner."""

import os
import time
from dataclasses import replace

import pytest
import yaml
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import open_shelf
from rig.virtual.process import VirtualProcess, VirtualSettings

SERIAL_1 = "CG0123456789ABCDEF00000001"
SERIAL_2 = "CG0123456789ABCDEF00000002"
# For tests that sit out a deadline. Any shorter, and a busy machine would miss it by itself.
BRIEF = {"reply_seconds": 0.7, "boot_seconds": 1.5}
if os.name == "nt":  # The virtual board takes seconds to load its libraries there.
    BRIEF = {"reply_seconds": 3, "boot_seconds": 8}

needs_pty = pytest.mark.skipif(os.name == "nt", reason="a socket has no path and no baud rate")


def virtual(name, *, board=None, **settings):
    """On a pty, which takes the same code in pyserial as a board's port."""
    return {"name": name, "virtual": {"socket": False, **settings}, **(board or {})}


def on_usb(name="one", serial=SERIAL_1, **more):
    return {"name": name, "serial": serial, **more}


def listed(device, serial=SERIAL_1, product="CHGame", ids=(0x16C0, 0x27DD)):
    port = ListPortInfo(device, skip_link_detection=True)
    port.vid, port.pid = ids
    port.serial_number, port.manufacturer, port.product = serial, product, product
    port.description = product
    return port


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return answer


class Shelves:
    """Each `open` is another run on the same shelf file, unless it is given a run's id."""

    def __init__(self, folder):
        self.file = folder / "shelf.yaml"
        self.request = ShelfRequest(root=str(folder))
        self.opened = []

    def write(self, *boards, **settings):
        self.file.write_text(yaml.safe_dump({**settings, "boards": list(boards)}))
        return self

    def open(self, *specs, **terms):
        terms.setdefault("run_id", f"run-{len(self.opened)}")
        self.opened.append(open_shelf(replace(self.request, boards=specs, **terms)))
        return self.opened[-1]


class Bus:
    """What pyserial lists. Its virtual boards come and go with their ports."""

    def __init__(self):
        self.others = []
        self.boards = []

    def attach(self, serial=SERIAL_1, **settings):
        self.boards.append(VirtualProcess(VirtualSettings(serial=serial, **settings)).start())
        return self.boards[-1]

    def comports(self):
        ports = [(board.port(), board.settings.serial) for board in self.boards]
        return self.others + [listed(port, serial) for port, serial in ports if port]


@pytest.fixture
def bus(monkeypatch):
    bus = Bus()
    monkeypatch.setattr(list_ports, "comports", bus.comports)
    yield bus
    for board in bus.boards:
        board.close()


@pytest.fixture
def shelves(tmp_path, bus):
    shelves = Shelves(tmp_path)
    yield shelves
    for shelf in shelves.opened:
        shelf.close()
