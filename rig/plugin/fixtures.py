"""The fixtures and marks for tests written in Python."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

import pytest

if TYPE_CHECKING:
    from rig.camera.camera import Camera
    from rig.player import BasicPlayer
    from rig.plugin.board_test import BoardTest
    from rig.protocol.connection import Connection

DESELECTED: "pytest.StashKey[list[pytest.Item]]" = pytest.StashKey()
BOARD_TEST: "pytest.StashKey[BoardTest]" = pytest.StashKey()
HANDLES = ("player", "board", "camera")


@pytest.fixture
def rig_attempt(request: pytest.FixtureRequest) -> Iterator["BoardTest"]:
    """The lease and verdict behind `board`, `player` and `camera`. Ask for those instead."""
    from rig.plugin.board_test import BoardTest

    test = request.node.stash[BOARD_TEST] = BoardTest(request.node)
    yield test
    del request.node.stash[BOARD_TEST]
    test.close()


@pytest.fixture
def player(rig_attempt: "BoardTest") -> "BasicPlayer":
    """Plays the board's game. CHYacht's player checks every move against the rules."""
    return cast("BasicPlayer", rig_attempt.handle("player"))


@pytest.fixture
def board(rig_attempt: "BoardTest") -> "Connection":
    """The serial debug protocol of the same board."""
    return cast("Connection", rig_attempt.handle("board"))


@pytest.fixture
def camera(rig_attempt: "BoardTest") -> "Camera":
    """The calibrated camera that faces the board. The test is skipped if there is none."""
    return cast("Camera", rig_attempt.handle("camera"))


FIXTURE = "rig_attempt"
NEEDS_MARKER = (
    "rig(saves=0, full_build=False, hard_reset=False, camera=False, labels=(), "
    "fresh_start=False, game_id=None): "
    "what a test needs of a CHGame board."
)
SOAK_MARKER = "soak: wears a board's flash, so it is left out unless asked for."


def uses_rig(item: pytest.Item) -> bool:
    """Told by the fixture behind ours, since a project may have a `player` of its own."""
    return FIXTURE in getattr(item, "fixturenames", ())


def leave_out_soaks(session: pytest.Session, items: list[pytest.Item]) -> None:
    option = session.config.option
    if re.search(r"\bsoak\b", f"{option.markexpr} {option.keyword}"):
        return
    unasked = {
        item: None
        for item in items
        if uses_rig(item) and item.get_closest_marker("soak") and not session.isinitpath(item.path)
    }
    if unasked:
        items[:] = [item for item in items if item not in unasked]
        session.config.hook.pytest_deselected(items=list(unasked))
