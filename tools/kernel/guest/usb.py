"""USB serial gadgets, which the guest's own cdc_acm driver sees as plugged-in devices."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from serial.tools import list_ports

GADGETS = Path("/sys/kernel/config/usb_gadget")
MONITOR = Path("/sys/kernel/debug/usb/usbmon/0u")
PATIENCE_S = 30
FIRST_SERIAL = "CG00000000000000000000AAAA"  # It also decides how its virtual camera is mounted.

Found = TypeVar("Found")


class Gadget:
    def __init__(self, number: int, serial: str, product: str = "CHGame") -> None:
        self.serial = serial
        self.folder = GADGETS / f"gadget{number}"
        self._controller = f"dummy_udc.{number}"
        function, configuration = self.folder / "functions/acm.0", self.folder / "configs/c.1"
        for folder in (self.folder, self.folder / "strings/0x409", function, configuration):
            folder.mkdir()
        for name, value in {
            "idVendor": "0x16c0",
            "idProduct": "0x27dd",
            "strings/0x409/manufacturer": product,
            "strings/0x409/product": product,
            "strings/0x409/serialnumber": serial,
        }.items():
            (self.folder / name).write_text(value)
        (configuration / "acm.0").symlink_to(function)
        self.tty = Path(f"/dev/ttyGS{int((function / 'port_num').read_text())}")

    def plug(self) -> None:
        (self.folder / "UDC").write_text(self._controller)
        self.port()

    def unplug(self) -> None:
        if (self.folder / "UDC").read_text().strip():
            (self.folder / "UDC").write_text("\n")
        wait_for(lambda: not self._listed(), f"{self.serial} to leave the bus")

    def port(self) -> str:
        """Its name on the host's side, once it is there."""
        return wait_for(self._listed, f"{self.serial} to be listed")[0]

    def _listed(self) -> list[str]:
        return [port.device for port in list_ports.comports() if port.serial_number == self.serial]


@contextmanager
def line_requests() -> Iterator[list[str]]:
    """Once the block ends, what the host asked of any line in it: `9600 baud`, `DTR low`..."""
    requests: list[str] = []
    monitor = os.open(MONITOR, os.O_RDONLY | os.O_NONBLOCK)
    try:
        yield requests
        events = b""
        try:
            while chunk := os.read(monitor, 65536):
                events += chunk
        except BlockingIOError:
            pass
    finally:
        os.close(monitor)
    for words in map(str.split, events.decode().splitlines()):
        if words[4:7] == ["s", "21", "20"]:
            requests.append(f"{int.from_bytes(bytes.fromhex(words[-2]), 'little')} baud")
        elif words[4:7] == ["s", "21", "22"]:
            requests.append("DTR high" if int(words[7], 16) & 1 else "DTR low")


def wait_for(look: Callable[[], Found], what: str) -> Found:
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE_S} s for {what}")
        time.sleep(0.1)
    return found
