"""Finding and opening cameras, and keeping each one's newest frame."""

import atexit
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Generator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from urllib.parse import urlsplit

import cv2
import numpy as np

from rig.camera.controls import USUAL_FRAME_PX, Control, Controls, Readings
from rig.camera.pictures import Picture
from rig.files.words import without_passwords
from rig.verdict import CameraFault

OPEN_TIMEOUT_S = 10.0
READ_TIMEOUT_S = 4.0
STREAM_REMEDY = "see that the stream plays in a browser or VLC"
_OPENING_HINTS = {"linux": "name the node that ends in -video-index0"}
_SILENT = 0
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def list_cameras(dev: Path = Path("/dev")) -> list[str]:
    """This machine's cameras, by names that outlive a reboot where the system has such."""
    if sys.platform != "linux":
        return list(cameras_by_name())
    # A camera has two nodes, of which the second carries no pictures, and may have two links.
    links = sorted(dev.glob("v4l/by-path/*-video-index0"), reverse=True)
    by_node = {link.resolve(): str(link) for link in links}
    return sorted(by_node.values()) or [str(node) for node in sorted(dev.glob("video[0-9]*"))]


def cameras_by_name() -> dict[str, int]:
    """Each camera's index, by its maker's name for it. The second of a kind is `NAME #2`."""
    try:
        from cv2_enumerate_cameras import enumerate_cameras

        attached = enumerate_cameras(_local_backend())
    except (ImportError, OSError, RuntimeError) as error:
        raise CameraFault(
            f"this machine's cameras cannot be listed: {error}", "name the camera by its index"
        ) from None
    indexes: dict[str, int] = {}
    kinds: Counter[str] = Counter()
    for camera in sorted(attached, key=lambda each: (each.path or "", each.index)):
        name = " ".join((camera.name or "camera").split())
        kinds[name] += 1
        indexes[name if kinds[name] == 1 else f"{name} #{kinds[name]}"] = camera.index
    return indexes


def with_name(source: str) -> str:
    """A source from `list_cameras` for people to read, since a Linux path names only a socket."""
    node = Path(source).resolve().name
    names = [name for name, index in cameras_by_name().items() if node == f"video{index}"]
    return f"{source} ({names[0]})" if names else source


def is_stream(source: str) -> bool:
    return "://" in source


def describe(source: str) -> str:
    """The source as it may be printed: a URL's password stays out of reports."""
    if is_stream(source) or source.startswith(("/", "\\")):
        return without_passwords(source)
    return without_passwords(f"://{source}").removeprefix("://")  # A URL that lacks its scheme.


def open_capture(source: str, frame_px: tuple[int, int] = USUAL_FRAME_PX) -> cv2.VideoCapture:
    _quieten_opencv()
    return _open_stream(source) if is_stream(source) else _open_device(source, frame_px)


@cache
def limit_opencv_threads() -> None:
    """More than one mostly spin, on work this small. Unsafe once a camera is being read."""
    cv2.setNumThreads(1)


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


def _open_device(source: str, frame_px: tuple[int, int]) -> cv2.VideoCapture:
    if source.isascii() and source.isdigit() and len(source) < 3:
        capture = cv2.VideoCapture(int(source), _local_backend())
    elif not (source.startswith("/") or os.path.exists(source)):  # noqa: PTH110 (as below)
        capture = cv2.VideoCapture(_index_named(source), _local_backend())
    else:
        capture = cv2.VideoCapture(str(_checked_node(source)), cv2.CAP_V4L2)
    if not capture.isOpened():
        raise CameraFault(
            f"the camera {source} does not open",
            "see that it is plugged in and that no other program is using it; "
            + _OPENING_HINTS.get(sys.platform, "allow programs to use it in the privacy settings"),
        )
    # Uncompressed video would leave no USB bandwidth for a second camera.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, frame_px[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, frame_px[1])
    if sys.platform == "win32":  # DirectShow forgets the format when the size changes.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    return capture


def _index_named(source: str) -> int:
    indexes = cameras_by_name()
    for name, index in indexes.items():
        if name.casefold() == source.casefold():
            return index
    attached = ", ".join(f'"{name}"' for name in indexes) or "none"
    raise CameraFault(
        f"there is no camera at {describe(source)}, or of that name",
        f"plug it in, or correct the shelf file; the cameras that are attached: {attached}",
    )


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
    backends = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}
    return backends.get(sys.platform, cv2.CAP_ANY)


FRAME_TIMEOUT_S = 3.0
FIRST_FRAME_TIMEOUT_S = OPEN_TIMEOUT_S + 5
CLOSE_TIMEOUT_S = READ_TIMEOUT_S + 1
FAILED_READS = 5  # In a row. One corrupt frame is common as a camera starts.

