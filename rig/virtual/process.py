"""A virtual board in a process of its own, and the control channel that disturbs it."""

import json
import sys
import threading
import time
from typing import Any, Self

from rig.protocol.bootloader import Pages
from rig.protocol.errors import LostPort
from rig.protocol.links.process import ProcessLink
from rig.verdict import BadInput
from rig.virtual.settings import VirtualSettings

__all__ = ["VirtualProcess", "VirtualSettings"]

_ANSWER_S = 60.0
_REMEDY = "run it again; if it keeps happening, that is a bug in the rig"


class VirtualProcess:
    """The process ends when this one does, however this one ends."""

    def __init__(self, settings: VirtualSettings | None = None) -> None:
        self.settings = settings or VirtualSettings()
        self._link: ProcessLink | None = None
        self._lock = threading.Lock()
        self._unread = b""
        self._requests = 0

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_exception: object) -> None:
        self.close()

    @property
    def alive(self) -> bool:
        return self._link is not None and self._link.running

    def start(self) -> Self:
        """Start, unless started already, and wait until the board is up."""
        if self._link is None:
            command = [sys.executable, "-m", "rig.virtual"]
            self._link = ProcessLink(command, name="the virtual board", remedy=_REMEDY)
            try:
                self._ask("start", self.settings.as_text())
            except BaseException:
                self.close()
                raise
        return self

    def close(self) -> None:
        link, self._link = self._link, None
        if link:
            link.close()

    def port(self) -> str | None:
        """The name or URL to open, or None while the board is off the bus."""
        port: str | None = self._ask("port")
        return port

    def unplug(self) -> None:
        """Pull the cable. The battery keeps the game running."""
        self._ask("unplug")

    def plug(self) -> None:
        self._ask("plug")

    def power_cycle(self) -> None:
        self._ask("power_cycle")

    def touch(self) -> None:
        """The 1200-baud touch, for the ports that cannot carry it: a socket and a gadget's tty."""
        self._ask("touch")

    def mute(self) -> None:
        """Go on obeying commands, but answer none until a reset."""
        self._ask("mute")

    def wear_out(self) -> None:
        """Fail every flash write from now on."""
        self._ask("wear_out")

    def cut_power_in_next_save(self, step: int) -> None:
        """After `step` bytes of the erase (0 to 256) or, counting on, of the write (to 512)."""
        self._ask("cut_power_in_next_save", step)

    def overwrite_page(self, page: int, data: bytes) -> None:
        self._ask("overwrite_page", page, data.hex())

    def pages(self) -> Pages:
        return tuple(map(bytes.fromhex, self._ask("pages")))

    def image(self) -> bytes:
        """What was last uploaded through the bootloader."""
        return bytes.fromhex(self._ask("image"))

    def counts(self) -> dict[str, int]:
        """`boots` of the game, `ticks` run in lockstep and `flash_writes`, since the start."""
        return dict(self._ask("counts"))

    def link_faults(self) -> dict[str, int]:
        """How many of each kind have been injected."""
        return dict(self._ask("link_faults"))

    def camera_url(self) -> str:
        """Starts the camera, if need be."""
        return str(self._ask("camera", "start"))

    def bump_camera(self) -> None:
        self._ask("camera", "bump")

    def freeze_camera(self) -> None:
        self._ask("camera", "freeze")

    def unplug_camera(self) -> None:
        self._ask("camera", "unplug")

    def plug_camera(self) -> None:
        self._ask("camera", "plug")

    def _ask(self, order: str, *arguments: object) -> Any:
        with self._lock:
            if self._link is None:
                raise LostPort("the virtual board is not running", _REMEDY)
            self._requests += 1
            self._link.write(json.dumps([self._requests, order, *arguments]).encode() + b"\n")
            answer = self._read_answer(self._link)
        if "bad_input" in answer:
            raise BadInput(answer["bad_input"])
        return answer["value"]

    def _read_answer(self, link: ProcessLink) -> dict[str, Any]:
        deadline = time.monotonic() + _ANSWER_S
        while (remaining_s := deadline - time.monotonic()) > 0:
            *lines, self._unread = (self._unread + link.read(remaining_s)).split(b"\n")
            # Ctrl-C can leave the answer to an earlier request in the pipe.
            for answer in map(json.loads, lines):
                if answer["request"] == self._requests:
                    return dict(answer)
        raise LostPort(f"the virtual board did not answer within {_ANSWER_S:g} s", _REMEDY)
