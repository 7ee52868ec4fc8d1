"""The fixtures for tests written in Python."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

import pytest

if TYPE_CHECKING:
    from rig.camera.live import Camera
    from rig.player.player import Player
    from rig.plugin.attempt import Attempt
    from rig.protocol import Connection

ATTEMPT: "pytest.StashKey[Attempt]" = pytest.StashKey()
HANDLES = ("player", "board", "camera")


@pytest.fixture
def rig_attempt(request: pytest.FixtureRequest) -> Iterator["Attempt"]:
    """The lease and verdict behind `board`, `player` and `camera`. Ask for those instead."""
    from rig.plugin.attempt import Attempt

    attempt = request.node.stash[ATTEMPT] = Attempt(request.node)
    yield attempt
    del request.node.stash[ATTEMPT]
    attempt.close()


@pytest.fixture
def player(rig_attempt: "Attempt") -> "Player":
    """Plays CHYacht on a board, and checks every move against the rules."""
    return cast("Player", rig_attempt.handle("player"))


@pytest.fixture
def board(rig_attempt: "Attempt") -> "Connection":
    """The serial debug protocol of the same board."""
    return cast("Connection", rig_attempt.handle("board"))


@pytest.fixture
def camera(rig_attempt: "Attempt") -> "Camera":
    """The calibrated camera that faces the board. The test is skipped if there is none."""
    return cast("Camera", rig_attempt.handle("camera"))
