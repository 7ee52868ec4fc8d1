"""The two save pages, which outlive a reset, and with a file the process too."""

from pathlib import Path

from rig.files.storage import write_atomically
from rig.files.words import check_version
from rig.protocol.bootloader import PAGE_BYTES
from rig.verdict import BadInput

ERASED_PAGE = b"\xff" * PAGE_BYTES
WRITE_STEPS = 2 * PAGE_BYTES  # Each byte is erased, and then each is programmed.
_FILE_MAGIC = b"CHYFLASH"
_FILE_VERSION = 1


class PowerCut(Exception):
    """The power went while a page was being written."""


class Flash:
    def __init__(self, path: Path | None = None, *, worn: bool = False) -> None:
        self.worn = worn
        self.writes = 0
        self.cut_power_at_step: int | None = None
        self._path = path
        self._pages = [ERASED_PAGE, ERASED_PAGE]
        if path and not self._load(path):
            self._store()

    def read(self, page: int) -> bytes:
        return self._pages[page]

    def write(self, page: int, data: bytes) -> bool:
        """The firmware's erase and write. False if the chip did not take it."""
        if self.worn:
            return False
        self.writes += 1
        step, self.cut_power_at_step = self.cut_power_at_step, None
        if step is None:
            self.overwrite(page, data)
            return True
        if step <= PAGE_BYTES:
            self.overwrite(page, ERASED_PAGE[:step] + self._pages[page][step:])
        else:
            self.overwrite(page, data[: step - PAGE_BYTES])
        raise PowerCut

    def overwrite(self, page: int, data: bytes) -> None:
        """Set a page from outside. What `data` does not cover is left erased."""
        self._pages[page] = data[:PAGE_BYTES] + ERASED_PAGE[len(data) :]
        self._store()

    def _load(self, path: Path) -> bool:
        header_bytes = len(_FILE_MAGIC) + 1
        size = header_bytes + 2 * PAGE_BYTES
        try:
            if not path.exists():
                return False
            if not path.is_file():
                raise BadInput("this is not a file", path)
            with path.open("rb") as stream:
                data = stream.read(size + 1)
        except OSError as error:
            raise BadInput(f"cannot read it: {error.strerror}", path) from None
        if not data:
            return False
        if data.startswith(_FILE_MAGIC) and len(data) >= header_bytes:
            check_version("flash file", data[len(_FILE_MAGIC)], _FILE_VERSION, path)
        if not data.startswith(_FILE_MAGIC) or len(data) != size:
            raise BadInput("this is not a virtual board's flash file; name a new file", path)
        self._pages = [data[header_bytes:-PAGE_BYTES], data[-PAGE_BYTES:]]
        return True

    def _store(self) -> None:
        if self._path is None:
            return
        try:
            write_atomically(
                self._path, b"".join([_FILE_MAGIC, bytes([_FILE_VERSION]), *self._pages])
            )
        except OSError as error:
            raise BadInput(f"cannot write it: {error.strerror}", self._path) from None
