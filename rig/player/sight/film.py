"""Frames gathered for one golden."""

from collections.abc import Callable, Sequence

from rig.player.sight.eyes import Eyes
from rig.protocol import Screenshot


class Film:
    def __init__(self, eyes: Eyes, develop: Callable[[Sequence[Screenshot]], None]) -> None:
        self._eyes = eyes
        self._develop = develop
        self._frames: list[Screenshot] = []

    def shoot(self) -> None:
        """Add the picture on show, and check the panel against it."""
        screenshot = self._eyes.screenshot()
        self._eyes.check_panel(screenshot)
        self._frames.append(screenshot)

    def finish(self) -> None:
        """Compare the frames with the golden."""
        self._develop(self._frames)
