"""Putting one image on every board of a shelf at once."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from rig.protocol.bootloader import IMAGE_START, Bootloader, BootloaderInfo
from rig.protocol.errors import BootloaderError, LostPort, PortRefused, Silence
from rig.shelf.board import Board
from rig.shelf.config import BoardEntry
from rig.shelf.errors import ResetFailed
from rig.shelf.image import Image
from rig.shelf.journal import Topic
from rig.shelf.reset import (
    await_bootloader,
    await_port,
    enter_bootloader,
    leave_bootloader,
    start_game,
)
from rig.shelf.shelf import Shelf
from rig.verdict import BoardFault, FirmwareFailure, RigError, RigProblem

UPLOAD_ATTEMPTS = 3

Progress = Callable[[str, int], None]  # A board's name, and how many bytes it has taken.


@dataclass(frozen=True)
class Flashed:
    """How it went on one board."""

    board: str
    firmware: str = ""  # Its greeting. A release build has none.
    notes: tuple[str, ...] = ()
    problem: RigError | FirmwareFailure | None = None

    def __str__(self) -> str:
        if self.problem:
            return f"{self.board}: {self.problem}"
        running = f"answers {self.firmware}" if self.firmware else "started"
        return "; ".join([f"{self.board}: flashed, and {running}", *self.notes])


def flash_shelf(
    shelf: Shelf, image: Image, progress: Progress = lambda board, sent: None
) -> list[Flashed]:
    """A board that fails goes into quarantine, or the run would test its old firmware.

    `progress` is called from several threads. Ctrl-C lets the uploads under way finish.
    """
    with ThreadPoolExecutor(len(shelf.entries)) as pool:
        jobs = [pool.submit(flash_board, shelf, each, image, progress) for each in shelf.entries]
        return [job.result() for job in jobs]


def flash_board(
    shelf: Shelf, entry: BoardEntry, image: Image, progress: Progress = lambda board, sent: None
) -> Flashed:
    try:
        if not entry.can_reset:
            raise RigError("a simulator cannot be flashed", "build the simulator again instead")
        with shelf.claim(entry.name) as board:
            client, notes = _upload(board, image, progress, shelf.request.option("revision"))
            (_start_release if image.release else _start_debug)(board, client)
            return Flashed(entry.name, "" if image.release else board.firmware, tuple(notes))
    except (RigError, FirmwareFailure) as problem:
        cause = problem.cause if isinstance(problem, RigError) else problem.summary
        remedy = problem.remedy if isinstance(problem, RigError) else ""
        shelf.journal.record(Topic.QUARANTINED, entry, f"flashing failed: {cause}", remedy)
        return Flashed(entry.name, problem=problem)


def ask_revision(board: Board) -> int:
    """Only the bootloader knows, so this restarts the game. A board that has none stays there."""
    client = _reach_bootloader(board)
    info = client.hello()
    if info.has_game:
        _start_release(board, client)
    if refusal := _wrong_board(board, info):
        raise refusal
    assert info.revision is not None
    return info.revision


def _reach_bootloader(board: Board) -> Bootloader:
    """Nothing acknowledges the touch, so one that was missed is made again."""
    for _ in range(UPLOAD_ATTEMPTS - 1):
        with suppress(ResetFailed):
            return enter_bootloader(board).client
    return enter_bootloader(board).client


def _upload(
    board: Board, image: Image, progress: Progress, revision_option: str
) -> tuple[Bootloader, list[str]]:
    notes = [] if _expected_serial(board) else ["its chip id was not checked: it has no `serial`"]
    client = _reach_bootloader(board)
    for attempts_left in reversed(range(UPLOAD_ATTEMPTS)):
        try:
            if refusal := _refusal(board, client.hello(), image, revision_option):
                with suppress(RigProblem):
                    leave_bootloader(board, client)
                raise refusal
            client.upload(image.data, lambda sent: progress(board.name, sent))
            break
        except (BootloaderError, LostPort, Silence) as fault:
            if not attempts_left or isinstance(fault, PortRefused):
                raise _left_without_a_game(fault) from None
            notes.append(f"the upload was started again, since {fault.cause}")
            try:
                client = await_bootloader(board)
            except BoardFault:
                raise _left_without_a_game(fault) from None
    return client, notes


def _left_without_a_game(fault: BoardFault) -> RigError:
    return RigError(
        f"the upload did not finish: {fault.cause}",
        "check the cable and flash it again; until then it may wait in its bootloader, unharmed",
    )


def _expected_serial(board: Board) -> str | None:
    process = board.device.process
    return process.settings.serial if process else board.entry.serial


def _wrong_board(board: Board, info: BootloaderInfo) -> RigError | None:
    if (serial := _expected_serial(board)) and not info.is_chip(serial):
        return RigError(
            f"the bootloader is that of chip {info.serial}, not {serial}, so nothing was written",
            "correct the board's `serial` or `port` in the shelf file",
        )
    if info.revision is None:
        return RigError(
            f"the rig does not know the board {info.tag.decode('latin-1')!a}, so nothing was "
            "written",
            "flash it with upstream's uploader",
        )
    return None


def _refusal(
    board: Board, info: BootloaderInfo, image: Image, revision_option: str
) -> RigError | None:
    if refusal := _wrong_board(board, info):
        return refusal
    if info.revision != image.revision:
        return RigError(
            f"the board is revision {info.revision} and the image is for revision "
            f"{image.revision}, so nothing was written",
            f"build for rev{info.revision}, and flash that build's .chg file, or its .bin with "
            f"{revision_option} {info.revision}",
        )
    if info.start_address != IMAGE_START or len(image.data) > info.largest_image_bytes:
        return RigError(
            f"this bootloader takes {info.largest_image_bytes:,} bytes at "
            f"{info.start_address:#x}, which does not suit the image, so nothing was written"
        )
    return None


def _start_release(board: Board, client: Bootloader) -> None:
    start_game(board, client)
    await_port(board)  # Whoever has the board next expects to find it.


def _start_debug(board: Board, client: Bootloader) -> None:
    try:
        leave_bootloader(board, client)
    except BoardFault as fault:
        raise RigError(
            f"the image was written, but the game does not answer: {fault.cause}",
            "flash a debug build, made for this board's revision; a release build needs "
            "`rig flash --release`",
        ) from None
