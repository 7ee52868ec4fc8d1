"""The whole of `rig doctor`, in the order in which things must be put right."""

from collections.abc import Iterator
from contextlib import ExitStack

from rig.camera import devices
from rig.jobs.boards import unshelved
from rig.jobs.calibrate import calibrate_board
from rig.jobs.doctor.board import check_board
from rig.jobs.doctor.cameras import check_name, check_together
from rig.jobs.doctor.host import check_home, check_usb_port
from rig.jobs.remarks import CheckResult, Severity, exit_status, show
from rig.shelf.errors import BoardsBusy
from rig.shelf.lease import Lease
from rig.shelf.request import ShelfRequest
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import ExitStatus


def examine(request: ShelfRequest, *, interrupt: bool = False) -> ExitStatus:
    """Nothing is saved on a board. Only with `interrupt` is one reset, or a game on it ended."""
    with open_shelf(request) as shelf, ExitStack() as held:
        print(f"boards: {shelf.source}")
        home = check_home()
        results = show("this machine", [home, *_spare_hardware(shelf)])
        cameras = {}
        for entry in shelf.entries if home.severity is Severity.GOOD else ():
            try:
                lease = held.enter_context(shelf.claim(entry.name, wait=False))
            except BoardsBusy as busy:
                text = f"not examined: {busy.cause}"
                results += show(
                    entry.name, [CheckResult.problem("in use", text, "try again later")]
                )
                continue
            results += show(entry.name, _board_and_camera(shelf, lease, interrupt))
            if camera := lease.open_camera():
                cameras[entry.name] = camera
        if cameras:
            results += show("all cameras at once", check_together(cameras))
    problems = sum(result.severity is Severity.PROBLEM for result in results)
    print({0: "no problems", 1: "1 problem"}.get(problems, f"{problems} problems"))
    return exit_status(results)


def _spare_hardware(shelf: Shelf) -> Iterator[CheckResult]:
    for board in unshelved(shelf):
        text = f"the CHGame usb:{board.serial} is attached, and not among these boards"
        yield CheckResult.advice("board", text, "`rig init` puts it on the shelf")
        yield from check_usb_port(board.port)
    used = {entry.camera for entry in shelf.entries}
    for source in devices.list_cameras():
        if source not in used:
            yield CheckResult("camera", f"{source} is attached, and not on the shelf by that name")


def _board_and_camera(shelf: Shelf, lease: Lease, interrupt: bool) -> Iterator[CheckResult]:
    is_free = yield from check_board(lease, shelf.config, interrupt=interrupt)
    if lease.entry.camera is None:
        text = "none, so the dice are checked on screenshots and the panel is not checked"
        yield CheckResult.advice("camera", text, "mount one, and run `rig init`")
    elif lease.ready:
        yield from check_name(lease.entry.camera)
        if is_free:
            yield from calibrate_board(lease, shelf.config)
