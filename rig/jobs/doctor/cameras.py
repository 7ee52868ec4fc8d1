"""The shelf's cameras together, since those that work alone can starve one another."""

import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from rig.camera import devices
from rig.camera.capture import BANDWIDTH_REMEDY
from rig.camera.live import Camera
from rig.jobs.remarks import CheckResult
from rig.verdict import CameraFault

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


def _watch(board: str, camera: Camera) -> CheckResult:
    try:
        with closing(camera.frames()) as frames:
            height, width = next(frames).shape[:2]
            start, count = time.monotonic(), 0
            while (elapsed_s := time.monotonic() - start) < WATCH_S:
                next(frames)
                count += 1
    except CameraFault as fault:
        return CheckResult.problem("camera", f"{board}: {fault.cause}", fault.remedy)
    rate = count / elapsed_s
    return CheckResult.advice(
        "camera",
        f"{board}: {width}x{height}, {rate:.0f} frames a second from {camera.name}",
        "give it more light or a better network"
        if devices.is_stream(camera.source)
        else BANDWIDTH_REMEDY,
        needed=rate < MIN_FRAMES_A_SECOND,
    )
