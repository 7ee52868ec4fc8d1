"""What the two networks take and give. Training and reading share it."""

import numpy as np

from rig.camera.pictures import Picture

CELL_PX = 4  # The finder answers once for each square of this side.
PATCH_PX = 24
PATCH_CENTRE = (12, 10)  # Where the middle of the top face lies in a patch.
NO_DIE = 0  # The face network's first class; the others are the faces.


def cut_patches(picture: Picture, centres: list[tuple[float, float]]) -> Picture:
    """The square round each centre, stacked. Beyond the picture's edge it is black."""
    patches = np.zeros((len(centres), PATCH_PX, PATCH_PX, 3), np.uint8)
    for patch, (x, y) in zip(patches, centres, strict=True):
        left, top = round(x) - PATCH_CENTRE[0], round(y) - PATCH_CENTRE[1]
        part = picture[max(top, 0) : max(top + PATCH_PX, 0), max(left, 0) : max(left + PATCH_PX, 0)]
        patch[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part
    return patches
