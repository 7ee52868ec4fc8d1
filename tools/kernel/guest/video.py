"""Puts a virtual camera behind V4L2, through the vivid driver's loop from output to capture."""

import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import IO
from urllib.request import ProxyHandler, build_opener

import cv2
import numpy as np

from tools.kernel.programs import run

CAPTURE_NODE = "/dev/video0"
OUTPUT_NODE = "/dev/video1"
FIRST_FRAME_S = 300
FRAME_INTERVAL_S = 0.1
FORMAT = "width=640,height=480,pixelformat=BGR3"


@contextmanager
def behind_v4l2(stream_url: str) -> Iterator[str]:
    """The node on which the stream's frames appear."""
    for node, flag in ((CAPTURE_NODE, "--set-fmt-video"), (OUTPUT_NODE, "--set-fmt-video-out")):
        run("v4l2-ctl", "-d", node, "--set-dv-bt-timings", "index=0")
        run("v4l2-ctl", "-d", node, flag, FORMAT)
    run("v4l2-ctl", "-d", CAPTURE_NODE, "--set-ctrl", "loop_video=1,osd_text_mode=2")
    command = ["v4l2-ctl", "-d", OUTPUT_NODE, "--stream-out-mmap=3", "--stream-from=-", "--silent"]
    feeder = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
    fed = threading.Event()
    relay = threading.Thread(target=_relay, args=(stream_url, feeder.stdin, fed), daemon=True)
    relay.start()
    try:
        if not fed.wait(FIRST_FRAME_S):
            raise TimeoutError("the virtual camera sent no frame")
        yield CAPTURE_NODE
    finally:
        feeder.kill()
        feeder.wait()
        relay.join(timeout=30)


def _relay(stream_url: str, pipe: IO[bytes], fed: threading.Event) -> None:
    """Passes on a few frames a second, since an emulated CPU has little to spare."""
    decode = lru_cache(maxsize=4)(_decode)
    due = 0.0
    with suppress(OSError), pipe:
        for number, jpeg in enumerate(_jpegs(stream_url)):
            # An odd stride, or a still scene's two frames would pass for one that is frozen.
            if number % 3 == 0 and time.monotonic() > due:
                pipe.write(decode(jpeg))
                pipe.flush()
                fed.set()
                due = time.monotonic() + FRAME_INTERVAL_S


def _jpegs(stream_url: str) -> Iterator[bytes]:
    with build_opener(ProxyHandler({})).open(stream_url, timeout=FIRST_FRAME_S) as stream:
        for line in stream:
            if line.startswith(b"Content-Length:"):
                stream.readline()
                yield stream.read(int(line.split()[1]))


def _decode(jpeg: bytes) -> bytes:
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).tobytes()
