"""A virtual board, in a process that lives for as long as the board is held."""

from rig.protocol.errors import LostPort
from rig.protocol.links import Link, SerialLink
from rig.virtual.process import VirtualProcess, VirtualSettings


class VirtualDevice:
    def __init__(self, settings: VirtualSettings) -> None:
        self.forgets_flash = settings.flash_file is None
        self._process = VirtualProcess(settings)
        self._started = False

    @property
    def process(self) -> VirtualProcess:
        """The board's control channel. This starts it, if need be."""
        self._started = True
        return self._process.start()

    def has_died(self) -> bool:
        return self._started and not self._process.alive

    def locate(self) -> str | None:
        return None if self.has_died() else self.process.port()

    def open(self, write_timeout_s: float) -> Link:
        if port := self.process.port():
            return SerialLink(port, write_timeout_s, prompt=True)
        raise LostPort("the virtual board is off the bus", "check its settings")

    def close(self) -> None:
        self._started = False
        self._process.close()
