"""Where a virtual camera stands, and what is wrong with its optics."""

import math
import random
from dataclasses import dataclass, replace
from typing import Self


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
