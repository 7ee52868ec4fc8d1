"""Saves what each board shows just now, and what its camera sees. The game is not disturbed."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from rig.camera.calibration.storage import load_calibration
from rig.camera.camera import Camera
from rig.camera.pictures import Picture, encode_png
from rig.files.storage import safe_name, write_atomically
from rig.jobs.calibrate import camera_of, check_one_board
from rig.jobs.checks import CheckResult, exit_status, show
from rig.shelf.board import Board
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import open_shelf
from rig.verdict import BadInput, ExitStatus, FirmwareFailure, RigError

WARM_UP_S = 0.7  # A camera's first frames come before it has set its exposure.


def take_shots(
    request: ShelfRequest, out: Path, scale: int, source: str | None = None
) -> ExitStatus:
    if out.suffix.lower() != ".png":
        raise BadInput("the picture's name must end in .png", out)
    results: list[CheckResult] = []
    with open_shelf(request) as shelf:
        check_one_board(shelf, source)
        for entry in shelf.entries:
            path = _beside(out, safe_name(entry.name)) if len(shelf.entries) > 1 else out
            with shelf.claim(entry.name) as board:
                results += show(entry.name, _shoot(board, path, scale, source))
    return exit_status(results)


def _shoot(board: Board, path: Path, scale: int, source: str | None) -> Iterator[CheckResult]:
    """The camera is tried even when the board fails: its photo may well show why."""
    try:
        board.connect()
        yield _save("screenshot", board.connection.screenshot().picture, path, scale)
    except (RigError, FirmwareFailure) as problem:
        yield CheckResult.of("screenshot", problem)
    try:
        if camera := camera_of(board, source):
            with closing(camera):
                yield from _photograph(camera, path, scale)
    except RigError as problem:
        yield CheckResult.of("photo", problem)


def _photograph(camera: Camera, path: Path, scale: int) -> Iterator[CheckResult]:
    calibration, unusable = None, None
    try:
        if camera.calibration_file and camera.calibration_file.exists():
            calibration = load_calibration(camera.calibration_file)
    except BadInput as problem:
        unusable = problem
    if calibration:
        camera.adjust(calibration.settings)
    with closing(camera.frames()) as frames:
        photo, ready_at = next(frames), time.monotonic() + WARM_UP_S
        while time.monotonic() < ready_at:
            photo = next(frames)
    yield _save("photo", photo, _beside(path, "photo"))
    if unusable:
        raise unusable
    if calibration:
        yield _save("rectified", calibration.rectify(photo), _beside(path, "panel"), scale)


def _beside(path: Path, label: str) -> Path:
    return path.with_stem(f"{path.stem}-{label}")


def _save(topic: str, picture: Picture, path: Path, scale: int = 1) -> CheckResult:
    try:
        write_atomically(path, encode_png(picture, scale))
    except OSError as error:
        raise BadInput(f"the picture cannot be written: {error.strerror}", path) from None
    return CheckResult(topic, str(path))
