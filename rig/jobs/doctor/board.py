"""One board: whether it answers, what it runs, and how quickly."""

import statistics
import time
from collections.abc import Callable, Generator, Iterator

from rig.jobs.doctor.host import check_usb_port
from rig.jobs.remarks import CheckResult
from rig.player.known_state import probe_full_build
from rig.protocol.errors import Crash, Silence
from rig.rules import FirmwareConfig
from rig.shelf.entries import Kind
from rig.shelf.lease import Lease
from rig.verdict import FirmwareFailure, RigError

TIMED_TRIPS = 21
SLOW_TRIP_MS = 30.0
FLASH_DEBUG_BUILD = "build with -DCHGAME_DEBUG=1 -DCHYD_FULL, then `rig flash IMAGE`"
_LEFT_IN_PLAY = CheckResult.advice(
    "not checked",
    "somebody may be playing, so the build was not probed and no camera was calibrated",
    "`rig doctor --interrupt` checks both, and loses whatever is not saved",
)


def check_board(
    lease: Lease, config: FirmwareConfig, *, interrupt: bool
) -> Generator[CheckResult, None, bool]:
    """Gives whether the board may be made to show other screens."""
    if lease.entry.kind is Kind.USB and (port := lease.device.locate()):
        yield from check_usb_port(port)
    is_free = False
    try:
        yield from _greet(lease, may_reset=interrupt or not lease.entry.physical)
        if lease.ready:
            is_free = interrupt or not lease.may_be_in_play()
            yield _build(lease, config) if is_free else _LEFT_IN_PLAY
            yield _round_trip(lease)
    except Crash as crash:
        yield CheckResult.problem(
            "game", str(crash), "note the registers; the next run resets the board"
        )
    except (RigError, FirmwareFailure) as problem:
        yield CheckResult.of("game", problem)
    finally:
        if is_free:
            lease.try_to_restore()
    return is_free and lease.ready


def _greet(lease: Lease, *, may_reset: bool) -> Iterator[CheckResult]:
    try:
        lease.connect()
    except Silence:
        if not lease.can_reset:
            raise
        yield _explain_silence(lease, may_reset=may_reset)
    if lease.ready:
        virtual = " (a virtual board: no firmware)" if lease.virtual else ""
        yield CheckResult("game", f"{lease.firmware}{virtual}")


def _explain_silence(lease: Lease, *, may_reset: bool) -> CheckResult:
    """Only a reset tells a board that has gone mute from a release build."""
    waiting = lease.waiting_bootloader()
    if waiting and not waiting.has_game:
        text = "the board sits in its bootloader with no whole game, as after a broken upload"
        return CheckResult.problem("game", text, "`rig flash IMAGE`")
    if not (waiting or may_reset):
        text = "it does not answer, so it is a release build, or a debug build that has gone mute"
        fix = f"{FLASH_DEBUG_BUILD}; or reset it with `rig doctor --interrupt`, ending any game"
        return CheckResult.problem("game", text, fix)
    try:
        lease.leave_bootloader(lease.enter_bootloader())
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


def _build(lease: Lease, config: FirmwareConfig) -> CheckResult:
    if not probe_full_build(lease.connection, config):
        text = "a lean debug build: scenarios that save or set options will be skipped"
        return CheckResult.advice("build", text, "add -DCHYD_FULL to the build flags")
    return CheckResult.advice(
        "build",
        "a full debug build" + ("" if lease.entry.flash_writes else ", but it may not save"),
        "set `flash_writes: true` in the shelf file; tests will then overwrite its save",
        needed=not lease.entry.flash_writes,
    )


def _round_trip(lease: Lease) -> CheckResult:
    connection = lease.connection
    trip_ms, screenshot_ms = map(_median_ms, (connection.state, connection.screenshot))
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
