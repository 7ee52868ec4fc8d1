"""One board in this process's hands: its port, its connection and its camera."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from rig.player.known_state import restore
from rig.protocol import Connection, Deadlines
from rig.protocol.errors import LostPort
from rig.protocol.links import Link
from rig.rules import FirmwareConfig
from rig.shelf.devices import Device
from rig.shelf.entries import BUILT_IN_CAMERA, BoardEntry, Kind
from rig.shelf.virtual_device import VirtualDevice

if TYPE_CHECKING:
    from rig.camera.live import Camera

_POLL_S = 0.02
_VIRTUAL_POLL_S = 0.004  # Looking for it costs less than a search of USB, and it is back sooner.


class Station:
    """Making one touches nothing."""

    def __init__(
        self, entry: BoardEntry, device: Device, deadlines: Deadlines, config: FirmwareConfig
    ) -> None:
        self.entry = entry
        self.device = device
        self.deadlines = deadlines
        self.config = config
        self.poll_s = _VIRTUAL_POLL_S if isinstance(device, VirtualDevice) else _POLL_S
        self.connection = Connection(None, deadlines, config.timings.leave_game_hold)
        self.firmware = ""  # The game's greeting.
        self.ready = False  # The game has answered on the open port, and is not known to be down.
        self._camera: Camera | None = None

    def open_port(self) -> Link:
        self.disconnect()  # With its old handle open, a board returns under another name.
        link = self.device.open(self.deadlines.reply_s)
        self.connection.attach(link)
        return link

    def connect(self, *, wait: bool = False) -> None:
        """Open the port if need be, and see that the game is alive. This changes nothing in it.

        With `wait`, a board that is off the bus gets the time that it takes to start.
        """
        may_return = wait and self.entry.kind is not Kind.SIMULATOR
        deadline = time.monotonic() + (self.deadlines.greeting_s if may_return else 0)
        while True:
            is_last_try = time.monotonic() >= deadline  # A failed try can itself take seconds.
            try:
                return self._greet()
            except LostPort:
                self.disconnect()
                if is_last_try:
                    raise
                time.sleep(self.poll_s)

    def restore(self) -> None:
        restore(self.connection, self.config)

    def disconnect(self) -> None:
        self.ready = False
        self.connection.close()

    def camera(self) -> "Camera | None":
        if self._camera is None and (source := self.entry.camera):
            from rig.camera.live import Camera, calibration_file

            stored: Path | None = calibration_file(self.entry.key)
            if source == BUILT_IN_CAMERA and isinstance(self.device, VirtualDevice):
                source, stored = self.device.process.camera_url(), None
            self._camera = Camera(source, stored, self.entry.camera_patience_s)
        return self._camera

    def close_camera(self) -> None:
        camera, self._camera = self._camera, None
        if camera:
            camera.close()

    def close(self) -> None:
        try:
            self.close_camera()
            self.disconnect()
        finally:
            self.device.close()

    def _greet(self) -> None:
        self.ready = False
        if self.connection.link is None:
            self.open_port()
        self.firmware = self.connection.hello()
        self.connection.state()  # A crashed game still greets.
        self.ready = True
