"""Reading a text file however an editor saved it."""

import codecs
import errno
import re
import stat
from collections.abc import Mapping
from pathlib import Path

from rig.files.storage import write_atomically
from rig.verdict import BadInput

MAX_FILE_BYTES = 16 * 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file, with LF line ends and no byte-order mark."""
    data = _read_bytes(path)
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        cause = f"this is not {encoding.upper()} text (byte 0x{data[error.start]:02X})"
        raise BadInput(f"{cause}; save the file as UTF-8", path, line) from None
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if found := _NOT_TEXT.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise BadInput(f"control character U+{ord(found[0]):04X} is not text", path, line)
    return text


def replace_lines(path: Path, lines: Mapping[int, str]) -> None:
    """Rewrite these lines, counted from 0, and keep every other byte. It may raise OSError."""
    path = path.resolve()
    data = _read_bytes(path)
    encoding = _encoding(data)
    if encoding in ("utf-16", "utf-32"):  # Naming the byte order keeps the mark, and the order.
        encoding += "-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be"
    text = data.decode(encoding)
    body = text.lstrip("\ufeff")
    parts = re.split("(\r\n|\r|\n)", body)
    for number, line in lines.items():
        parts[2 * number] = line
    mode = stat.S_IMODE(path.stat().st_mode)
    if not mode & stat.S_IWUSR:
        raise PermissionError(errno.EACCES, "the file is read-only")
    write_atomically(path, (text.removesuffix(body) + "".join(parts)).encode(encoding))
    path.chmod(mode)


def _read_bytes(path: Path) -> bytes:
    try:
        # Opening a pipe or a serial port could block for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise BadInput("this is not a file", path)
        with path.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}", path) from None
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"the file is over the limit of {MAX_FILE_BYTES // 2**20} MB", path)
    return data


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero beside the first character.
    if data[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if data[:1] == b"\0" else "utf-8"
