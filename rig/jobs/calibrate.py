"""Calibrates each board's camera, stores the result and advises on the mounting."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from rig.camera.calibration.calibration import Calibration
from rig.camera.calibration.live import Fitting, fit
from rig.camera.calibration.quality import Quality, illustrate, measure
from rig.camera.camera import Camera, calibration_file
from rig.camera.capture import list_cameras, with_name
from rig.camera.controls import Control
from rig.camera.pictures import encode_png
from rig.files.storage import write_atomically
from rig.jobs.aim import aim
from rig.jobs.checks import CheckResult, exit_status, show
from rig.shelf.board import Board
from rig.shelf.config import ShelfRequest
from rig.shelf.errors import using_rig_home
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import BadInput, CameraFault, ExitStatus, FirmwareFailure, RigError

MIN_PANEL_PX = 280
MIN_PANEL_PX_FOR_PIPS = 220
MAX_LATENCY_S = 0.5
MAX_TILT_DEG = 25
MAX_BLUR_PX = 0.55
MAX_GLARE = 0.15
MIN_WHITE_LEVEL = 130
MAX_BURNT = 0.04


def calibrate_cameras(
    request: ShelfRequest, source: str | None = None, *, live: bool = False
) -> ExitStatus:
    """`source` names a camera that the shelf file does not. `live` has it aimed first."""
    results: list[CheckResult] = []
    with open_shelf(request) as shelf:
        check_one_board(shelf, source)
        if not source and not any(entry.has_camera for entry in shelf.entries):
            raise CameraFault(
                "none of these boards has a camera",
                "run `rig init`, add `camera:` to the shelf file, or give --camera"
                + "".join(f"\n    attached: {with_name(each)}" for each in list_cameras()),
            )
        for entry in shelf.entries:
            if not (source or entry.has_camera):
                print(f"{entry.name} has no camera")
                continue
            with shelf.claim(entry.name) as board:
                results += show(entry.name, calibrate_board(board, source, live=live))
    return exit_status(results)


def check_one_board(shelf: Shelf, source: str | None) -> None:
    if source and len(shelf.entries) > 1:
        raise BadInput("--camera faces one board: choose it with --board")


def camera_of(board: Board, source: str | None) -> Camera | None:
    """A new handle on the board's camera, whose calibration is stored even if it is virtual."""
    if not source and (own := board.open_camera()):
        source = own.source
    entry = board.entry
    return Camera(source, calibration_file(entry.key), entry.camera_patience_s) if source else None


def calibrate_board(
    board: Board, source: str | None = None, *, live: bool = False
) -> Iterator[CheckResult]:
    stored = calibration_file(board.entry.key)
    try:
        board.connect()
        camera = camera_of(board, source)
        assert camera, "the caller has seen that there is one"
        with closing(camera):
            if live:
                aim(camera, board, advise)
            fitting = fit(camera, lambda: board.game.calibration_screens(board.connection))
        sheet = stored.with_suffix(".png")
        _write(sheet, encode_png(illustrate(fitting.calibration, fitting.looks[0])))
    except (RigError, FirmwareFailure) as problem:
        yield CheckResult.of("calibration", problem)
        for attachment in problem.attachments:
            picture = stored.with_name(f"{stored.stem}-failed-{attachment.filename}")
            _write(picture, attachment.data)
            yield CheckResult.advice("picture", str(picture), "")
        return
    finally:
        board.try_to_restore()
    calibration = fitting.calibration
    photos = [look.photo for look in fitting.looks]
    yield from advise(measure(calibration.geometry, calibration.light, photos))
    yield _on_controls(calibration)
    if calibration.latency_s > MAX_LATENCY_S:
        text = f"its picture comes {calibration.latency_s:.1f} s late, so each look takes as long"
        yield CheckResult.advice("delay", text, "use a USB camera, or a stream with less buffering")
    yield _on_checks(fitting)
    yield CheckResult("calibration", str(stored))
    yield CheckResult("picture", str(sheet))


def advise(quality: Quality) -> Iterator[CheckResult]:
    size = f"the panel is {quality.panel_px:.0f} px wide"
    if quality.in_frame < 1:
        hidden = f"{max(1 - quality.in_frame, 0.01):.0%} of it is out of frame and goes unchecked"
        yield CheckResult.advice(
            "size", f"{size}, and {hidden}", "centre it, or move the camera back"
        )
    else:
        fix = f"move the camera closer, for {MIN_PANEL_PX} to 650 px, as far as it stays in focus"
        yield CheckResult.advice("size", size, fix, needed=quality.panel_px < MIN_PANEL_PX)
    yield CheckResult.advice(
        "tilt",
        f"about {quality.tilt_deg:.0f} degrees",
        "face the panel more squarely, since an LCD's colours change with the angle",
        needed=quality.tilt_deg > MAX_TILT_DEG,
    )
    yield CheckResult.advice(
        "focus",
        f"the blur is {quality.blur_px:.2f} of a panel pixel",
        "focus on the panel, or move back if the lens cannot focus so near; a pip is one pixel",
        needed=quality.blur_px > MAX_BLUR_PX,
    )
    yield CheckResult.advice(
        "glare",
        f"at worst {quality.glare:.0%} of the panel's white",
        "shade the panel from lamps and windows, or tilt the camera by 10 degrees",
        needed=quality.glare > MAX_GLARE,
    )
    yield _on_exposure(quality)


def _on_exposure(quality: Quality) -> CheckResult:
    if quality.burnt > MAX_BURNT:
        fix = "put something pale round the board, or light it, so that the camera exposes less"
        return CheckResult.advice("exposure", f"{quality.burnt:.0%} of the panel is burnt out", fix)
    return CheckResult.advice(
        "exposure",
        f"white comes out as {quality.white_level:.0f} of 255",
        "take bright things out of the frame, or lengthen the camera's exposure",
        needed=quality.white_level < MIN_WHITE_LEVEL,
    )


def _on_controls(calibration: Calibration) -> CheckResult:
    locked = ", ".join(each for each in Control if each in calibration.locks) or "nothing"
    if not calibration.light.automatic:
        return CheckResult("controls", f"locked: {locked}; exposure and colour hold steady")
    return CheckResult.advice(
        "controls",
        f"locked: {locked}; exposure or white balance follows the picture, which is allowed for",
        "for closer checks, turn them off in the camera's own settings",
    )


def _on_checks(fitting: Fitting) -> CheckResult:
    """What a test can learn through this mount."""
    calibration = fitting.calibration
    can = ["a dead, shifted, mirrored or colour-swapped panel"]
    cannot: list[str] = []
    is_large = calibration.geometry.panel_px >= MIN_PANEL_PX_FOR_PIPS
    shows_pips = is_large and all(look.shows_pips for look in fitting.looks)
    (can if shows_pips else cannot).append("single pixels, such as the pips of dice")
    (can if calibration.is_colour_true else cannot).append("a shade of one colour")
    text = f"it can check {'; '.join(can)}"
    if cannot:
        text += f". It cannot be relied on for {'; or '.join(cannot)}"
    fix = "follow the notes above; the screenshots are checked in full all the same"
    return CheckResult.advice("checks", text, fix, needed=bool(cannot))


def _write(path: Path, data: bytes) -> None:
    with using_rig_home():
        write_atomically(path, data)
