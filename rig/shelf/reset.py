"""A real reset. The board has no reset pin, so it goes into its bootloader and out again."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rig.protocol.bootloader import Bootloader, Pages
from rig.protocol.errors import LostPort, Silence
from rig.shelf.errors import ResetFailed
from rig.verdict import RigProblem

if TYPE_CHECKING:
    from rig.shelf.board import Board


_REMEDY = "switch the board off and on; `rig doctor` says more"
_BOOTLOADER_EXTRA_S = 4.0  # Upstream allows the bootloader this much longer than the game.
_ONE_TICK_S = 1 / 60


@dataclass(frozen=True)
class Entered:
    client: Bootloader
    needed_touch: bool  # The game ignored `B`. One that is merely mute obeys it.


@dataclass(frozen=True)
class ResetOutcome:
    needed_touch: bool
    pages: Pages | None  # If they were asked for, and the bootloader can read them.


def reset(board: "Board", *, read_pages: bool = False) -> ResetOutcome:
    try:
        entered = enter_bootloader(board)
        pages = entered.client.read_pages() if read_pages else None
        leave_bootloader(board, entered.client)
    except KeyboardInterrupt:
        with suppress(RigProblem):  # The bootloader never leaves by itself.
            await_port(board)
            leave_bootloader(board, enter_bootloader(board).client)
        raise
    return ResetOutcome(entered.needed_touch, pages)


def enter_bootloader(board: "Board") -> Entered:
    """From a debug build, a stuck or release build, or the bootloader itself."""
    if not board.entry.can_reset:
        raise ResetFailed(f"{board.entry.name} is a simulator, which has no bootloader")
    link = board.connection.link or board.open_port()
    board.ready = False
    with suppress(LostPort, Silence):
        board.connection.enter_bootloader()
    needed_touch = not _vanishes(board)
    if needed_touch:
        if client := _greet_bootloader(board):
            return Entered(client, needed_touch=False)
        board.device.touch(link)
    board.disconnect()
    return Entered(await_bootloader(board), needed_touch)


def leave_bootloader(board: "Board", client: Bootloader) -> None:
    """Start the game, and prove that it started afresh."""
    start_game(board, client)
    try:
        board.connect(wait=True)
    except LostPort as lost:
        cause = f"the game did not come back after a reset: {lost.cause}"
        raise ResetFailed(cause, _REMEDY) from None
    _prove_running_free(board)


def start_game(board: "Board", client: Bootloader) -> None:
    """Of any build. The bootloader runs only a game that passes its CRC."""
    for _ in range(2):
        client.run()
        if _vanishes(board):
            break
    else:
        raise ResetFailed("the port did not vanish when the bootloader was told to run", _REMEDY)
    board.disconnect()


def await_port(board: "Board") -> None:
    """Give a board that is restarting the time to return, and open its port if it does."""
    deadline = time.monotonic() + board.deadlines.greeting_s
    board.disconnect()
    while not board.connection.link and time.monotonic() < deadline:
        time.sleep(board.device.poll_s)
        with suppress(LostPort):
            board.open_port()


def _vanishes(board: "Board") -> bool:
    """Watch the open handle, which fails however briefly the board leaves the bus."""
    link = board.connection.link
    deadline = time.monotonic() + board.deadlines.reply_s
    try:
        while link and board.device.locate():
            if time.monotonic() > deadline:
                return False
            link.read(board.device.poll_s)
    except LostPort:
        pass
    return True


def _greet_bootloader(board: "Board") -> Bootloader | None:
    if link := board.connection.link:
        client = Bootloader(link, board.deadlines.reply_s)
        with suppress(LostPort, Silence):
            return client if client.probe(board.deadlines.reply_s / 4) else None
    return None


def await_bootloader(board: "Board") -> Bootloader:
    patience_s = board.deadlines.greeting_s + min(_BOOTLOADER_EXTRA_S, board.deadlines.greeting_s)
    deadline = time.monotonic() + patience_s
    while time.monotonic() < deadline:
        with suppress(LostPort):
            board.open_port()
            if client := _greet_bootloader(board):
                return client
        board.disconnect()  # The handle may be the game's, from just before it left the bus.
        time.sleep(board.device.poll_s)
    raise ResetFailed(f"the bootloader did not answer within {patience_s:g} s", _REMEDY)


def _prove_running_free(board: "Board") -> None:
    """A board boots out of lockstep, so its frame counter moves with no `N`."""
    deadline = time.monotonic() + board.deadlines.greeting_s
    first_frame = board.connection.screenshot().frame
    while time.monotonic() < deadline:
        time.sleep(_ONE_TICK_S)
        if board.connection.screenshot().frame != first_frame:
            return
    raise ResetFailed("the game came back still in lockstep, so it was not really reset", _REMEDY)
