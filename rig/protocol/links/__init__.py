"""Byte pipes to a board: a pyserial port or URL, or a simulator's stdin and stdout."""

from rig.protocol.exchange import Link
from rig.protocol.links.process import ProcessLink
from rig.protocol.links.serial_port import SerialLink, touch

__all__ = ["Link", "ProcessLink", "SerialLink", "touch"]
