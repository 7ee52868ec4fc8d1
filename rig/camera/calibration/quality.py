"""How good a camera's view of the panel is, as figures and as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.calibration.calibration import Calibration
from rig.camera.calibration.geometry import CORNERS, MIDDLE, PANEL, SIDE, Array, Geometry
from rig.camera.calibration.light import BURNT, Light
from rig.camera.comparison import Look
from rig.camera.pictures import Picture, enlarge, side_by_side

_OUTLINE_BGR = (255, 0, 255)
_SHEET_PX = 4 * SIDE


@dataclass(frozen=True)
class Quality:
    panel_px: float
    in_frame: float  # The share of the panel's pixels.
    tilt_deg: float
    blur_px: float  # The lens's standard deviation, in panel pixels.
    glare: float  # At its brightest, as a share of the panel's white.
    white_level: float  # Of 255.
    burnt: float  # The share of the panel's pixels, on the brightest screen.


def measure(geometry: Geometry, light: Light, photos: Sequence[Picture]) -> Quality:
    visible = geometry.in_frame()[PANEL]
    white = light.predict(np.full((SIDE, SIDE, 3), 255, np.uint8)) - light.glare[PANEL]
    seen = [light.response.to_light(geometry.sample(each, 1))[PANEL][visible] for each in photos]
    axes = geometry.project(MIDDLE + np.eye(2)) - geometry.project(np.full(2, MIDDLE))
    widest, narrowest = np.linalg.svd(axes, compute_uv=False)
    return Quality(
        panel_px=geometry.panel_px,
        in_frame=float(visible.mean()),
        tilt_deg=float(np.degrees(np.arccos(narrowest / widest))),
        blur_px=light.blur_px,
        glare=max(
            0.0, float((light.glare[PANEL].mean(axis=2) / white.mean(axis=2))[visible].max())
        ),
        white_level=float(np.median(light.response.to_levels(white[visible]))),
        burnt=max(float((each.max(axis=1) > BURNT).mean()) for each in seen),
    )


def illustrate(calibration: Calibration, look: Look) -> Picture:
    """The frame with the panel outlined and its top left marked, beside what was made of it."""
    zoom = _SHEET_PX / look.photo.shape[0]
    photo = cv2.resize(look.photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    outline = np.round(outline_of(calibration.geometry) * zoom).astype(np.int32)
    cv2.polylines(photo, [outline], True, _OUTLINE_BGR, 1, cv2.LINE_AA)
    cv2.circle(photo, outline[0].tolist(), 6, _OUTLINE_BGR, 2, cv2.LINE_AA)
    found = side_by_side([np.asarray(photo, np.uint8)], ["the panel as found"])
    pair = [enlarge(each, _SHEET_PX // SIDE) for each in (look.picture, look.screenshot)]
    return np.hstack([found, side_by_side(pair, ["rectified", "screenshot"])])


def outline_of(geometry: Geometry) -> Array:
    """Points round the panel in the frame, from its top left corner."""
    sides = np.linspace(CORNERS, np.roll(CORNERS, -1, axis=0), 16, axis=1).reshape(-1, 2)
    return geometry.project(sides)
