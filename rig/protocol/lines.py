"""Bytes in any chunks to whole replies."""

from rig.protocol.replies import is_screenshot_header
from rig.protocol.screenshot import SCREENSHOT_BYTES

MAX_LINE_BYTES = 512


class LineReader:
    """Splits what the board sends at LF. Noise without an LF comes out in bounded pieces."""

    def __init__(self) -> None:
        self.unread = b""

    def feed(self, data: bytes) -> None:
        self.unread += data

    def next_reply(self, *, screenshots: bool = False) -> bytes | None:
        """The next line, or None until it is whole.

        With `screenshots`, a screenshot's header and bytes come as one reply. Without, they are
        lines and noise like any other, so that a short one cannot swallow the replies after it.
        """
        unread = self.unread
        end = unread.find(b"\n", 0, MAX_LINE_BYTES)
        if end < 0:
            return self._take(MAX_LINE_BYTES) if len(unread) >= MAX_LINE_BYTES else None
        line = unread[:end].removesuffix(b"\r")
        if screenshots and is_screenshot_header(line):
            size = end + 1 + SCREENSHOT_BYTES
            return self._take(size) if len(unread) >= size else None
        self.unread = unread[end + 1 :]
        return line

    def _take(self, size: int) -> bytes:
        taken, self.unread = self.unread[:size], self.unread[size:]
        return taken
