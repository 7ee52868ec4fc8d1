"""The optional debug command `W`, which reads and writes the save pages. See docs/save-hook.md."""

import re

from rig.games.chyacht import GAME_ID
from rig.protocol import replies
from rig.protocol.bootloader import PAGE_BYTES, PAGE_NAMES, Pages
from rig.protocol.commands import MAY_BE_REFUSED, Command
from rig.protocol.connection import Connection
from rig.protocol.errors import Refused
from rig.verdict import RigError

READ, STAGE, WRITE = range(3)
READ_BYTES, STAGE_BYTES = 128, 16
_REMEDY = "paste the hook from docs/save-hook.md, or take `save_hook` out of firmware.yaml"


def _read(page: int, offset: int) -> Command:
    is_part = re.compile(b"PAGE %d %x [0-9a-f]{%d}" % (page, offset, 2 * READ_BYTES)).fullmatch
    return Command(
        f"W {READ} {page} {offset:x}",
        "W",
        (is_part, replies.is_ok),
        lambda line: bytes.fromhex(line.split()[-1].decode()),
        is_repeatable=True,
        game_id=GAME_ID,
    )


def _order(*numbers: int) -> Command:
    return Command(
        f"W {' '.join(f'{it:x}' for it in numbers)}", "W", MAY_BE_REFUSED, game_id=GAME_ID
    )


def read_pages(connection: Connection) -> Pages:
    try:
        connection.send(_order(STAGE, 0, *bytes(STAGE_BYTES)))  # Unlike a read, it may answer ERR.
    except Refused:
        cause = "firmware.yaml declares the save hook, and this build does not offer both pages"
        raise RigError(cause, _REMEDY) from None
    return tuple(_read_page(connection, page) for page in range(len(PAGE_NAMES)))


def _read_page(connection: Connection, page: int) -> bytes:
    return b"".join(connection.send(*(_read(page, at) for at in range(0, PAGE_BYTES, READ_BYTES))))


def write_page(connection: Connection, page: int, data: bytes, staged: bytes = b"") -> None:
    """The caller counts the wear. `staged` is what it wrote last, which need not be sent again."""
    for at in range(0, PAGE_BYTES, STAGE_BYTES):
        if (part := data[at : at + STAGE_BYTES]) != staged[at : at + STAGE_BYTES]:
            connection.send(_order(STAGE, at, *part))
    connection.send(_order(WRITE, page), allow_error=True)
    if _read_page(connection, page) != data:
        raise RigError(
            f"page {PAGE_NAMES[page]} does not hold what the save hook wrote",
            "the board's flash may be worn out; try another board",
        )
