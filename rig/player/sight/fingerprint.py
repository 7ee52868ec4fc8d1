"""Tells one tumble from another, whatever the faces, the seat and the felt."""

import hashlib

from rig.camera.screens.colours import DARK_FELT, FELT
from rig.camera.screens.layout import Indices

_BELOW_PLATE_ABOVE_BANNER = slice(24, 100)


def tumble_fingerprint(indices: Indices) -> str:
    """From the rows and columns that shadows and cloth reach, which confetti seldom changes."""
    scene = indices[_BELOW_PLATE_ABOVE_BANNER]
    reach = (
        (scene == colour).any(axis=axis).tobytes()
        for colour in (DARK_FELT, FELT)
        for axis in (0, 1)
    )
    return hashlib.sha256(b"".join(reach)).hexdigest()[:12]
