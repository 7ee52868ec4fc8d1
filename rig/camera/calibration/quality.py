"""How good a camera's view of the panel is, as figures and as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rig.camera.calibration.calibration import Calibration
from rig.camera.calibration.geometry import CORNERS, MIDDLE, PANEL, SIDE, Array, blur, shrink
from rig.camera.calibration.light import SATURATED, exposure_against, to_levels
from rig.camera.comparison import Look
from rig.camera.pictures import Picture, enlarge, side_by_side

_BLURS = np.arange(0.1, 2.01, 0.05)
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


def measure(calibration: Calibration, looks: Sequence[Look]) -> Quality:
    geometry, light, visible = calibration.geometry, calibration.light, calibration.visible
    white = light.predict(np.full((SIDE, SIDE, 3), 255, np.uint8)) - light.glare[PANEL]
    levels = [geometry.sample(look.photo, 1)[PANEL][visible] for look in looks]
    axes = geometry.project(MIDDLE + np.eye(2)) - geometry.project(np.full(2, MIDDLE))
    widest, narrowest = np.linalg.svd(axes, compute_uv=False)
    return Quality(
        panel_px=geometry.panel_px,
        in_frame=float(visible.mean()),
        tilt_deg=float(np.degrees(np.arccos(narrowest / widest))),
        blur_px=_blur_px(calibration, looks[0]),
        glare=max(
            0.0, float((light.glare[PANEL].mean(axis=2) / white.mean(axis=2))[visible].max())
        ),
        white_level=min(255.0, float(np.median(to_levels(white[visible], light.camera_gamma)))),
        burnt=max(float((each.max(axis=1) >= SATURATED).mean()) for each in levels),
    )


def illustrate(calibration: Calibration, look: Look) -> Picture:
    """The frame with the panel outlined and its top left marked, beside what was made of it."""
    zoom = _SHEET_PX / look.photo.shape[0]
    photo = cv2.resize(look.photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    sides = np.linspace(CORNERS, np.roll(CORNERS, -1, axis=0), 16, axis=1).reshape(-1, 2)
    outline = np.round(calibration.geometry.project(sides) * zoom).astype(np.int32)
    cv2.polylines(photo, [outline], True, _OUTLINE_BGR, 1, cv2.LINE_AA)
    cv2.circle(photo, outline[0].tolist(), 6, _OUTLINE_BGR, 2, cv2.LINE_AA)
    found = side_by_side([np.asarray(photo, np.uint8)], ["the panel as found"])
    pair = [enlarge(each, _SHEET_PX // SIDE) for each in (look.picture, look.screenshot)]
    return np.hstack([found, side_by_side(pair, ["rectified", "screenshot"])])


def _blur_px(calibration: Calibration, look: Look) -> float:
    """The blur that makes the screenshot most like the photo."""
    light, received = calibration.light, calibration.receive(look.photo)
    exposure = exposure_against(light, shrink(received), look.screenshot, calibration.visible)
    predicted = light.predict(look.screenshot).repeat(2, axis=0).repeat(2, axis=1) * exposure
    margin = (len(received) - len(predicted)) // 2
    seen = received[margin:-margin, margin:-margin].mean(axis=2)
    usable = cv2.erode(
        enlarge(calibration.visible.astype(np.uint8), 2), np.ones((13, 13)), borderValue=[0]
    )

    def misfit(sigma: float) -> float:
        error: Array = np.minimum(blur(predicted, 2 * sigma), 1).mean(axis=2) - seen
        return float(np.square(error[usable > 0]).mean())

    return float(min(_BLURS, key=misfit))
