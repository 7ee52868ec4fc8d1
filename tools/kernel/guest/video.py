"""Puts a virtual camera behind V4L2, through the vivid driver's loop from output to capture."""

import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

import cv2

from tools.kernel.programs import run

CAPTURE_NODE = "/dev/video0"
OUTPUT_NODE = "/dev/video1"
FIRST_FRAME_S = 300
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
    settings = [cv2.CAP_PROP_N_THREADS, 1]
    for timeout in (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC):
        settings += [timeout, 1000 * FIRST_FRAME_S]
    stream = cv2.VideoCapture(stream_url, cv2.CAP_FFMPEG, settings)
    with suppress(BrokenPipeError), pipe:
        while (frame := stream.read()[1]) is not None:
            pipe.write(frame.tobytes())
            pipe.flush()
            fed.set()
    stream.release()
