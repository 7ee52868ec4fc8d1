"""Tells whether the camera still sees the same things round the panel."""

from enum import Enum, auto

import cv2
import numpy as np

from rig.camera.calibration.geometry import CORNERS, MIDDLE, Array, Geometry, blur

SCENE_PX = (320, 180)
MIN_TEXTURE = 0.8  # Levels. Less is a dark box or a bare wall.
MIN_CORRELATION = 0.6


class Surroundings(Enum):
    SAME = auto()
    CHANGED = auto()
    UNKNOWN = auto()


def scene_of(photo: Array) -> Array:
    grey = cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, SCENE_PX, interpolation=cv2.INTER_AREA)


def compare_surroundings(scene: Array, photo: Array, geometry: Geometry) -> Surroundings:
    outside = np.ones(SCENE_PX[::-1], np.uint8)
    outline = geometry.project((CORNERS - MIDDLE) * 1.15 + MIDDLE) * SCENE_PX / geometry.frame_px
    cv2.fillConvexPoly(outside, outline.astype(np.int32), [0])
    then, now = (_texture(each)[outside > 0] for each in (scene, scene_of(photo)))
    if then.size < 500 or min(then.std(), now.std()) < MIN_TEXTURE:
        return Surroundings.UNKNOWN
    same = np.corrcoef(then, now)[0, 1] > MIN_CORRELATION
    return Surroundings.SAME if same else Surroundings.CHANGED


def _texture(scene: Array) -> Array:
    grey = scene.astype(np.float32)
    return np.asarray(blur(grey, 0.6) - blur(grey, 2))
