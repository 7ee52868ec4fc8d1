"""A failure's attachments, read from the run's folder to go inside the page."""

import base64
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from rig.report.records import Entry, StoredAttachment

EMBEDDED_BYTES = 24_000_000
LOG_LINES = 300
LOG_CHARACTERS = 40_000
_PICTURES = {".png": "image/png", ".gif": "image/gif", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}


@dataclass(frozen=True)
class PageAttachment:
    kind: str  # picture, trace, log, file or missing
    caption: str
    path: str
    url: str = ""
    text: str = ""
    cut: bool = False  # The text is only the end of the file.

    @property
    def filename(self) -> str:
        return PurePosixPath(self.path).name


class PageAttachments:
    """Embeds files until the page is heavy enough, and links to the rest."""

    def __init__(self, folder: Path, room_bytes: int = EMBEDDED_BYTES) -> None:
        self._folder = folder.resolve()
        self._room_bytes = room_bytes

    def of(self, entry: Entry) -> list[PageAttachment]:
        return [self._load(stored) for stored in entry.files]

    def _load(self, stored: StoredAttachment) -> PageAttachment:
        caption, path = stored.caption, stored.path
        data = self._read(path)
        if data is None:
            return PageAttachment("missing", caption, path)
        suffix = PurePosixPath(path).suffix
        if suffix in _PICTURES:
            return PageAttachment(
                "picture", caption, path, self._url(path, data, _PICTURES[suffix])
            )
        if suffix == ".trace":
            return PageAttachment("trace", caption, path, self._url(path, data, "text/plain"))
        if b"\0" in data or suffix == ".bin":
            return PageAttachment(
                "file", caption, path, self._url(path, data, "application/octet-stream")
            )
        whole = data.decode(errors="backslashreplace").rstrip("\n")
        tail = "\n".join(whole[-LOG_CHARACTERS:].split("\n")[-LOG_LINES:])
        return PageAttachment("log", caption, path, f"./{quote(path)}", tail, cut=tail != whole)

    def _read(self, path: str) -> bytes | None:
        try:
            file = (self._folder / path).resolve()
            # A results file from elsewhere must not put this machine's files into the page.
            return file.read_bytes() if file.is_relative_to(self._folder) else None
        except (OSError, ValueError):
            return None

    def _url(self, path: str, data: bytes, media_type: str) -> str:
        if len(data) > self._room_bytes:
            return f"./{quote(path)}"
        self._room_bytes -= len(data)
        return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
