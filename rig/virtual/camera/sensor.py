"""The virtual camera's frames in time: late, sometimes torn, and drifting in exposure."""

from collections import deque

import numpy as np

from rig.camera.pictures import Picture
from rig.virtual.camera.lens import Array, Lens
from rig.virtual.camera.mount import Mount
from rig.virtual.camera.panel import Panel

TEAR_EVERY = 4  # Changes. The panel has no tearing signal, so some frames catch half a flush.
STILL_FRAMES = 2  # A still scene repeats this many frames, which differ only by their noise.


class Sensor:
    def __init__(self) -> None:
        self._panel = Panel()
        self._mount: Mount | None = None
        self._shown: Picture | None = None
        self._exposed: Array | None = None
        self._late: deque[bytes] = deque()
        self._still: deque[bytes] = deque()
        self._changes = 0

    def aim(self, raw: bytes, mount: Mount) -> None:
        """Photograph the panel anew, unless nothing has changed."""
        shown = self._panel.show(raw)
        if mount != self._mount:
            self._mount, self._lens = mount, Lens(mount)
        elif self._shown is not None and np.array_equal(shown, self._shown):
            return
        self._changes += 1
        exposed = self._lens.expose(shown, _auto_exposure(shown))
        self._late = deque([self._still[0]] if self._still else [])
        if self._exposed is not None and self._changes % TEAR_EVERY == 0:
            middle = len(exposed) // 2
            torn = np.vstack([exposed[:middle], self._exposed[middle:]])
            self._late.append(self._lens.encode(torn, self._changes))
        first_shot = self._changes * STILL_FRAMES
        self._still = deque(self._lens.encode(exposed, first_shot + n) for n in range(STILL_FRAMES))
        self._shown, self._exposed = shown.copy(), exposed

    def next_frame(self) -> bytes:
        if self._late:
            return self._late.popleft()
        self._still.rotate()
        return self._still[-1]


def _auto_exposure(picture: Picture) -> float:
    """A webcam opens up for a dark picture, even when it is asked not to."""
    return float(np.clip((70 / (picture.mean() + 1)) ** 0.25, 0.8, 1.2))
