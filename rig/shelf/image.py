"""A firmware image: reading a `.bin` or a `.chg` package, and finding which board it is for."""

import re
import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from rig.protocol.bootloader import (
    BOARD_TAGS,
    IMAGE_START,
    LARGEST_IMAGE_BYTES,
    PAGE_ADDRESSES,
    pad_image,
)
from rig.verdict import BadInput

_BELOW_PAGE_A, _BELOW_PAGE_B = (address - IMAGE_START for address in PAGE_ADDRESSES)
_OTHER_FORMATS = {
    b"\x7fELF": "an ELF file",
    b"UF2\n": "a UF2 file",
    b"PK\x03\x04": "a zip archive",
    b":02000": "an Intel HEX file",
    b":10": "an Intel HEX file",
}
_PACKAGE_MAGIC = b"CHG1"
# Magic, version, header size, board tag, memory map, image size, image CRC and header CRC.
_PACKAGE_HEADER = struct.Struct("<4sHH4sIII484xI")
_MEMORY_MAP = 0x003000F7
# `chgame build` writes to build/rev1/debug, and the Arduino IDE to build/CHGame.ch32v.rev1.
_BUILD_FOLDER = re.compile(r"(?:.*\.)?rev(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Image:
    data: bytes = field(repr=False)
    revision: int
    release: bool = False  # Such a build never answers.


def load_image(
    path: Path,
    revision: int | None = None,
    *,
    overwrite_saves: bool = False,
    release: bool = False,
    prefix: str = "--",
) -> Image:
    """Check all that can be checked without a board. `prefix` is that of the user's options."""
    data = _read(path)
    if data.startswith(_PACKAGE_MAGIC):
        package = _unpack(data, path)
        data, claims = package.data, {"its header": package.revision}
    else:
        _require_raw_image(data, path)
        data = pad_image(data)
        claims = _revisions_around(path, data)
    if revision is not None:
        claims[f"{prefix}revision"] = revision
    if data[8:12] == b"CHBL":
        raise BadInput("this is a bootloader's image, not a game's", path)
    if len(data) > _BELOW_PAGE_A and not overwrite_saves:
        harm = "both save pages, and the game could not save"
        if len(data) <= _BELOW_PAGE_B:
            harm = "save page A, and the game would save to B alone"
        raise BadInput(
            f"at {len(data):,} bytes the image is over {_BELOW_PAGE_A:,}: it would overwrite "
            f"{harm}. Pass {prefix}overwrite-saves to flash it anyway",
            path,
        )
    return Image(data, _agreed_revision(claims, path), release)


def _read(path: Path) -> bytes:
    """Enough for the largest package's image; a picture and a record may follow that."""
    try:
        if not path.is_file():
            raise BadInput("this is not a file" if path.exists() else "there is no such file", path)
        with path.open("rb") as stream:
            return stream.read(_PACKAGE_HEADER.size + LARGEST_IMAGE_BYTES)
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}", path) from None


def _require_raw_image(data: bytes, path: Path) -> None:
    kinds = [kind for start, kind in _OTHER_FORMATS.items() if data.startswith(start)]
    if not data or kinds or all(byte in b"\t\r\n" or 32 <= byte < 127 for byte in data):
        kind = kinds[0] if kinds else "text" if data else "empty"
        raise BadInput(f"this is {kind}; flash the .bin or .chg file that the build writes", path)
    if path.suffix.lower() == ".chg":
        raise BadInput("the package is damaged: it does not begin with CHG1", path)
    if len(data) > LARGEST_IMAGE_BYTES:
        raise BadInput(
            f"the image is over the {LARGEST_IMAGE_BYTES:,} bytes that fit a board", path
        )


def _unpack(package: bytes, path: Path) -> Image:
    start = _PACKAGE_HEADER.size
    if len(package) < start:
        raise BadInput("the package is damaged: it ends within its header", path)
    _, version, header_bytes, tag, memory_map, size, crc, header_crc = _PACKAGE_HEADER.unpack_from(
        package
    )
    data = package[start : start + size]
    if zlib.crc32(package[: start - 4]) != header_crc:
        raise BadInput("the package is damaged: its header fails its CRC", path)
    if (version, header_bytes) != (1, start):
        raise BadInput(f"the package is of version {version}, and the rig reads version 1", path)
    if tag not in BOARD_TAGS or memory_map != _MEMORY_MAP:
        board = f"{tag.decode('latin-1')!a}, memory map {memory_map:#x}"
        raise BadInput(f"the package is for a board that the rig does not know ({board})", path)
    if not data or len(data) != size or zlib.crc32(data) != crc:
        raise BadInput("the package is damaged: its image is cut short or fails its CRC", path)
    return Image(pad_image(data), BOARD_TAGS.index(tag))


def _revisions_around(path: Path, data: bytes) -> dict[str, int]:
    """A `.bin` does not name its board, but its folder and the package beside it may."""
    claims = {
        f"its folder {folder.name}": int(found[1])
        for folder in (*path.absolute().parents[:2], *path.resolve().parents[:2])
        if (found := _BUILD_FOLDER.fullmatch(folder.name))
    }
    beside = path.with_suffix(".chg")
    with suppress(BadInput):
        package = _unpack(_read(beside), beside)
        if package.data == data:
            claims[f"the package {beside.name}"] = package.revision
    return claims


def _agreed_revision(claims: dict[str, int], path: Path) -> int:
    revisions = set(claims.values()) or {0}
    said = ", but ".join(f"{source} says {number}" for source, number in claims.items())
    if len(revisions) > 1:
        raise BadInput(f"which board revision is the image for? {said}", path)
    (revision,) = revisions
    if revision not in range(len(BOARD_TAGS)):
        raise BadInput(f"the board revision must be 0 or 1, but {said}", path)
    return revision
