"""Finding and opening cameras: a V4L2 node, an index or a stream URL."""

import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

import cv2

from rig.files.words import without_passwords
from rig.verdict import CameraFault

WANTED_FRAME_PX = (1280, 720)
OPEN_TIMEOUT_S = 10.0
READ_TIMEOUT_S = 4.0
MAX_INDEXES = 8
STREAM_REMEDY = "see that the stream plays in a browser or VLC"
_SILENT = 0
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def list_cameras(dev: Path = Path("/dev")) -> list[str]:
    """This machine's cameras, by names that outlive a reboot where the system has such."""
    if sys.platform != "linux":
        return [str(index) for index in range(MAX_INDEXES) if _index_opens(index)]
    # A camera has two nodes, of which the second carries no pictures, and may have two links.
    links = sorted(dev.glob("v4l/by-path/*-video-index0"), reverse=True)
    by_node = {link.resolve(): str(link) for link in links}
    return sorted(by_node.values()) or [str(node) for node in sorted(dev.glob("video[0-9]*"))]


def is_stream(source: str) -> bool:
    return "://" in source


def describe(source: str) -> str:
    """The source as it may be printed: a URL's password stays out of reports."""
    if is_stream(source) or source.startswith(("/", "\\")):
        return without_passwords(source)
    return without_passwords(f"://{source}").removeprefix("://")  # A URL that lacks its scheme.


def open_capture(source: str) -> cv2.VideoCapture:
    _quieten_opencv()
    return _open_stream(source) if is_stream(source) else _open_device(source)


def _quieten_opencv() -> None:
    """Its warnings would land in the middle of pytest's output, and we report each failure."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(_SILENT)  # It moved in OpenCV 4.13.


def _open_stream(url: str) -> cv2.VideoCapture:
    try:
        host = urlsplit(url).hostname
    except ValueError:
        raise CameraFault(f"the camera's URL {describe(url)} is malformed", "correct it") from None
    direct = os.environ.get("no_proxy", "").split(",")
    if "http_proxy" in os.environ and host in _LOOPBACK and host not in direct:
        os.environ["no_proxy"] = ",".join(filter(None, [*direct, host]))
    settings = {
        cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: round(OPEN_TIMEOUT_S * 1000),
        cv2.CAP_PROP_READ_TIMEOUT_MSEC: round(READ_TIMEOUT_S * 1000),
        cv2.CAP_PROP_N_THREADS: 1,  # Each further decoding thread holds a frame back.
    }
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, [n for pair in settings.items() for n in pair])
    if not capture.isOpened():
        raise CameraFault(f"no video comes from {describe(url)}", STREAM_REMEDY)
    return capture


def _open_device(source: str) -> cv2.VideoCapture:
    if source.isascii() and source.isdigit() and len(source) < 3:
        capture = cv2.VideoCapture(int(source), _local_backend())
    else:
        capture = cv2.VideoCapture(str(_checked_node(source)), cv2.CAP_V4L2)
    if not capture.isOpened():
        raise CameraFault(
            f"the camera {source} does not open",
            "see that it is plugged in and that no other program is using it; "
            "on Linux, name the node that ends in -video-index0",
        )
    # Uncompressed video would leave no USB bandwidth for a second camera.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_FRAME_PX[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_FRAME_PX[1])
    if sys.platform == "win32":  # DirectShow forgets the format when the size changes.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    return capture


def _checked_node(source: str) -> Path:
    node = Path(source)
    if not os.path.exists(node):  # noqa: PTH110 (Path.exists raises for an overlong name)
        raise CameraFault(
            f"there is no camera at {describe(source)}",
            "plug it into the same USB socket as before, or correct the shelf file; "
            "`rig doctor` lists the cameras that are attached",
        )
    if not node.is_char_device():
        raise CameraFault(f"{source} is not a camera", "name a video device, an index or a URL")
    if not os.access(node, os.R_OK | os.W_OK):
        raise CameraFault(
            f"no permission to use the camera {source}",
            "sudo usermod -aG video $USER, then log in again",
        )
    return node.resolve()


def _local_backend() -> int:
    return {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)


def _index_opens(index: int) -> bool:
    _quieten_opencv()
    capture = cv2.VideoCapture(index, _local_backend())
    opened = capture.isOpened()
    capture.release()
    return opened


def set_shutter(capture: cv2.VideoCapture, shutter: float) -> float:
    """Ask for an exposure, or 0 for automatic, and give the one that the camera then reports."""
    manual, automatic = (1, 3) if sys.platform == "linux" else (0.25, 0.75)
    capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, manual if shutter else automatic)
    if shutter:
        capture.set(cv2.CAP_PROP_EXPOSURE, shutter)
    return capture.get(cv2.CAP_PROP_EXPOSURE)


def shutters() -> list[float]:
    """Settings from 1/60 s down, each half the last: V4L2 counts 100 µs, the others powers of 2."""
    return [156, 78, 39, 20, 10, 5] if sys.platform == "linux" else [-6, -7, -8, -9, -10, -11]
