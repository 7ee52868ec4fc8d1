"""The picture last drawn, the camera that faces it, and what drawing would have cost a board."""

import time

from rig.protocol.screenshot import SCREENSHOT_BYTES
from rig.virtual.camera import VirtualCamera
from rig.virtual.drawing.views import CamView, View

TICKS_PER_FRAME = 3
_TICK_US = 16_667
_FLAT_FRAME_US = 9_000
_CAM_FRAME_US = 15_000
_STACK_BYTES = 1_200
_IDLE_PHOTO_INTERVAL_S = 1.0  # Photographing an idle board any oftener would only burn the CPU.


class Display:
    """Keeps the game's view, and paints it only for a screenshot or the camera."""

    def __init__(self, *, reports_times: bool, camera_seed: int) -> None:
        self.camera = VirtualCamera(self.screenshot, camera_seed)
        self._reports_times = reports_times
        self._view: View | None = None
        self._painted: tuple[View | None, bytes] = (None, bytes(SCREENSHOT_BYTES))
        self._next_idle_photo = 0.0
        self._frames = self._total_us = self._worst_us = self._late_frames = 0

    @property
    def frame_us(self) -> int:
        in_cam = self._view is not None and isinstance(self._view.scene, CamView)
        return _CAM_FRAME_US if in_cam else _FLAT_FRAME_US

    def show(self, view: View | None, ticks: int = 0, *, in_lockstep: bool = True) -> None:
        """None is a dark panel."""
        self._view = view
        if ticks:
            self._count_frames(-(-ticks // TICKS_PER_FRAME) if in_lockstep else ticks)
        if in_lockstep:
            self.camera.changed()
        elif (now := time.monotonic()) >= self._next_idle_photo:
            self._next_idle_photo = now + _IDLE_PHOTO_INTERVAL_S
            self.camera.changed()

    def screenshot(self) -> bytes:
        """The camera's thread calls this too, which is safe since views never change."""
        view, (painted_view, raw) = self._view, self._painted
        if view is None:
            return bytes(SCREENSHOT_BYTES)
        if view is not painted_view:
            from rig.virtual.drawing.screen import draw

            raw = draw(view)
            self._painted = (view, raw)
        return raw

    def take_perf_report(self) -> str:
        frames = self._frames
        mean_us, worst_us, late, stack_bytes = (
            (self._total_us // max(frames, 1), self._worst_us, self._late_frames, _STACK_BYTES)
            if self._reports_times
            else (0, 0, 0, 0)
        )
        self._frames = self._total_us = self._worst_us = self._late_frames = 0
        return f"PERF rnd={mean_us} max={worst_us} late={late} frames={frames} stk={stack_bytes}"

    def _count_frames(self, frames: int) -> None:
        frame_us = self.frame_us
        self._frames += frames
        self._total_us += frames * frame_us
        self._worst_us = max(self._worst_us, frame_us)
        self._late_frames += frames * (frame_us > _TICK_US)
