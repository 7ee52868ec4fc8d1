"""Getting a board back after a fault, by the gentlest means that works."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from rig.protocol import commands
from rig.protocol.errors import Hang, LostPort, PortRefused, Silence, WrongGame
from rig.shelf.entries import Kind
from rig.shelf.errors import NotOurs
from rig.shelf.power import cycle_power
from rig.shelf.resetting import reset
from rig.shelf.station import Station
from rig.shelf.virtual_device import VirtualDevice
from rig.verdict import BoardFault, FirmwareFailure, WedgedCam

RESYNCHRONISING = "resynchronising"
RESET = "a reset"
RESTART = "starting it again"
POWER_CYCLE = "the power command"

_BOUNCES = 2
_LEAVE_ALONE = (NotOurs, PortRefused, WrongGame)


@dataclass
class Recovery:
    action: str | None = None  # None if nothing worked.
    setbacks: dict[str, BoardFault | FirmwareFailure] = field(default_factory=dict)  # By action.
    # The game itself had stopped, on hardware that a reset then showed to be sound.
    game_was_stuck: bool = False

    @property
    def strain(self) -> int:
        """How much this counts against a board. Lost replies are common, and cheap to action."""
        return 1 if self.action == RESYNCHRONISING else 3

    @property
    def crash_in_the_test(self) -> FirmwareFailure | None:
        """What asking `!` brought to light, before anything was reset."""
        setback = self.setbacks.get(RESYNCHRONISING)
        return setback if isinstance(setback, FirmwareFailure) else None


def recover(station: Station, fault: BoardFault | FirmwareFailure) -> Recovery:
    """A board that is cured is left running on its title screen."""
    return _Ladder(station, fault).climb()


class _Ladder:
    def __init__(self, station: Station, fault: BoardFault | FirmwareFailure) -> None:
        self._station = station
        self._fault = fault
        self._recovery = Recovery()
        self._has_cycled_power = False

    def climb(self) -> Recovery:
        if isinstance(self._fault, NotOurs | WrongGame):
            return self._recovery
        for action, attempt in self._rungs():
            try:
                self._despite_bounces(attempt)
            except (BoardFault, FirmwareFailure) as setback:
                self._recovery.setbacks[action] = setback
                if isinstance(setback, _LEAVE_ALONE):
                    break
            else:
                self._recovery.action = action
                break
        return self._recovery

    def _despite_bounces(self, attempt: Callable[[], None]) -> None:
        """A loose cable can drop a board again just as it has answered."""
        connection = self._station.connection
        for _ in range(_BOUNCES):
            round_trips = connection.round_trips
            try:
                return attempt()
            except LostPort:
                if connection.round_trips == round_trips or not self._comes_back():
                    raise
        return attempt()

    def _comes_back(self) -> bool:
        station = self._station
        station.disconnect()
        deadline = time.monotonic() + station.deadlines.greeting_s
        while station.entry.can_reset and time.monotonic() < deadline:
            if station.device.locate():
                return True
            time.sleep(station.poll_s)
        return False

    def _rungs(self) -> Iterator[tuple[str, Callable[[], None]]]:
        station = self._station
        if self._worth_asking():
            yield RESYNCHRONISING, self._resynchronise
        if station.entry.kind is Kind.SIMULATOR or self._has_died():
            yield RESTART, self._restart
        elif station.device.locate():
            yield RESET, self._reset
        if station.entry.power_cycle:
            yield POWER_CYCLE, self._cycle_power

    def _has_died(self) -> bool:
        device = self._station.device
        return isinstance(device, VirtualDevice) and device.has_died()

    def _worth_asking(self) -> bool:
        if isinstance(self._fault, FirmwareFailure | WedgedCam) or self._has_died():
            return False
        if self._station.entry.kind is Kind.SIMULATOR:
            return self._station.ready and not isinstance(self._fault, LostPort)
        # One that has never answered on this port has had all the time that it needs.
        return self._station.ready or not isinstance(self._fault, Silence)

    def _resynchronise(self) -> None:
        """Greeting it also asks `!` of a game that no longer answers `H`."""
        self._station.connect(wait=True)
        self._station.connection.send(commands.buttons(0), commands.ticks(1))
        self._station.restore()

    def _reset(self) -> None:
        ignored_b = reset(self._station).needed_touch
        self._recovery.game_was_stuck = self._would_not_tick() or (self._was_silent() and ignored_b)

    def _restart(self) -> None:
        self._station.close()
        self._station.connect()
        self._recovery.game_was_stuck = self._would_not_tick() or self._was_silent()

    def _cycle_power(self) -> None:
        self._station.disconnect()
        if not self._has_cycled_power:  # After a bounce it only needs finding again.
            self._has_cycled_power = True
            cycle_power(self._station.entry)
        try:
            self._resynchronise()
        except (Silence, Hang, WedgedCam, FirmwareFailure):
            # With its battery in, only USB has restarted. It may also be at the bootloader's menu.
            reset(self._station)

    def _would_not_tick(self) -> bool:
        return isinstance(self._recovery.setbacks.get(RESYNCHRONISING), Hang)

    def _was_silent(self) -> bool:
        return isinstance(self._recovery.setbacks.get(RESYNCHRONISING), Silence)
