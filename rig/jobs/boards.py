"""A look at every board on the shelf: its state, build, holder and wear."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from rig.protocol.errors import Crash, LostPort, PortRefused, Silence
from rig.shelf.board import Board
from rig.shelf.config import BoardEntry, Kind
from rig.shelf.devices import UsbBoard, attached_boards
from rig.shelf.errors import BoardsBusy
from rig.shelf.pool import BoardLock
from rig.shelf.shelf import Shelf
from rig.shelf.wear import Ledger
from rig.verdict import FirmwareFailure, NeedsReset, RigError, RigProblem

_STATES = {
    PortRefused: "port refused",
    LostPort: "absent",
    Silence: "silent",
    NeedsReset: "needs a reset",
    Crash: "crashed",
}


@dataclass
class BoardRow:
    name: str
    where: str
    state: str = "ready"
    build: str = ""
    holder: str = ""
    wear: str = ""
    trouble: str = ""


def survey(shelf: Shelf) -> list[BoardRow]:
    """Nothing is reset or saved, and a board that is held or played is not disturbed."""
    with ThreadPoolExecutor(len(shelf.entries)) as pool:
        return list(pool.map(lambda entry: _look_at(shelf, entry), shelf.entries))


def unshelved(shelf: Shelf) -> list[UsbBoard]:
    """Attached CHGames that are none of these. They are listed, and never opened."""
    known = {entry.serial for entry in shelf.entries}
    return [board for board in attached_boards() if board.serial not in known]


def _look_at(shelf: Shelf, entry: BoardEntry) -> BoardRow:
    row = BoardRow(entry.name, _where(entry))
    try:
        with shelf.claim(entry.name, wait=False) as board:
            _examine(board, row)
    except BoardsBusy:
        row.state, row.holder = "in use", BoardLock(entry.key).holder() or "a waiting run"
    try:
        row.wear = _wear(entry)
    except RigProblem as problem:
        row.wear, row.trouble = "ledger damaged", "\n".join([row.trouble, str(problem)]).strip()
    return row


def _examine(board: Board, row: BoardRow) -> None:
    try:
        board.connect()
        row.build = board.firmware
        if not board.game.full_build_flag or board.may_be_in_play():
            return  # Telling a full build from a lean one would end the game.
        try:
            row.build += ", full" if board.game.is_full_build(board.connection) else ", lean"
        finally:
            board.try_to_restore()
    except (RigError, FirmwareFailure) as problem:
        states = (state for kind, state in _STATES.items() if isinstance(problem, kind))
        row.state, row.trouble = next(states, "faulty"), str(problem)
        if isinstance(problem, Silence) and board.waiting_bootloader():
            row.state, row.trouble = "bootloader", "a run will start its game, if it has one"


def _where(entry: BoardEntry) -> str:
    if entry.kind is Kind.USB:
        return f"usb:{entry.serial}"
    return entry.port or ("virtual" if entry.virtual else "simulator")


def _wear(entry: BoardEntry) -> str:
    if entry.budget is None:
        return ""
    wear = f"{Ledger(entry.key).read().lifetime:,} of {entry.budget.lifetime:,} saves"
    return wear if entry.flash_writes else f"{wear}, writes off"
