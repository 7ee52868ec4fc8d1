import time
from contextlib import ExitStack

import pytest

from rig.games.chyacht.game import CHYacht
from rig.protocol.connection import Connection
from rig.protocol.links.serial_port import SerialLink
from rig.virtual.process import VirtualProcess
from rig.virtual.settings import VirtualSettings


class BenchBoard:
    """A virtual board with no shelf and no camera."""

    can_reset = True
    game = CHYacht()

    def __init__(self, process):
        self.process = process
        self.connection = Connection(SerialLink(process.port()), None, lambda _: self.game.hooks())
        self.saves_announced = 0

    def reset(self):
        self.process.power_cycle()
        self.connection.attach(SerialLink(self._port_after_reset()))
        return self.process.pages()

    def _port_after_reset(self):
        deadline = time.monotonic() + 10
        while not (port := self.process.port()) and time.monotonic() < deadline:
            time.sleep(0.01)
        return port

    def before_save(self):
        self.saves_announced += 1

    def restore(self):
        self.game.restore(self.connection)

    def camera(self):
        return None


@pytest.fixture(scope="module")
def start_board():
    with ExitStack() as stack:

        def start(**settings):
            board = BenchBoard(stack.enter_context(VirtualProcess(VirtualSettings(**settings))))
            stack.callback(board.connection.close)
            return board

        yield start
