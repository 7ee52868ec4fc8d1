"""`rig doctor`: checks the host, each board and each camera, and says how to fix what is wrong."""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from importlib import resources
from pathlib import Path

from rig.camera.camera import Camera
from rig.camera.capture import BANDWIDTH_REMEDY, is_stream, list_cameras
from rig.files.storage import rig_home
from rig.jobs.boards import unshelved
from rig.jobs.calibrate import calibrate_board
from rig.jobs.checks import CheckResult, Severity, exit_status, show
from rig.protocol.errors import Crash, Silence
from rig.shelf.board import Board
from rig.shelf.config import Kind, ShelfRequest
from rig.shelf.errors import BoardsBusy, using_rig_home
from rig.shelf.reset import reset
from rig.shelf.selection import stale_notice
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import CameraFault, ExitStatus, FirmwareFailure, RigError

RULE_NAME = "70-chgame.rules"
INSTALL_RULE = (
    f"rig doctor --udev-rule | sudo tee /etc/udev/rules.d/{RULE_NAME}"
    " && sudo udevadm control --reload && sudo udevadm trigger"
)


def read_udev_rule() -> str:
    return resources.files("rig.jobs").joinpath(RULE_NAME).read_text(encoding="utf-8")


def check_home() -> CheckResult:
    try:
        with using_rig_home():
            rig_home().mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=rig_home()).close()
    except RigError as problem:
        return CheckResult.of("records", problem)
    return CheckResult("records", f"locks, wear and calibrations are kept in {rig_home()}")


def check_usb_port(port: str, root: Path = Path("/")) -> Iterator[CheckResult]:
    """`root` is where /proc and /run are."""
    if sys.platform != "linux":
        return
    if os.access(port, os.R_OK | os.W_OK):
        yield CheckResult("permissions", f"{port} can be opened")
    else:
        fix = f"{INSTALL_RULE}; for a CI account also `sudo usermod -aG dialout $USER`, and log in"
        yield CheckResult.problem("permissions", f"this user may not open {port}", fix)
    if not _modem_manager_runs(root):
        yield CheckResult("ModemManager", "not running")
    elif _is_ignored(port, root):
        yield CheckResult("ModemManager", "running, and told to leave this board alone")
    else:
        text = "running, and may probe this board with AT commands after every reset"
        yield CheckResult.problem("ModemManager", text, INSTALL_RULE)


def _modem_manager_runs(root: Path) -> bool:
    for name in root.glob("proc/[0-9]*/comm"):
        with suppress(OSError):  # It may have ended meanwhile.
            if name.read_bytes().strip() == b"ModemManager":
                return True
    return False


def _is_ignored(port: str, root: Path) -> bool:
    """Ask udev's own record of the port, since a rule can be installed and yet not applied."""
    try:
        device = Path(port).stat().st_rdev
        record = root / f"run/udev/data/c{os.major(device)}:{os.minor(device)}"
        return b"E:ID_MM_DEVICE_IGNORE=1" in record.read_bytes().splitlines()
    except OSError:
        return False


TIMED_TRIPS = 21
SLOW_TRIP_MS = 30.0
FLASH_DEBUG_BUILD = (
    "build with -DCHGAME_DEBUG=1, and its full-build switch if it has one; then `rig flash IMAGE`"
)
_LEFT_IN_PLAY = CheckResult.advice(
    "not checked",
    "somebody may be playing, so the build was not probed and no camera was calibrated",
    "`rig doctor --interrupt` checks both, and loses whatever is not saved",
)


def check_board(board: Board, *, interrupt: bool) -> Generator[CheckResult, None, bool]:
    """Gives whether the board may be made to show other screens."""
    if board.entry.kind is Kind.USB and (port := board.device.locate()):
        yield from check_usb_port(port)
    is_free = False
    try:
        yield from _greet(board, may_reset=interrupt or not board.entry.physical)
        if board.ready:
            is_free = interrupt or not board.may_be_in_play()
            yield _build(board) if is_free else _LEFT_IN_PLAY
            yield _round_trip(board)
    except Crash as crash:
        yield CheckResult.problem(
            "game", str(crash), "note the registers; the next run resets the board"
        )
    except (RigError, FirmwareFailure) as problem:
        yield CheckResult.of("game", problem)
    finally:
        if is_free:
            board.try_to_restore()
    return is_free and board.ready


def _greet(board: Board, *, may_reset: bool) -> Iterator[CheckResult]:
    try:
        board.connect()
    except Silence:
        if not board.can_reset:
            raise
        yield _explain_silence(board, may_reset=may_reset)
    if board.ready:
        virtual = " (a virtual board: no firmware)" if board.virtual else ""
        yield CheckResult("game", f"{board.firmware}{virtual}")


def _explain_silence(board: Board, *, may_reset: bool) -> CheckResult:
    """Only a reset tells a board that has gone mute from a release build."""
    waiting = board.waiting_bootloader()
    if waiting and not waiting.has_game:
        text = "the board sits in its bootloader with no whole game, as after a broken upload"
        return CheckResult.problem("game", text, "`rig flash IMAGE`")
    if not (waiting or may_reset):
        text = "it does not answer, so it is a release build, or a debug build that has gone mute"
        fix = f"{FLASH_DEBUG_BUILD}; or reset it with `rig doctor --interrupt`, ending any game"
        return CheckResult.problem("game", text, fix)
    try:
        reset(board)
    except Silence:
        text = "it starts but never answers, so it is a release build"
        return CheckResult.problem("game", text, FLASH_DEBUG_BUILD)
    if waiting:
        fix = "take out any SD card, whose menu stops the board at power-on"
        return CheckResult.advice(
            "reset", "it was waiting in its bootloader, and is now started", fix
        )
    fix = "board package 0.2.4 can go mute; build with 0.3.0 or later"
    return CheckResult.advice("reset", "it was silent until it was reset", fix)


