"""The whole of `rig init`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from rig.camera import devices
from rig.jobs.calibrate import calibrate_board
from rig.jobs.init.pairing import board_faced
from rig.jobs.init.shelving import Found, existing_shelf, write_shelf
from rig.jobs.remarks import CheckResult, show
from rig.jobs.scaffold import lay_down
from rig.shelf import discovery
from rig.shelf.errors import BoardsBusy
from rig.shelf.lease import Lease
from rig.shelf.request import ShelfRequest
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import BadInput, FirmwareFailure, RigError


def set_up_project(
    root: Path, boards: Sequence[str], cameras: Sequence[str], may_flash: Callable[[], bool]
) -> None:
    """Boards and cameras that are named take the place of those attached to this machine."""
    shelf_file = existing_shelf(root)
    for line in lay_down(root).lines():
        print(line)
    specs = boards or [f"usb:{board.serial}" for board in discovery.attached_boards()]
    if not specs:
        meanwhile = "shelf.yaml is unchanged" if shelf_file else "tests will use a virtual board"
        print(f"no CHGame is attached, so {meanwhile}; run this again when one is")
        print("next: pytest scenarios/joker.yaml")
        return
    taken = {str(board.camera) for board in shelf_file.boards} if shelf_file else set()
    sources = [
        each for each in dict.fromkeys(cameras or devices.list_cameras()) if each not in taken
    ]
    request = ShelfRequest(boards=tuple(specs), root=str(root), option_prefix="--")
    with open_shelf(request) as shelf:
        if not all(entry.physical for entry in shelf.entries):
            raise BadInput("--board takes usb:SERIAL, a port or a URL here")
        found = _survey(shelf, sources)
    print(write_shelf(root, found, may_flash))
    print("next: rig doctor, then pytest scenarios/joker.yaml")


def _survey(shelf: Shelf, sources: Sequence[str]) -> list[Found]:
    cameras: dict[str, str] = {}
    with ExitStack() as held:
        leases: list[Lease] = []
        for entry in shelf.entries:
            show(entry.name, [_wake(shelf, entry.name, held, leases)])
        for source in sources:
            free = [each for each in leases if not (each.entry.camera or each.name in cameras)]
            if free:
                show(f"camera {devices.describe(source)}", _pair(shelf, source, free, cameras))
    return [Found(entry, cameras.get(entry.name)) for entry in shelf.entries]


def _wake(shelf: Shelf, name: str, held: ExitStack, leases: list[Lease]) -> CheckResult:
    """A board that does not answer still goes on the shelf, where `rig flash` can reach it."""
    try:
        lease = held.enter_context(shelf.claim(name, wait=False))
        lease.connect()
        lease.restore()
    except BoardsBusy as busy:
        return CheckResult.advice("in use", busy.cause, "run this again later to find its camera")
    except (RigError, FirmwareFailure) as problem:
        return CheckResult.of("game", problem)
    leases.append(lease)
    return CheckResult("game", lease.firmware)


def _pair(
    shelf: Shelf, source: str, free: Sequence[Lease], cameras: dict[str, str]
) -> Iterator[CheckResult]:
    try:
        lease = board_faced(source, free, shelf.config)
    except (RigError, FirmwareFailure) as problem:
        yield CheckResult.of("camera", problem)
        return
    if lease is None:
        fix = "if it should, aim and focus it by `rig shot --camera`, and run this again"
        yield CheckResult.advice("faces", "none of the boards", fix)
        return
    cameras[lease.name] = source
    yield CheckResult("faces", lease.name)
    yield from calibrate_board(lease, shelf.config, source)
