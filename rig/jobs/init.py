"""`rig init`: finds the simulator, pairs the boards with their cameras, and writes the shelf."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rig.camera import PATIENCE_S
from rig.camera.calibration.finder import Finder
from rig.camera.camera import Camera, same_view
from rig.camera.capture import describe, list_cameras
from rig.files.storage import write_atomically
from rig.game import built_in_game
from rig.jobs.calibrate import calibrate_board
from rig.jobs.checks import CheckResult, show
from rig.jobs.scaffold import lay_down
from rig.shelf.board import Board
from rig.shelf.builds import Build, load_builds
from rig.shelf.config import BoardEntry, Kind, ShelfRequest
from rig.shelf.devices import attached_boards
from rig.shelf.errors import BoardsBusy
from rig.shelf.selection import DEFAULT_FILE, stale_notice
from rig.shelf.shelf import Shelf, open_shelf
from rig.shelf.shelf_file import ShelfBoard, ShelfFile, dump_shelf, load_shelf
from rig.shelf.sketch import find_sketch
from rig.verdict import BadInput, FirmwareFailure, RigError

SCREENS = 3
STEADY_S = 0.6  # Longer than a camera lags.


def board_faced(source: str, boards: Sequence[Board]) -> Board | None:
    """Each board in turn shows other screens, while the rest stay idle.

    Of several boards in view, the largest is the one that the camera faces.
    """
    patience_s = max((board.entry.camera_patience_s for board in boards), default=PATIENCE_S)
    with closing(Camera(source, patience_s=patience_s)) as camera:
        widths = [_panel_px(camera, board) for board in boards]
    return boards[widths.index(max(widths))] if any(widths) else None


def _panel_px(camera: Camera, board: Board) -> float:
    try:
        screens = itertools.islice(board.game.calibration_screens(board.connection), SCREENS)
        pairs = [(camera.still(None, STEADY_S), picture) for picture in screens]
    finally:
        board.try_to_restore()
    (first, _), (second, _) = pairs[:2]
    if same_view(first, second):
        return 0
    finder = Finder(pairs)
    found = finder.find() or finder.find(np.fliplr)  # A mirrored panel is still this board's.
    return found.geometry.panel_px if found else 0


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


def set_up_project(
    root: Path, boards: Sequence[str], cameras: Sequence[str], may_flash: Callable[[], bool]
) -> None:
    """Boards and cameras that are named take the place of those attached to this machine."""
    shelf_file = existing_shelf(root)
    game_id = built_in_game().id
    builds = load_builds(root, find_sketch(root, game_id) or find_sketch(Path(), game_id))
    simulator = builds.simulator()
    specs = boards or [f"usb:{board.serial}" for board in attached_boards()]
    has_firmware = bool(simulator or specs) or any(
        not board.virtual for board in (shelf_file.boards if shelf_file else ())
    )
    print(*lay_down(root, builds.sketch, virtual=not has_firmware).lines(), sep="\n")
    if simulator:
        print(*_about_simulator(simulator, root), sep="\n")
    if not specs:
        meanwhile = "tests will use " + ("the simulator" if simulator else "a virtual board")
        meanwhile = "shelf.yaml is unchanged" if shelf_file else meanwhile
        print(f"no CHGame is attached, so {meanwhile}; run this again when one is")
        if not (simulator or shelf_file):
            print("a virtual board runs none of your code: for that, run this in the game's folder")
        print(f"next: {_first_run(root, has_firmware)}")
        return
    taken = {str(board.camera) for board in shelf_file.boards} if shelf_file else set()
    sources = [each for each in dict.fromkeys(cameras or list_cameras()) if each not in taken]
    request = ShelfRequest(boards=tuple(specs), root=str(root), option_prefix="--")
    with open_shelf(request) as shelf:
        if not all(entry.physical for entry in shelf.entries):
            raise BadInput("--board takes usb:SERIAL, a port or a URL here")
        found = _survey(shelf, sources)
    print(write_shelf(root, found, may_flash))
    if simulator:
        print("tests now use the shelf, and `pytest --rig-board sim` the simulator")
    print(f"next: rig doctor, then {_first_run(root, has_firmware)}")


def _about_simulator(simulator: Build, root: Path) -> Iterator[str]:
    if not simulator.output.is_file():
        yield f"the simulator has not been built: {simulator.advice}"
        return
    yield f"found the simulator {simulator.output}"
    yield from filter(None, [stale_notice(str(simulator.output), str(root))])


def _first_run(root: Path, has_firmware: bool) -> str:
    if not has_firmware:
        return "pytest scenarios/joker.yaml"
    if (root / "fixtures" / "goldens" / "firmware").is_dir():
        return "pytest"
    return "pytest --rig-update-goldens, which also keeps this build's pictures for later runs"


def _survey(shelf: Shelf, sources: Sequence[str]) -> list[Found]:
    cameras: dict[str, str] = {}
    with ExitStack() as held:
        boards: list[Board] = []
        for entry in shelf.entries:
            show(entry.name, [_wake(shelf, entry.name, held, boards)])
        for source in sources:
            free = [each for each in boards if not (each.entry.camera or each.name in cameras)]
            if free:
                show(f"camera {describe(source)}", _pair(shelf, source, free, cameras))
    return [Found(entry, cameras.get(entry.name)) for entry in shelf.entries]


def _wake(shelf: Shelf, name: str, held: ExitStack, boards: list[Board]) -> CheckResult:
    """A board that does not answer still goes on the shelf, where `rig flash` can reach it."""
    try:
        board = held.enter_context(shelf.claim(name, wait=False))
        board.connect()
        board.restore()
    except BoardsBusy as busy:
        return CheckResult.advice("in use", busy.cause, "run this again later to find its camera")
    except (RigError, FirmwareFailure) as problem:
        return CheckResult.of("game", problem)
    boards.append(board)
    return CheckResult("game", board.firmware)


def _pair(
    shelf: Shelf, source: str, free: Sequence[Board], cameras: dict[str, str]
) -> Iterator[CheckResult]:
    try:
        board = board_faced(source, free)
    except (RigError, FirmwareFailure) as problem:
        yield CheckResult.of("camera", problem)
        return
    if board is None:
        fix = "if it should, aim and focus it by `rig shot --camera`, and run this again"
        yield CheckResult.advice("faces", "none of the boards", fix)
        return
    cameras[board.name] = source
    yield CheckResult("faces", board.name)
    yield from calibrate_board(board, source)
