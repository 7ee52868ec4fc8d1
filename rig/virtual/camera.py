"""A stand-in USB camera, as an MJPEG stream on loopback. Its first photo loads OpenCV."""

import contextlib
import math
import random
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from rig.protocol.screenshot import Screenshot

if TYPE_CHECKING:
    from rig.camera.pictures import Picture
    from rig.virtual.optics import Sensor


@dataclass(frozen=True)
class Mount:
    frame_px: tuple[int, int] = (640, 480)
    panel_px: float = 380.0
    offset_px: tuple[float, float] = (0.0, 0.0)  # Of the panel's middle from the frame's.
    rotation_deg: float = 0.0
    tilt_deg: float = 0.0
    tilt_axis_deg: float = 0.0
    distortion: float = 0.0  # Radial, at the frame's corner. Barrel is negative.
    blur_px: float = 0.9
    gamma: float = 2.2
    cast: tuple[float, float, float] = (1.0, 1.0, 1.0)  # Blue, green and red gains.
    glare: float = 0.03  # The peak of a reflection, as a share of the panel's white.
    noise: float = 2.0  # Levels of 255.
    jpeg_quality: int = 85
    seed: int = 0  # For the desk, the light and the noise.

    @classmethod
    def careless(cls, seed: int) -> Self:
        """A 1280x720 camera at any rotation, tilted up to 20 degrees, the panel 400 to 650 px."""
        between = random.Random(seed).uniform
        return cls(
            frame_px=(1280, 720),
            panel_px=between(400, 650),
            offset_px=(between(-150, 150), between(-20, 20)),
            rotation_deg=between(0, 360),
            tilt_deg=between(0, 20),
            tilt_axis_deg=between(0, 360),
            distortion=between(-0.12, 0.04),
            blur_px=between(0.7, 1.8),
            gamma=between(1.9, 2.6),
            cast=(between(0.7, 1.1), between(0.85, 1.1), between(0.7, 1.1)),
            glare=between(0.0, 0.12),
            noise=between(1.5, 4.5),
            jpeg_quality=round(between(70, 92)),
            seed=seed,
        )

    @classmethod
    def careful(cls, seed: int) -> Self:
        """A 640x480 camera set up as the manual advises, with the whole panel in view."""
        between = random.Random(seed).uniform
        return cls(
            panel_px=between(365, 385),
            offset_px=(between(-40, 40), between(-4, 4)),
            rotation_deg=90 * (seed % 4) + between(-7, 7),
            tilt_deg=between(4, 12),
            tilt_axis_deg=between(0, 360),
            distortion=between(-0.08, -0.02),
            blur_px=between(0.7, 0.9),
            gamma=between(2.0, 2.4),
            cast=(between(0.8, 1.05), between(0.9, 1.05), between(0.8, 1.05)),
            seed=seed,
        )

    def bumped(self, distance_px: float = 14.0) -> Self:
        """The same camera after a knock, which sends it back across the middle of the frame."""
        x, y = self.offset_px
        return replace(
            self,
            offset_px=(x - math.copysign(distance_px, x), y),
            rotation_deg=self.rotation_deg + math.copysign(distance_px / 14, x),
        )


class Panel:
    """A sound panel shows the framebuffer. Planted panel faults replace `show`."""

    def show(self, raw: bytes) -> "Picture":
        return Screenshot(raw).picture


HEADER = (
    b"HTTP/1.0 200 OK\r\nCache-Control: no-store\r\n"
    b"Content-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n"
)
PART = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n"

# Frames come quickly just after a change and slowly otherwise, which spares the host's CPU.
BUSY_INTERVAL_S = 0.012
IDLE_INTERVAL_S = 0.1
BUSY_FRAMES = 8
STILL_S = 0.008  # A board that is running through ticks is not drawn until it pauses.
SOCKET_TIMEOUT_S = 2.0


class VirtualCamera:
    """`screen` gives the raw screenshot. It is called from the camera's own thread."""

    def __init__(self, screen: Callable[[], bytes], seed: int = 0) -> None:
        self.mount = Mount.careful(seed)
        self._screen = screen
        self._listener: socket.socket | None = None
        self._viewers: list[socket.socket] = []
        self._threads: list[threading.Thread] = []
        self._wake = threading.Event()
        self._changed_at: float | None = 0.0
        self._busy_frames = 0
        self._frozen = self._unplugged = self._closed = False

    def start(self) -> str:
        """Start, unless started already, and give the stream's URL."""
        if self._listener is None:
            self._listener = socket.create_server(("127.0.0.1", 0))
            self._listener.settimeout(0.2)
            self._threads = [
                threading.Thread(target=self._admit, args=[self._listener], daemon=True),
                threading.Thread(target=self._stream, daemon=True),
            ]
            for thread in self._threads:
                thread.start()
        return f"http://127.0.0.1:{self._listener.getsockname()[1]}/stream.mjpg"

    def changed(self) -> None:
        """The screen may show something new. This is cheap: nothing is drawn here."""
        self._changed_at = time.monotonic()
        if self._listener:
            self._wake.set()

    def bump(self) -> None:
        self.mount = self.mount.bumped()
        self.changed()

    def freeze(self) -> None:
        """Send the last frame for ever."""
        self._frozen = True

    def unplug(self) -> None:
        self._unplugged = True
        self._wake.set()

    def plug(self) -> None:
        """Undo `unplug` and `freeze`."""
        self._unplugged = self._frozen = False

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        for thread in self._threads:
            thread.join(SOCKET_TIMEOUT_S)
        for connection in filter(None, [self._listener, *self._viewers]):
            connection.close()

    def _admit(self, listener: socket.socket) -> None:
        while not self._closed:
            with contextlib.suppress(OSError), contextlib.ExitStack() as refused:
                viewer = refused.enter_context(listener.accept()[0])
                viewer.settimeout(SOCKET_TIMEOUT_S)
                viewer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                if viewer.recv(4096) and not self._unplugged:
                    viewer.sendall(HEADER)
                    refused.pop_all()
                    self._viewers.append(viewer)
                    self.changed()

    def _stream(self) -> None:
        from rig.virtual.optics import Sensor

        sensor = Sensor()
        frame = b""
        while not self._closed:
            self._wait_for_next_frame()
            if self._viewers and not (self._frozen and frame):
                frame = self._next_frame(sensor)
            for viewer in list(self._viewers):
                if self._unplugged or (frame and not _send(viewer, frame)):
                    self._viewers.remove(viewer)
                    viewer.close()

    def _wait_for_next_frame(self) -> None:
        if self._busy_frames <= 0:
            self._wake.wait(IDLE_INTERVAL_S)
        self._wake.clear()
        self._busy_frames -= 1
        time.sleep(BUSY_INTERVAL_S)
        latest = time.monotonic() + IDLE_INTERVAL_S
        while self._is_running() and time.monotonic() < latest:
            time.sleep(STILL_S)

    def _is_running(self) -> bool:
        changed_at = self._changed_at
        return changed_at is not None and time.monotonic() - changed_at < STILL_S

    def _next_frame(self, sensor: "Sensor") -> bytes:
        if self._changed_at is not None:
            self._changed_at = None
            self._busy_frames = BUSY_FRAMES
            sensor.aim(self._screen(), self.mount)
        return sensor.next_frame()


def _send(viewer: socket.socket, frame: bytes) -> bool:
    try:
        viewer.sendall(PART % (len(frame), frame))
    except OSError:
        return False
    return True
