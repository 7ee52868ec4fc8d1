"""Turns the boards that were found into a shelf file, and never changes one that is there."""

import itertools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rig.files.storage import write_atomically
from rig.shelf.entries import BoardEntry, Kind
from rig.shelf.selection import DEFAULT_FILE
from rig.shelf.shelf_file import ShelfBoard, ShelfFile, dump_shelf, load_shelf
from rig.verdict import BadInput

SCHEMA_LINE = "# yaml-language-server: $schema=schemas/shelf.schema.json\n"


@dataclass(frozen=True)
class Found:
    entry: BoardEntry
    camera: str | None  # One that was newly found to face it.


def existing_shelf(root: Path) -> ShelfFile | None:
    return load_shelf(root / DEFAULT_FILE) if os.path.lexists(root / DEFAULT_FILE) else None


def write_shelf(root: Path, found: Sequence[Found], may_flash: Callable[[], bool]) -> str:
    """Gives what was done, in words. `may_flash` is asked only if there is a new board."""
    old = existing_shelf(root)
    boards = {board.name: board for board in old.boards} if old else {}
    for each in found:
        if each.entry.name in boards and each.camera:
            boards[each.entry.name] = boards[each.entry.name].model_copy(
                update={"camera": each.camera}
            )
    new = [each for each in found if each.entry.name not in boards]
    flash_writes = bool(new) and may_flash()
    taken = {name.lower() for name in boards}
    names = (name for n in itertools.count(1) if (name := f"board-{n}") not in taken)
    added = [_shelf_board(next(names), each, flash_writes) for each in new]
    shelved = (*boards.values(), *added)
    if old and shelved == old.boards:
        return f"{DEFAULT_FILE} already has all that was found"
    shelf = old.model_copy(update={"boards": shelved}) if old else ShelfFile(boards=shelved)
    path = _write_beside_any_other(root, (SCHEMA_LINE + dump_shelf(shelf)).encode())
    if old:
        return (
            f"kept your own {DEFAULT_FILE}, and wrote {path.name} with what was found added: "
            "copy the new lines over"
        )
    state = "allowed" if flash_writes else "off, so scenarios that save are skipped"
    return f"wrote {path.name}; flash writes are {state}"


def _shelf_board(name: str, found: Found, flash_writes: bool) -> ShelfBoard:
    entry = found.entry
    where = {"serial": entry.serial} if entry.kind is Kind.USB else {"port": entry.port}
    camera = {"camera": found.camera} if found.camera else {}
    return ShelfBoard.model_validate(
        {"name": name, **where, **camera, "flash_writes": flash_writes}
    )


def _write_beside_any_other(root: Path, data: bytes) -> Path:
    drafts = (f"shelf.new{n if n > 1 else ''}.yaml" for n in itertools.count(1))
    paths = (root / name for name in itertools.chain([DEFAULT_FILE], drafts))
    try:
        path = next(
            each
            for each in paths
            if not os.path.lexists(each) or (each.is_file() and each.read_bytes() == data)
        )
        write_atomically(path, data)
    except OSError as error:
        raise BadInput(f"cannot write the shelf file: {error.strerror}", root) from None
    return path
