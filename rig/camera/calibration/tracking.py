"""Follows the panel from frame to frame while a hand moves the camera."""

from rig.camera.calibration.alignment import COARSE, FINE, align
from rig.camera.calibration.finder import CERTAIN, LIKELY, Finder
from rig.camera.calibration.fit import with_blur
from rig.camera.calibration.geometry import Geometry
from rig.camera.calibration.light_fit import fit_light
from rig.camera.calibration.quality import Quality, measure
from rig.camera.pictures import Picture


class Tracker:
    def __init__(self, screenshot: Picture) -> None:
        self._screenshot = screenshot
        self._place: Geometry | None = None

    def find(self, photo: Picture) -> Geometry | None:
        """Near where it last was, which is quick, or else anywhere."""
        pairs, last = [(photo, self._screenshot)], self._place
        found = None
        if last and last.frame_px == photo.shape[1::-1]:
            found = align(pairs, last, COARSE[::2])
        if not found or found.likeness < CERTAIN:
            found = Finder(pairs).find()
        found = found and align(pairs, found.geometry, FINE[2::2])
        self._place = found.geometry if found and found.likeness > LIKELY else None
        return self._place

    def measure(self, photo: Picture, place: Geometry) -> Quality:
        """From one screen, so rougher than a calibration's figures."""
        sample = place.sample(place.soften(photo, 2), 2)
        light = fit_light([sample], [self._screenshot], place.in_frame())
        return measure(place, with_blur(light, [(photo, self._screenshot)], place), [photo])
