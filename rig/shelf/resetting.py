"""A real reset. The board has no reset pin, so it goes into its bootloader and out again."""

import time
from contextlib import suppress
from dataclasses import dataclass

from rig.protocol import SavePages
from rig.protocol.bootloader import Bootloader
from rig.protocol.errors import LostPort, Silence
from rig.protocol.links import SerialLink
from rig.shelf.errors import ResetFailed
from rig.shelf.station import Station
from rig.shelf.virtual_device import VirtualDevice
from rig.verdict import RigProblem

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
    pages: SavePages | None  # If they were asked for, and the bootloader can read them.


def reset(station: Station, *, read_pages: bool = False) -> ResetOutcome:
    try:
        entered = enter_bootloader(station)
        pages = entered.client.read_pages() if read_pages else None
        leave_bootloader(station, entered.client)
    except KeyboardInterrupt:
        with suppress(RigProblem):  # The bootloader never leaves by itself.
            _finish_reset(station)
        raise
    return ResetOutcome(entered.needed_touch, pages)


def enter_bootloader(station: Station) -> Entered:
    """From a debug build, a stuck or release build, or the bootloader itself."""
    if not station.entry.can_reset:
        raise ResetFailed(f"{station.entry.name} is a simulator, which has no bootloader")
    link = station.connection.link or station.open_port()
    station.ready = False
    with suppress(LostPort, Silence):
        station.connection.enter_bootloader()
    needed_touch = not _vanishes(station)
    if needed_touch:
        if client := _greet_bootloader(station):
            return Entered(client, needed_touch=False)
        if isinstance(link, SerialLink):
            link.touch()
            if isinstance(station.device, VirtualDevice) and "://" in link.port:
                station.device.process.touch()  # A socket has no baud rate to carry it.
    station.disconnect()
    return Entered(await_bootloader(station), needed_touch)


def leave_bootloader(station: Station, client: Bootloader) -> None:
    """Start the game, and prove that it started afresh."""
    for _ in range(2):
        client.run()
        if _vanishes(station):
            break
    else:
        raise ResetFailed("the port did not vanish when the bootloader was told to run", _REMEDY)
    station.disconnect()
    try:
        station.connect(wait=True)
    except LostPort as lost:
        cause = f"the game did not come back after a reset: {lost.cause}"
        raise ResetFailed(cause, _REMEDY) from None
    _prove_running_free(station)


def _finish_reset(station: Station) -> None:
    deadline = time.monotonic() + station.deadlines.greeting_s
    station.disconnect()
    while not station.connection.link and time.monotonic() < deadline:
        time.sleep(station.poll_s)
        with suppress(LostPort):
            station.open_port()
    leave_bootloader(station, enter_bootloader(station).client)


def _vanishes(station: Station) -> bool:
    """Watch the open handle, which fails however briefly the board leaves the bus."""
    link = station.connection.link
    deadline = time.monotonic() + station.deadlines.reply_s
    try:
        while link and station.device.locate():
            if time.monotonic() > deadline:
                return False
            link.read(station.poll_s)
    except LostPort:
        pass
    return True


def _greet_bootloader(station: Station) -> Bootloader | None:
    if link := station.connection.link:
        client = Bootloader(link, station.deadlines.reply_s)
        with suppress(LostPort, Silence):
            return client if client.probe(station.deadlines.reply_s / 4) else None
    return None


def await_bootloader(station: Station) -> Bootloader:
    patience_s = station.deadlines.greeting_s + min(
        _BOOTLOADER_EXTRA_S, station.deadlines.greeting_s
    )
    deadline = time.monotonic() + patience_s
    while time.monotonic() < deadline:
        with suppress(LostPort):
            station.open_port()
            if client := _greet_bootloader(station):
                return client
        station.disconnect()  # The handle may be the game's, from just before it left the bus.
        time.sleep(station.poll_s)
    raise ResetFailed(f"the bootloader did not answer within {patience_s:g} s", _REMEDY)


def _prove_running_free(station: Station) -> None:
    """A board boots out of lockstep, so its frame counter moves with no `N`."""
    deadline = time.monotonic() + station.deadlines.greeting_s
    first_frame = station.connection.screenshot().frame
    while time.monotonic() < deadline:
        time.sleep(_ONE_TICK_S)
        if station.connection.screenshot().frame != first_frame:
            return
    raise ResetFailed("the game came back still in lockstep, so it was not really reset", _REMEDY)
