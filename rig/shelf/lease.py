"""The use of one board for a while. To the player it is the board."""

from collections.abc import Callable
from contextlib import suppress
from types import TracebackType
from typing import TYPE_CHECKING, Self

from rig.protocol import SavePages
from rig.protocol.bootloader import Bootloader, BootloaderInfo
from rig.shelf import resetting
from rig.shelf.recovery import Recovery
from rig.shelf.station import Station
from rig.shelf.warden import QuarantinePolicy, Trouble
from rig.shelf.wear import Wear
from rig.verdict import CameraFault, CameraMoved, RigError, RigProblem

if TYPE_CHECKING:
    from rig.camera.live import Camera


class Lease:
    def __init__(
        self,
        station: Station,
        quarantine: QuarantinePolicy,
        wear: Wear,
        give_back: Callable[[], None],
    ) -> None:
        self.entry = station.entry
        self.name = station.entry.name
        self.virtual = station.entry.virtual
        self.can_reset = station.entry.can_reset
        self.again_options = list(station.entry.again_options)
        self.device = station.device
        self.connection = station.connection
        self.saves = 0
        self._station = station
        self._quarantine = quarantine
        self._wear = wear
        self._give_back: Callable[[], None] | None = give_back

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.release()

    def release(self) -> None:
        """Give up the board as it is. Whoever has played on it restores it first."""
        give_back, self._give_back = self._give_back, None
        if give_back:
            give_back()

    @property
    def firmware(self) -> str:
        return self._station.firmware

    @property
    def ready(self) -> bool:
        return self._station.ready

    @property
    def is_held(self) -> bool:
        """The lease has not ended, and its board answers."""
        return self.ready and self._give_back is not None

    def reset(self) -> SavePages | None:
        return resetting.reset(self._station, read_pages=True).pages

    def before_save(self) -> None:
        self._wear.count_save(self.entry)
        self.saves += 1

    def camera(self) -> "Camera | None":
        camera = self.open_camera()
        if camera and not camera.calibrated:
            raise CameraMoved(f"the camera of {self.name} has yet to be calibrated in this run")
        return camera

    def open_camera(self) -> "Camera | None":
        """Its camera, calibrated or not."""
        return self._station.camera()

    def close_camera(self) -> None:
        self._station.close_camera()

    def camera_is_missing(self) -> bool:
        """Whether it cannot be opened at all, unlike one that is frozen or faces elsewhere."""
        from rig.camera.devices import open_capture

        camera = self.open_camera()
        self.close_camera()
        try:
            if camera:
                open_capture(camera.source).release()
        except CameraFault:
            return True
        return False

    def calibrate(self, *, force: bool = False) -> None:
        """This shows other screens, so it must come before a test, never during one."""
        if camera := self.open_camera():
            from rig.player.calibrating import ensure_calibrated

            ensure_calibrated(self.connection, camera, force, self._station.config)

    def connect(self, *, wait: bool = False) -> None:
        self._station.connect(wait=wait)

    def disconnect(self) -> None:
        self._station.disconnect()

    def blank_flash(self) -> None:
        """End a simulator or virtual board that keeps its flash in memory. `connect` starts it."""
        if self.device.forgets_flash:
            self._station.close()

    def may_be_in_play(self) -> bool:
        """Whether taking the board over could lose somebody's game or options. This only asks.

        Nothing tells a game that is saved from one that is not, so any loaded game counts.
        """
        from rig.camera.screens import read_options

        if not self.entry.physical:
            return False
        connection = self.connection
        return bool(connection.state().totals or read_options(connection.screenshot().indices))

    def waiting_bootloader(self) -> BootloaderInfo | None:
        """What a silent board's bootloader says, if that is where the board sits."""
        link = self.connection.link
        try:
            return Bootloader(link).probe() if link and self.can_reset else None
        except RigError:  # A release build takes no bytes at all.
            return None

    def enter_bootloader(self) -> Bootloader:
        return resetting.enter_bootloader(self._station).client

    def await_bootloader(self) -> Bootloader:
        """Find the bootloader again, after its port was lost."""
        return resetting.await_bootloader(self._station)

    def leave_bootloader(self, client: Bootloader) -> None:
        resetting.leave_bootloader(self._station, client)

    def recover(self, fault: Trouble) -> Recovery:
        """Climb the recovery ladder. A board that it does not action goes into quarantine."""
        return self._quarantine.treat(self._station, fault)

    def vouch(self) -> None:
        """Note that the board has seen a piece of work through, which forgives earlier faults."""
        self._quarantine.vouch_for(self._station)

    def restore(self) -> None:
        """Leave the board on its title, running, with no button down."""
        self._station.restore()

    def try_to_restore(self) -> None:
        """The same on the way out of a run, with no recovery if it does not work."""
        with suppress(RigProblem):
            if self.is_held:
                self.restore()
