"""Turning an entry into a station, with the run's planted faults and firmware.yaml applied."""

import hashlib
from dataclasses import replace
from pathlib import Path

from rig.files.firmware_file import load_config
from rig.files.storage import rig_home, safe_name
from rig.protocol import Deadlines
from rig.protocol.exchange import SHORT_STRIDE_TICKS
from rig.shelf.devices import Device, PortDevice, SimulatorDevice, UsbDevice
from rig.shelf.entries import BoardEntry, Kind
from rig.shelf.errors import using_rig_home
from rig.shelf.request import ShelfRequest
from rig.shelf.selection import Selection
from rig.shelf.specs import with_this_rig
from rig.shelf.station import Station
from rig.shelf.virtual_device import VirtualDevice
from rig.verdict import BadInput
from rig.virtual.settings import VirtualSettings

CONFIG_FILE = "firmware.yaml"


class Outfitter:
    def __init__(self, request: ShelfRequest, selection: Selection) -> None:
        config_file = Path(request.config_file or Path(request.root, CONFIG_FILE)).absolute()
        self.config_file = config_file if request.config_file or config_file.exists() else None
        self.config = load_config(self.config_file)
        self._faults = tuple(request.faults)
        self._deadlines = selection.deadlines
        if self._faults:
            from rig.virtual.faults import find_fault

            self._faults = tuple(find_fault(name).name for name in self._faults)
            if not any(entry.virtual for entry in selection.entries):
                option = request.option("fault")
                raise BadInput(f"{option} plants bugs in virtual boards, and this run has none")

    def station(self, entry: BoardEntry) -> Station:
        deadlines = self._deadlines
        if entry.kind is Kind.SIMULATOR:  # A program is slow to start, and may run at any speed.
            greeting_s = max(deadlines.greeting_s, Deadlines.greeting_s)
            deadlines = replace(deadlines, greeting_s=greeting_s, stride_ticks=SHORT_STRIDE_TICKS)
        return Station(entry, self._device(entry), deadlines, self.config)

    def _device(self, entry: BoardEntry) -> Device:
        match entry.kind:
            case Kind.USB:
                return UsbDevice(entry.serial or "")
            case Kind.PORT:
                return PortDevice(entry.port or "")
            case Kind.SIMULATOR:
                return SimulatorDevice(self._command(entry), entry.folder)
            case Kind.VIRTUAL:
                return VirtualDevice(self._settings(entry))

    def _command(self, entry: BoardEntry) -> list[str]:
        command = list(with_this_rig(entry.command))
        if entry.virtual:
            command += [f"--fault={name}" for name in self._faults]
            if self.config_file and not any(word.startswith("--tuning") for word in command):
                command.append(f"--tuning={self.config_file}")
        return command

    def _settings(self, entry: BoardEntry) -> VirtualSettings:
        # A pty passes every write through a kernel thread, which a busy host makes slow.
        own = VirtualSettings.from_text({"socket": "yes", **entry.settings})
        folder = entry.folder or Path()
        flash_file = own.flash_file and folder / own.flash_file
        if entry.folder and not flash_file:  # On a shelf its flash outlives its holder.
            flash_file = rig_home() / "virtual" / f"{safe_name(entry.key)}.flash"
            with using_rig_home():
                flash_file.parent.mkdir(parents=True, exist_ok=True)
        has_no_serial = entry.exclusive and own.serial == VirtualSettings.serial
        return replace(
            own,
            socket=own.socket and not (own.symlink or own.tty),
            faults=tuple(dict.fromkeys(own.faults + self._faults)),
            flash_file=flash_file,
            tuning_file=folder / own.tuning_file if own.tuning_file else self.config_file,
            serial=_serial_for(entry.name) if has_no_serial else own.serial,
        )


def _serial_for(name: str) -> str:
    return "CG" + hashlib.sha256(name.encode()).hexdigest()[:24].upper()
