"""One board in this process's hands: its port, its game, its camera and its flash."""

import hashlib
import sys
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rig.files.storage import rig_home, safe_name
from rig.game import Game, Games
from rig.protocol.bootloader import Bootloader, BootloaderInfo, Pages
from rig.protocol.connection import Connection
from rig.protocol.errors import LostPort
from rig.protocol.exchange import SHORT_STRIDE_TICKS, Deadlines, Link
from rig.shelf.config import BUILT_IN_CAMERA, BoardEntry, Kind
from rig.shelf.devices import Device, PortDevice, SimulatorDevice, UsbDevice, VirtualDevice
from rig.shelf.errors import using_rig_home
from rig.shelf.reset import reset
from rig.shelf.shelf_file import with_this_rig
from rig.shelf.wear import Wear
from rig.verdict import CameraFault, CameraMoved, RigError, RigProblem
from rig.virtual.settings import VirtualSettings

if TYPE_CHECKING:
    from rig.camera.camera import Camera


class Board:
    """Making one touches nothing."""

    def __init__(
        self, entry: BoardEntry, device: Device, deadlines: Deadlines, games: Games, wear: Wear
    ) -> None:
        if entry.kind is Kind.SIMULATOR:  # A program is slow to start, and may run at any speed.
            greeting_s = max(deadlines.greeting_s, Deadlines.greeting_s)
            deadlines = replace(deadlines, greeting_s=greeting_s, stride_ticks=SHORT_STRIDE_TICKS)
        self.entry = entry
        self.name = entry.name
        self.virtual = entry.virtual
        self.can_reset = entry.can_reset
        self.device = device
        self.deadlines = deadlines
        self.connection = Connection(None, deadlines, lambda game_id: games[game_id].hooks())
        self.firmware = ""  # The game's greeting.
        self.game = Game()
        self.ready = False  # The game has answered on the open port, and is not known to be down.
        self.saves = 0  # Counted since this process took the board.
        self._owners_pages: Pages | None = None  # As they were before the first of those.
        self._games = games
        self._wear = wear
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
                time.sleep(self.device.poll_s)

    def disconnect(self) -> None:
        self.ready = False
        self.connection.close()

    def close(self) -> None:
        """This ends a simulator or a virtual board. `connect` starts it again."""
        try:
            self._put_owners_save_back()
            self.close_camera()
            self.disconnect()
        finally:
            self.device.close()

    def reset(self) -> Pages | None:
        """Restart the chip, and give the save pages if the bootloader can read them."""
        return reset(self, read_pages=True).pages

    def before_save(self) -> None:
        """Call this before every flash write. It raises to forbid the write."""
        self._wear.count_save(self.entry)
        if self.entry.physical and not self.saves:
            self._owners_pages = self.game.read_pages(self.connection)
        self.saves += 1

    def _put_owners_save_back(self) -> None:
        owners, self._owners_pages = self._owners_pages, None
        if owners is None:
            return
        try:
            for page, now in enumerate(self.game.read_pages(self.connection) or ()):
                if now != owners[page]:
                    self._wear.count_save(self.entry)
                    self.game.write_page(self.connection, page, owners[page])
            self.restore()
        except RigProblem as problem:
            print(
                f"rig: the earlier save of {self.name} was not put back: {problem}", file=sys.stderr
            )

    def restore(self) -> None:
        """Leave the game idle, running free, with no button down."""
        self.connection.before_input = None
        self.game.restore(self.connection)

    def try_to_restore(self) -> None:
        """The same on the way out of a run, with no recovery if it does not work."""
        with suppress(RigProblem):
            if self.ready:
                self.restore()

    def may_be_in_play(self) -> bool:
        return self.entry.physical and self.game.may_be_in_play(self.connection)

    def waiting_bootloader(self) -> BootloaderInfo | None:
        """What a silent board's bootloader says, if that is where the board sits."""
        link = self.connection.link
        try:
            return Bootloader(link).probe() if link and self.can_reset else None
        except RigError:  # A release build takes no bytes at all.
            return None

    def camera(self) -> "Camera | None":
        camera = self.open_camera()
        if camera and not camera.calibrated:
            raise CameraMoved(f"the camera of {self.name} has yet to be calibrated in this run")
        return camera

    def open_camera(self) -> "Camera | None":
        """Its camera, calibrated or not."""
        if self._camera is None and (source := self.entry.camera):
            from rig.camera.camera import Camera, calibration_file

            stored: Path | None = calibration_file(self.entry.key)
            if source == BUILT_IN_CAMERA and (process := self.device.process):
                source, stored = process.camera_url(), None
            self._camera = Camera(source, stored, self.entry.camera_patience_s)
        return self._camera

    def close_camera(self) -> None:
        camera, self._camera = self._camera, None
        if camera:
            camera.close()

    def camera_is_missing(self) -> bool:
        """Whether it cannot be opened at all, unlike one that is frozen or faces elsewhere."""
        from rig.camera.capture import open_capture

        camera = self.open_camera()
        self.close_camera()
        try:
            if camera:
                open_capture(camera.source).release()
        except CameraFault:
            return True
        return False

    def calibrate(self) -> None:
        """Prove that the camera faces this board, and calibrate it if what is stored does not fit.

        This shows other screens, so it must come before a test, never during one.
        """
        if (camera := self.open_camera()) and not camera.calibrated:
            from rig.camera.calibration.live import confirm, fit

            screens = partial(self.game.calibration_screens, self.connection)
            if not confirm(camera, screens):
                fit(camera, screens)
            if not self.game.has_known_state and self.can_reset:
                reset(self)  # The test must start as it would have with no calibration.

    def _greet(self) -> None:
        self.ready = False
        if self.connection.link is None:
            self.open_port()
        self.firmware = self.connection.hello()
        self.game = self._games[self.connection.game_id]
        self.game.check_alive(self.connection)
        self.ready = True


