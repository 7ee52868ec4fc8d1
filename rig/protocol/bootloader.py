"""The bootloader's frames, with no I/O, and a client that sends only the safe ones."""

import binascii
import struct
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

from rig.protocol.errors import BootloaderError, LostPort
from rig.protocol.exchange import Link
from rig.verdict import BadInput

MAX_PAYLOAD_BYTES = 512
WRITE_BYTES = 256
REPLY_BIT = 0x80
IMAGE_START = 0x3000
PAGE_BYTES = 256
PAGE_ADDRESSES = (0xF500, 0xF600)  # Of the two save pages, which every game keeps there.
PAGE_NAMES = "AB"
LARGEST_IMAGE_BYTES = 50_944
HELLO_REPLY = struct.Struct("<BBBHIIHH12s")
BOARD_TAGS = (b"CX35", b"CGR1")  # By revision. A revision 0 bootloader sends none.

_START = b"CG\x01"
_HEADER = struct.Struct("<3sBH")
_CRC_BYTES = 2
_STALLING_READS = (55, 183, 311, 439)  # Their replies end exactly on a USB packet.
_ERASE_S = 30.0
_ATTEMPTS = 3


Pages = tuple[bytes, ...]  # A, then B.


class Request(IntEnum):
    """ABORT and the two commands that replace the bootloader are left out on purpose."""

    HELLO = 1
    BEGIN = 2
    WRITE = 3
    END = 4
    RUN = 5
    READ = 8


class Status(IntEnum):
    OK = 0
    UNKNOWN_COMMAND = 1
    WRONG_STATE = 2
    RANGE = 3
    SIZE = 4
    IMAGE_CRC = 5
    FLASH = 6
    LOCKED = 7
    FRAME_CRC = 8
    NOT_IMPLEMENTED = 9


class Frame(NamedTuple):
    command: int
    payload: bytes = b""
    intact: bool = True

    def encode(self) -> bytes:
        body = _HEADER.pack(_START, self.command, len(self.payload)) + self.payload
        return body + _crc16(body)


def _crc16(body: bytes) -> bytes:
    return binascii.crc_hqx(body[2:], 0xFFFF).to_bytes(_CRC_BYTES, "little")


class FrameReader:
    """Finds frames in bytes that come in any chunks, and passes over the rest."""

    def __init__(self) -> None:
        self._unread = b""

    def feed(self, data: bytes) -> list[Frame]:
        frames = []
        unread = self._unread + data
        while (start := unread.find(_START)) >= 0 and len(unread) - start >= _HEADER.size:
            _, command, length = _HEADER.unpack_from(unread, start)
            end = start + _HEADER.size + length + _CRC_BYTES
            intact = False
            if length <= MAX_PAYLOAD_BYTES:
                if len(unread) < end:
                    break
                body = unread[start : end - _CRC_BYTES]
                intact = _crc16(body) == unread[end - _CRC_BYTES : end]
                frames.append(Frame(command, body[_HEADER.size :], intact))
            unread = unread[end if intact else start + 1 :]
        self._unread = unread[start:] if start >= 0 else unread[1 - len(_START) :]
        return frames


@dataclass(frozen=True)
class BootloaderInfo:
    """The reply to HELLO."""

    version: int
    has_game: bool
    start_address: int
    largest_image_bytes: int
    chip_id: bytes
    tag: bytes

    @classmethod
    def decode(cls, payload: bytes) -> Self:
        if len(payload) < HELLO_REPLY.size:
            raise BootloaderError(f"the bootloader's HELLO is only {len(payload)} bytes long")
        _, _, program, version, start, largest, _, _, chip_id = HELLO_REPLY.unpack_from(payload)
        tag = payload[HELLO_REPLY.size :][:4]
        return cls(version, program == 0, start, largest, chip_id, tag or BOARD_TAGS[0])

    @property
    def revision(self) -> int | None:
        """None for a board that the rig does not know, whose pins may be anywhere."""
        return BOARD_TAGS.index(self.tag) if self.tag in BOARD_TAGS else None

    @property
    def can_read(self) -> bool:
        return self.version < 3

    @property
    def serial(self) -> str:
        return "CG" + self.chip_id[::-1].hex().upper()

    def is_chip(self, serial: str) -> bool:
        """The id's byte order in the USB serial string is not confirmed, so take any likely one."""
        words = [self.chip_id[i : i + 4] for i in (0, 4, 8)]
        orders = (self.chip_id, b"".join(reversed(words)))
        digits = {order[::step].hex() for order in orders for step in (1, -1)}
        return serial.lower().removeprefix("cg") in digits


