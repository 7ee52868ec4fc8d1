"""A camera's newest frame. A thread reads every frame, or they would queue and come out stale."""

import atexit
import threading
import time
from collections.abc import Generator
from concurrent.futures import Future
from queue import SimpleQueue

import cv2
import numpy as np

from rig.camera import devices
from rig.camera.pictures import Picture
from rig.verdict import CameraFault

FRAME_TIMEOUT_S = 3.0
FIRST_FRAME_TIMEOUT_S = devices.OPEN_TIMEOUT_S + 5
CLOSE_TIMEOUT_S = devices.READ_TIMEOUT_S + 1
FAILED_READS = 5  # In a row. One corrupt frame is common as a camera starts.

BANDWIDTH_REMEDY = (
    "if another program has it, close that; if it works alone but not with the other cameras "
    "(errno 28, 'No space left on device'), USB bandwidth has run out: "
    "move it to another USB controller, not just another hub"
)


class Capture:
    """Only the thread touches OpenCV's handle, so a driver that blocks cannot hang the caller."""

    def __init__(self, source: str, frame_timeout_s: float = FRAME_TIMEOUT_S) -> None:
        self._name = devices.describe(source)
        self._is_stream = devices.is_stream(source)
        self._frame_timeout_s = frame_timeout_s
        self._news = threading.Condition()
        self._frame: Picture | None = None
        self._fault: CameraFault | None = None
        self._reads = self._watchers = 0
        self._closed = False
        self._shutter_requests: SimpleQueue[tuple[float, Future[float]]] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, args=[source], daemon=True)
        self._thread.start()
        atexit.register(self.close)  # OpenCV aborts if Python exits in the middle of a read.

    @property
    def lost(self) -> bool:
        return self._fault is not None

    def frames(self) -> Generator[Picture, None, None]:
        """Frames read from now on, skipping any that the caller is too slow for.

        A sensor always has noise, so a frame that equals the one before is no new frame.
        """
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

    def set_shutter(self, shutter: float) -> float:
        """Ask for an exposure, and give the one that the camera reports afterwards."""
        answer: Future[float] = Future()
        self._shutter_requests.put((shutter, answer))
        with self._news:
            self._news.wait_for(lambda: answer.done() or self._fault, FIRST_FRAME_TIMEOUT_S)
        if not answer.done():
            raise self._fault or self._silence(frozen=False)
        return answer.result()

    def close(self) -> None:
        self._closed = True
        atexit.unregister(self.close)
        self._thread.join(CLOSE_TIMEOUT_S)

    def _frame_after(self, last: Picture | None) -> Picture:
        with self._news:
            reads = self._reads
            timeout_s = self._frame_timeout_s if reads else FIRST_FRAME_TIMEOUT_S
            self._news.wait_for(lambda: self._fault or self._frame is not last, timeout_s)
            if self._fault:
                raise self._fault
            if self._frame is None or self._frame is last:
                self._fault = self._silence(frozen=self._reads > reads + 1)
                raise self._fault
            return self._frame

    def _silence(self, frozen: bool) -> CameraFault:
        if not self._reads:
            remedy = devices.STREAM_REMEDY if self._is_stream else BANDWIDTH_REMEDY
            return CameraFault(f"the camera {self._name} opens but sends nothing", remedy)
        what = "is frozen: it sends the same frame over and over" if frozen else "was lost"
        return CameraFault(f"the camera {self._name} {what}", "unplug it, and plug it in again")

    def _run(self, source: str) -> None:
        try:
            capture = devices.open_capture(source)
            try:
                self._drain(capture)
            finally:
                capture.release()
            fault = self._silence(frozen=False)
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

    def _drain(self, capture: cv2.VideoCapture) -> None:
        failures = 0
        while failures < FAILED_READS and not (self._closed or self._fault):
            while not self._shutter_requests.empty():
                shutter, answer = self._shutter_requests.get()
                answer.set_result(devices.set_shutter(capture, shutter))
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
        decoded, frame = capture.retrieve() if wanted else (True, None)
        with self._news:
            self._reads += decoded
            if frame is not None and (
                self._frame is None or not np.array_equal(frame, self._frame)
            ):
                self._frame = np.asarray(frame, np.uint8)
            self._news.notify_all()
        return decoded