def _build(board: Board) -> CheckResult:
    if not board.game.full_build_flag:
        text = "a debug build of a game that the rig has no model of"
        fix = "set `flash_writes: true` in the shelf file, since any press may save"
        return CheckResult.advice("build", text, fix, needed=not board.entry.flash_writes)
    if not board.game.is_full_build(board.connection):
        text = "a lean debug build: scenarios that save or set options will be skipped"
        return CheckResult.advice(
            "build", text, f"add {board.game.full_build_flag} to the build flags"
        )
    return CheckResult.advice(
        "build",
        "a full debug build" + ("" if board.entry.flash_writes else ", but it may not save"),
        "set `flash_writes: true` in the shelf file; tests will then overwrite its save",
        needed=not board.entry.flash_writes,
    )


def _round_trip(board: Board) -> CheckResult:
    connection = board.connection
    trip_ms, screenshot_ms = map(_median_ms, (connection.hello, connection.screenshot))
    return CheckResult.advice(
        "round trip",
        f"{trip_ms:.1f} ms, and {screenshot_ms:.0f} ms for a screenshot",
        "every step waits for several of these: try a powered hub, or a shorter way to the board",
        needed=trip_ms > SLOW_TRIP_MS,
    )


def _median_ms(ask: Callable[[], object]) -> float:
    times_ms = []
    for _ in range(TIMED_TRIPS):
        start = time.perf_counter()
        ask()
        times_ms.append((time.perf_counter() - start) * 1000)
    return statistics.median(times_ms)


WATCH_S = 1.5
MIN_FRAMES_A_SECOND = 4


def check_name(source: str) -> Iterator[CheckResult]:
    if source.isdigit() or source.startswith("/dev/video"):
        fix = "on Linux, use its name in /dev/v4l/by-path"
        yield CheckResult.advice("camera", f"{source} may be another camera after a reboot", fix)


def check_together(cameras: Mapping[str, Camera]) -> Iterator[CheckResult]:
    """`cameras` are by board name. Every one stays open until all have been watched."""
    with ExitStack() as stack, ThreadPoolExecutor(len(cameras)) as pool:
        for camera in cameras.values():
            stack.callback(camera.close)
        yield from list(pool.map(_watch, cameras, cameras.values()))


def _watch(name: str, camera: Camera) -> CheckResult:
    try:
        with closing(camera.frames()) as frames:
            height, width = next(frames).shape[:2]
            start, count = time.monotonic(), 0
            while (elapsed_s := time.monotonic() - start) < WATCH_S:
                next(frames)
                count += 1
    except CameraFault as fault:
        return CheckResult.problem("camera", f"{name}: {fault.cause}", fault.remedy)
    rate = count / elapsed_s
    return CheckResult.advice(
        "camera",
        f"{name}: {width}x{height}, {rate:.0f} frames a second from {camera.name}",
        "give it more light or a better network" if is_stream(camera.source) else BANDWIDTH_REMEDY,
        needed=rate < MIN_FRAMES_A_SECOND,
    )


def examine(request: ShelfRequest, *, interrupt: bool = False) -> ExitStatus:
    """Nothing is saved on a board. Only with `interrupt` is one reset, or a game on it ended."""
    with open_shelf(request) as shelf, ExitStack() as held:
        print(f"boards: {shelf.source}")
        home = check_home()
        results = show("this machine", [home, *_stale_simulators(shelf), *_spare_hardware(shelf)])
        cameras = {}
        for entry in shelf.entries if home.severity is Severity.GOOD else ():
            try:
                board = held.enter_context(shelf.claim(entry.name, wait=False))
            except BoardsBusy as busy:
                text = f"not examined: {busy.cause}"
                results += show(
                    entry.name, [CheckResult.problem("in use", text, "try again later")]
                )
                continue
            results += show(entry.name, _board_and_camera(board, interrupt))
            if camera := board.open_camera():
                cameras[entry.name] = camera
        if cameras:
            results += show("all cameras at once", check_together(cameras))
    problems = sum(result.severity is Severity.PROBLEM for result in results)
    print({0: "no problems", 1: "1 problem"}.get(problems, f"{problems} problems"))
    return exit_status(results)


def _stale_simulators(shelf: Shelf) -> Iterator[CheckResult]:
    for program in {entry.command[0] for entry in shelf.entries if entry.command}:
        if stale := stale_notice(program, shelf.request.root):
            yield CheckResult("simulator", stale, Severity.ADVICE)


def _spare_hardware(shelf: Shelf) -> Iterator[CheckResult]:
    for board in unshelved(shelf):
        text = f"the CHGame usb:{board.serial} is attached, and not among these boards"
        yield CheckResult.advice("board", text, "`rig init` puts it on the shelf")
        yield from check_usb_port(board.port)
    used = {entry.camera for entry in shelf.entries}
    for source in list_cameras():
        if source not in used:
            yield CheckResult("camera", f"{source} is attached, and not on the shelf by that name")


def _board_and_camera(board: Board, interrupt: bool) -> Iterator[CheckResult]:
    is_free = yield from check_board(board, interrupt=interrupt)
    if board.entry.camera is None:
        text = "none, so only screenshots are checked, and the panel is not"
        yield CheckResult.advice("camera", text, "mount one, and run `rig init`")
    elif board.ready:
        yield from check_name(board.entry.camera)
        if is_free:
            yield from calibrate_board(board)