REPLUG_REMEDY = "unplug it, and plug it in again"
BANDWIDTH_REMEDY = (
    "if another program has it, close that; if it works alone but not with the other cameras "
    "(errno 28, 'No space left on device'), USB bandwidth has run out: "
    "move it to another USB controller, not just another hub"
)


class Capture:
    """Only the thread touches OpenCV's handle, so a driver that blocks cannot hang the caller."""

    def __init__(
        self,
        source: str,
        frame_timeout_s: float = FRAME_TIMEOUT_S,
        frame_px: tuple[int, int] = USUAL_FRAME_PX,
    ) -> None:
        self._name = describe(source)
        self._is_stream = is_stream(source)
        self._frame_timeout_s = frame_timeout_s
        self._news = threading.Condition()
        self._frame: Picture | None = None
        self._fault: CameraFault | None = None
        self._reads = self._watchers = 0
        self._closed = False
        self._requests: SimpleQueue[tuple[Mapping[Control, float], Future[Readings]]]
        self._requests = SimpleQueue()
        limit_opencv_threads()
        # macOS asks its user for the camera only on the main thread, which is the caller's.
        is_opened_here = sys.platform == "darwin" and not self._is_stream
        opened = open_capture(source, frame_px) if is_opened_here else None
        self._thread = threading.Thread(
            target=self._run, args=[source, frame_px, opened], daemon=True
        )
        self._thread.start()
        atexit.register(self.close)  # OpenCV aborts if Python exits in the middle of a read.

    @property
    def lost(self) -> bool:
        return self._fault is not None

    def frames(self) -> Generator[Picture, None, None]:
        """Frames read from now on, skipping any that the caller is too slow for."""
        with self._news:
            if not self._watchers:
                self._frame = None
            self._watchers += 1
            last = self._frame
        try:
            while True:
                last = self._frame_after(last)
                yield last
        finally:
            with self._news:
                self._watchers -= 1

    def lock(self, locks: Mapping[Control, float]) -> Readings:
        """Hold these controls, until the next call or the close. Gives what the camera reports."""
        answer: Future[Readings] = Future()
        self._requests.put((locks, answer))
        with self._news:
            self._news.wait_for(lambda: answer.done() or self._fault, FIRST_FRAME_TIMEOUT_S)
        if not answer.done():
            raise self._fault or self._silence()
        return answer.result()

    def close(self) -> None:
        self._closed = True
        atexit.unregister(self.close)
        self._thread.join(CLOSE_TIMEOUT_S)

    def _frame_after(self, last: Picture | None) -> Picture:
        with self._news:
            timeout_s = self._frame_timeout_s if self._reads else FIRST_FRAME_TIMEOUT_S
            self._news.wait_for(lambda: self._fault or self._frame is not last, timeout_s)
            if self._fault:
                raise self._fault
            if self._frame is None or self._frame is last:
                self._fault = self._silence()
                raise self._fault
            return self._frame

    def _silence(self) -> CameraFault:
        if not self._reads:
            remedy = STREAM_REMEDY if self._is_stream else BANDWIDTH_REMEDY
            return CameraFault(f"the camera {self._name} opens but sends nothing", remedy)
        return CameraFault(f"the camera {self._name} was lost", REPLUG_REMEDY)

    def _run(self, source: str, frame_px: tuple[int, int], opened: cv2.VideoCapture | None) -> None:
        try:
            capture = opened or open_capture(source, frame_px)
            with ExitStack() as afterwards:
                controls = Controls(capture)
                afterwards.callback(capture.release)
                afterwards.callback(controls.restore)
                self._drain(capture, controls)
            fault = self._silence()
        except CameraFault as error:
            fault = error
        except Exception as error:  # If this thread died unheard, its silence would be blamed.
            said = f"{type(error).__name__}: {error}".replace(source, self._name).strip()
            fault = CameraFault(
                f"OpenCV {cv2.__version__} failed on the camera {self._name}: {said}"
            )
        with self._news:
            self._fault = self._fault or fault
            self._news.notify_all()

    def _drain(self, capture: cv2.VideoCapture, controls: Controls) -> None:
        failures = 0
        while failures < FAILED_READS and not (self._closed or self._fault):
            while not self._requests.empty():
                locks, answer = self._requests.get()
                answer.set_result(controls.apply(locks))
            if self._read(capture):
                failures = 0
            else:
                failures += 1
                time.sleep(0.02)

    def _read(self, capture: cv2.VideoCapture) -> bool:
        """Decode only for someone who was already waiting when the read began."""
        wanted = self._watchers > 0
        if not capture.grab():
            return False
        # DirectShow's `grab` returns at once. Only its `retrieve` waits for the next frame.
        must_retrieve = sys.platform == "win32" and not self._is_stream
        decoded, frame = capture.retrieve() if wanted or must_retrieve else (True, None)
        with self._news:
            self._reads += decoded
            if wanted and decoded and frame is not None:
                self._frame = np.array(frame, np.uint8)
            self._news.notify_all()
        return decoded
