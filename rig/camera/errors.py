"""What a camera can find wrong, with the panel or with its own view of it."""

from collections.abc import Iterable
from enum import StrEnum

from rig.verdict import Artifact, CameraFault, FirmwareFailure


class Symptom(StrEnum):
    DEAD = "dead"
    SHIFTED = "shifted"
    MIRRORED = "mirrored"
    TURNED = "turned"
    STUCK = "stuck"
    MISCOLOURED = "miscoloured"
    MARRED = "wrong in places"


class PanelFault(FirmwareFailure):
    """The glass does not show what is in the framebuffer."""

    def __init__(self, kind: Symptom, detail: str, artifacts: Iterable[Artifact] = ()) -> None:
        super().__init__(f"the panel is {kind}: {detail}", artifacts=artifacts)
        self.kind = kind


class CalibrationError(CameraFault, ValueError):
    """These photos and screenshots do not make a calibration."""
