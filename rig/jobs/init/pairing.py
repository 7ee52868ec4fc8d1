"""Works out which camera faces which board, from what the cameras see."""

import itertools
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from rig.camera import PATIENCE_S
from rig.camera.calibration.finding import Finder
from rig.camera.live import Camera, same_view
from rig.player.calibrating import show_screens
from rig.rules import FirmwareConfig
from rig.shelf.lease import Lease

SCREENS = 3
STEADY_S = 0.6  # Longer than a camera lags.


def board_faced(source: str, leases: Sequence[Lease], config: FirmwareConfig) -> Lease | None:
    """Each board in turn shows other screens, while the rest stay on their titles.

    Of several boards in view, the largest is the one that the camera faces.
    """
    patience_s = max((lease.entry.camera_patience_s for lease in leases), default=PATIENCE_S)
    with closing(Camera(source, patience_s=patience_s)) as camera:
        widths = [_panel_px(camera, lease, config) for lease in leases]
    return leases[widths.index(max(widths))] if any(widths) else None


def _panel_px(camera: Camera, lease: Lease, config: FirmwareConfig) -> float:
    try:
        screens = itertools.islice(show_screens(lease.connection, config), SCREENS)
        pairs = [(camera.still(None, STEADY_S), picture) for picture in screens]
    finally:
        lease.try_to_restore()
    (first, _), (second, _) = pairs[:2]
    if same_view(first, second):
        return 0
    finder = Finder(pairs)
    found = finder.find() or finder.find(np.fliplr)  # A mirrored panel is still this board's.
    return found.geometry.panel_px if found else 0
