"""The virtual board's bootloader, and the program memory that it writes."""

import struct
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field

from rig.protocol.bootloader import (
    BOARD_TAGS,
    HELLO_REPLY,
    IMAGE_START,
    LARGEST_IMAGE_BYTES,
    MAX_PAYLOAD_BYTES,
    PAGE_ADDRESSES,
    PAGE_BYTES,
    REPLY_BIT,
    WRITE_BYTES,
    Frame,
    FrameReader,
    Request,
    Status,
)
from rig.virtual.flash import Flash
from rig.virtual.settings import VirtualSettings

_ABORT = 7
_HALF_FRAME_S = 0.25
_FIRST_VERSION_WITHOUT_READ = 3
_MEMORY_END = IMAGE_START + LARGEST_IMAGE_BYTES

Answer = Status | bytes  # Bytes follow a status of OK.


@dataclass
class Program:
    """The installed game. Whatever its bytes are, it runs as the rig's model."""

    valid: bool = True
    image: bytearray = field(default_factory=bytearray)  # Empty until something is uploaded.


class VirtualBootloader:
    def __init__(self, program: Program, flash: Flash, settings: VirtualSettings) -> None:
        self.wants_to_run = False
        self._program = program
        self._flash = flash
        self._settings = settings
        self._reader = FrameReader()
        self._last_heard = 0.0
        self._upload: tuple[int, int] | None = None  # Its size and CRC.
        self._handlers: dict[int, Callable[[bytes], Answer]] = {
            Request.HELLO: self._hello,
            Request.BEGIN: self._begin,
            Request.WRITE: self._write,
            Request.END: self._end,
            Request.RUN: self._run,
            _ABORT: self._abort,
        }
        if settings.bootloader_version < _FIRST_VERSION_WITHOUT_READ:
            self._handlers[Request.READ] = self._read

    def receive(self, data: bytes) -> bytes:
        now = time.monotonic()
        if now - self._last_heard > _HALF_FRAME_S:
            self._reader = FrameReader()
        self._last_heard = now
        return b"".join(map(self._reply, self._reader.feed(data)))

    def _reply(self, frame: Frame) -> bytes:
        answer = self._answer(frame)
        payload = bytes([answer]) if isinstance(answer, Status) else bytes([Status.OK]) + answer
        return Frame(frame.command | REPLY_BIT, payload).encode()

    def _answer(self, frame: Frame) -> Answer:
        if not frame.intact:
            return Status.FRAME_CRC
        if frame.command not in self._handlers:
            return Status.UNKNOWN_COMMAND
        try:
            return self._handlers[frame.command](frame.payload)
        except struct.error:
            return Status.SIZE

    def _hello(self, _payload: bytes) -> Answer:
        settings = self._settings
        chip_id = bytes.fromhex(settings.serial[2:])[::-1]
        state = (1, 1, int(not self._program.valid), settings.bootloader_version)
        limits = (IMAGE_START, LARGEST_IMAGE_BYTES, PAGE_BYTES, MAX_PAYLOAD_BYTES)
        tag = BOARD_TAGS[settings.revision] if settings.revision else b""
        return HELLO_REPLY.pack(*state, *limits, chip_id) + tag

    def _begin(self, payload: bytes) -> Answer:
        size, crc = struct.unpack("<II", payload)
        if not 0 < size <= LARGEST_IMAGE_BYTES or size % 4:
            return Status.SIZE
        self._upload = size, crc
        self._program.valid = False
        self._program.image.clear()
        return Status.OK

    def _write(self, payload: bytes) -> Answer:
        (offset,), data = struct.unpack_from("<I", payload), payload[4:]
        image = self._program.image
        if self._upload is None:
            return Status.WRONG_STATE
        if len(data) > WRITE_BYTES:
            return Status.SIZE
        if offset != len(image) or offset + len(data) > self._upload[0]:
            return Status.RANGE
        if self._flash.worn:
            return Status.FLASH
        image += data
        for page, address in enumerate(PAGE_ADDRESSES):
            if spilled := image[address - IMAGE_START :]:
                self._flash.overwrite(page, bytes(spilled))
        return Status.OK

    def _end(self, _payload: bytes) -> Answer:
        upload, self._upload = self._upload, None
        if upload is None:
            return Status.WRONG_STATE
        image = self._program.image
        self._program.valid = upload == (len(image), zlib.crc32(image))
        return Status.OK if self._program.valid else Status.IMAGE_CRC

    def _abort(self, _payload: bytes) -> Answer:
        self._upload = None
        self._program.valid = False
        return Status.OK

    def _run(self, _payload: bytes) -> Answer:
        self.wants_to_run = self._program.valid
        return Status.OK if self.wants_to_run else Status.IMAGE_CRC

    def _read(self, payload: bytes) -> Answer:
        address, length = struct.unpack("<IH", payload)
        if not 0 < length < MAX_PAYLOAD_BYTES:
            return Status.SIZE
        if address < IMAGE_START or address + length > _MEMORY_END:
            return Status.RANGE
        below_pages = PAGE_ADDRESSES[0] - IMAGE_START
        program = bytes(self._program.image[:below_pages]).ljust(below_pages, b"\xff")
        memory = program + self._flash.read(0) + self._flash.read(1)
        return memory[address - IMAGE_START :][:length]
