import pytest

from rig.games.chyacht.wire import YachtHooks
from rig.protocol.connection import Connection
from tests.protocol.toy_board import Clock, ToyBoard


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("rig.protocol.exchange.time", clock)
    monkeypatch.setattr("rig.protocol.connection.time", clock)
    return clock


@pytest.fixture
def toy(clock):
    return ToyBoard(clock)


@pytest.fixture
def connection(toy):
    """Greeted, and with its frame counter known to be 1."""
    connection = Connection(toy, hooks_for=lambda _: YachtHooks())
    connection.tick(1)
    toy.writes.clear()
    return connection