def make_device(entry: BoardEntry, faults: tuple[str, ...], config_file: Path | None) -> Device:
    """A virtual board gets the run's planted faults, and follows its firmware.yaml."""
    config_file = config_file and config_file.absolute()
    match entry.kind:
        case Kind.USB:
            return UsbDevice(entry.serial or "")
        case Kind.PORT:
            return PortDevice(entry.port or "")
        case Kind.VIRTUAL:
            return VirtualDevice(_virtual_settings(entry, faults, config_file))
    command = list(with_this_rig(entry.command))
    if entry.virtual:
        command += [f"--fault={name}" for name in faults]
        if config_file and not any(word.startswith("--tuning") for word in command):
            command.append(f"--tuning={config_file}")
    return SimulatorDevice(command, entry.folder)


def _virtual_settings(
    entry: BoardEntry, faults: tuple[str, ...], config_file: Path | None
) -> VirtualSettings:
    # A pty passes every write through a kernel thread, which a busy host makes slow.
    own = VirtualSettings.from_text({"socket": "yes", **entry.settings})
    folder = entry.folder or Path()
    flash_file = own.flash_file and folder / own.flash_file
    if entry.folder and not flash_file:  # On a shelf its flash outlives its holder.
        flash_file = rig_home() / "virtual" / f"{safe_name(entry.key)}.flash"
        with using_rig_home():
            flash_file.parent.mkdir(parents=True, exist_ok=True)
    serial = own.serial
    if entry.exclusive and serial == VirtualSettings.serial:
        serial = "CG" + hashlib.sha256(entry.name.encode()).hexdigest()[:24].upper()
    return replace(
        own,
        socket=own.socket and not (own.symlink or own.tty),
        faults=tuple(dict.fromkeys(own.faults + faults)),
        flash_file=flash_file,
        tuning_file=folder / own.tuning_file if own.tuning_file else config_file,
        serial=serial,
    )
