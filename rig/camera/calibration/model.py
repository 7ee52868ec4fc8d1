"""A finished calibration, which turns a camera frame back into a picture of the screen."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from rig.camera.calibration.exposure import exposure_unaided
from rig.camera.calibration.geometry import PANEL, SIDE, SPAN, Array, Geometry, shrink
from rig.camera.calibration.light import Light, to_levels, to_light
from rig.camera.calibration.sharpening import Sharpener
from rig.camera.pictures import Picture
from rig.verdict import BadInput


@dataclass(frozen=True, eq=False)
class Calibration:
    geometry: Geometry
    light: Light
    sharpener: Sharpener
    tone: Array  # For each level and channel, the level that is meant.
    scene: Array  # One of the photos, small and grey, by which the surroundings are recognised.
    edge_error: float = 0.0  # How wrong a pixel comes out, as a share of the contrast round it.
    # Pixels that were wrong on most screens, from dust or a glint, and are not compared.
    specks: Array = field(default_factory=lambda: np.zeros((SIDE, SIDE), bool))
    shutter: float = 0.0  # The camera's exposure setting, in its driver's units. 0 is automatic.

    @cached_property
    def visible(self) -> Array:
        """Which of the panel's 128x128 pixels are inside the camera's frame."""
        return self.geometry.in_frame()[PANEL]

    @cached_property
    def judged(self) -> Array:
        """The pixels that are seen well enough to be compared with a screenshot."""
        clear_of_the_frame = cv2.erode(self.visible.astype(np.uint8), np.ones((5, 5))) > 0
        return np.asarray(clear_of_the_frame & ~self.specks)

    def rectify(self, photo: Picture) -> Picture:
        """The panel as a 128x128 BGR picture, coloured like a screenshot. Black if out of frame."""
        received = self.receive(photo)
        return self.develop(received, exposure_unaided(self.light, shrink(received), self.visible))

    def receive(self, photo: Picture) -> Array:
        """The light from the panel and its margin, at two samples a panel pixel each way."""
        photo = as_colour(photo, "the photo")
        if photo.shape[1::-1] != self.geometry.frame_px:
            sizes = (*photo.shape[1::-1], *self.geometry.frame_px)
            raise BadInput(
                "the photo is {}x{}, but the calibration is for {}x{}; "
                "use the same camera mode, or calibrate again".format(*sizes)
            )
        return receive(self.geometry, photo, self.light.camera_gamma)

    def develop(self, received: Array, exposure: Array) -> Picture:
        emitted = self.sharpener.apply(self.light.undo(received, exposure))
        levels = cv2.convertScaleAbs(to_levels(emitted, self.light.panel_gamma))
        picture = np.asarray(cv2.LUT(levels, self.tone[None]), np.uint8)
        picture[~self.visible] = 0
        return picture


def receive(geometry: Geometry, photo: Picture, camera_gamma: float) -> Array:
    return shrink(to_light(geometry.sample(geometry.soften(photo, 4), 4), camera_gamma), 2 * SPAN)


def as_colour(image: object, what: str) -> Picture:
    """Check that a caller's array is an 8-bit colour picture, and drop any alpha channel."""
    if not isinstance(image, np.ndarray):
        raise BadInput(f"{what} should be a BGR array, not {type(image).__name__}")
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] not in (3, 4):
        raise BadInput(f"{what} should be 8-bit BGR, not {image.dtype} of shape {image.shape}")
    return np.ascontiguousarray(image[..., :3])