def pad_image(image: bytes) -> bytes:
    return image + b"\xff" * (-len(image) % 4)


class Bootloader:
    """A client on an open link, which stays the caller's to close."""

    def __init__(self, link: Link, reply_s: float = 2.0) -> None:
        self._link = link
        self._reply_s = reply_s

    def probe(self, wait_s: float = 0.5) -> BootloaderInfo | None:
        """One HELLO, which does a game no harm. None if no bootloader answers."""
        reply = self._exchange(Request.HELLO, b"", wait_s)
        return BootloaderInfo.decode(reply[1:]) if reply and reply[0] == Status.OK else None

    def hello(self) -> BootloaderInfo:
        return BootloaderInfo.decode(self._ask(Request.HELLO, attempts=_ATTEMPTS))

    def begin(self, image: bytes) -> None:
        """The installed game is invalid from here until `end`. The image must be padded."""
        payload = struct.pack("<II", len(image), zlib.crc32(image))
        try:
            self._ask(Request.BEGIN, payload, wait_s=_ERASE_S)
        except BootloaderError as error:
            if error.status != Status.WRONG_STATE:
                raise
            with suppress(BootloaderError):  # An upload was left open, and END fails it.
                self.end()
            self._ask(Request.BEGIN, payload, wait_s=_ERASE_S)

    def write(self, offset: int, data: bytes) -> None:
        self._ask(Request.WRITE, struct.pack("<I", offset) + data)

    def end(self) -> None:
        self._ask(Request.END, wait_s=_ERASE_S)

    def upload(self, image: bytes, progress: Callable[[int], None] = lambda sent: None) -> None:
        image = pad_image(image)
        self.begin(image)
        for offset in range(0, len(image), WRITE_BYTES):
            self.write(offset, image[offset : offset + WRITE_BYTES])
            progress(min(offset + WRITE_BYTES, len(image)))
        self.end()

    def run(self) -> None:
        """Start the game. The reply may go with the port, so only a refusal is an error."""
        with suppress(LostPort):
            if reply := self._exchange(Request.RUN, b"", self._reply_s):
                _check(Request.RUN, reply[0])

    def read(self, address: int, length: int) -> bytes:
        if not 0 < length < MAX_PAYLOAD_BYTES or length in _STALLING_READS:
            raise BadInput(f"the bootloader cannot read {length} bytes at once")
        # A reply does not name its address. HELLO in between keeps a repeat of the last one out.
        self.hello()
        data = self._ask(Request.READ, struct.pack("<IH", address, length), attempts=_ATTEMPTS)
        if len(data) != length:
            raise BootloaderError(f"the bootloader read {len(data)} bytes instead of {length}")
        return data

    def read_pages(self) -> Pages | None:
        """The save pages, or None if this bootloader has no READ."""
        try:
            return tuple(self.read(address, PAGE_BYTES) for address in PAGE_ADDRESSES)
        except BootloaderError as error:
            if error.status in (Status.UNKNOWN_COMMAND, Status.NOT_IMPLEMENTED):
                return None
            raise

    def _ask(
        self, request: Request, payload: bytes = b"", *, attempts: int = 1, wait_s: float = 0.0
    ) -> bytes:
        wait_s = wait_s or self._reply_s
        for _ in range(attempts):
            if reply := self._exchange(request, payload, wait_s):
                _check(request, reply[0])
                return reply[1:]
        raise BootloaderError(f"the bootloader did not answer {request.name} within {wait_s:g} s")

    def _exchange(self, request: Request, payload: bytes, wait_s: float) -> bytes | None:
        reader = FrameReader()
        self._link.write(Frame(request, payload).encode())
        deadline = time.monotonic() + wait_s
        while (remaining_s := deadline - time.monotonic()) > 0:
            for frame in reader.feed(self._link.read(remaining_s)):
                if frame.intact and frame.command == request | REPLY_BIT:
                    return frame.payload
        return None


def _check(request: Request, status: int) -> None:
    if status == Status.OK:
        return
    if request is Request.RUN and status == Status.IMAGE_CRC:
        error = BootloaderError("the board holds no valid game", status)
        error.remedy = "flash one with `rig flash`"
        raise error
    meaning = Status(status).name.lower().replace("_", " ") if status <= max(Status) else "unknown"
    cause = f"the bootloader refused {request.name} with status {status} ({meaning})"
    raise BootloaderError(cause, status)
