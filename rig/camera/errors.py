"""What a camera can find wrong, with the panel or with its own view of it."""

from collections.abc import Iterable
from enum import StrEnum

from rig.verdict import Attachment, CameraFault, FirmwareFailure


class Symptom(StrEnum):
    DEAD = "dead"
    SHIFTED = "shifted"
    MIRRORED = "mirrored"
    TURNED = "turned"
    STUCK = "stuck"
    MISCOLOURED = "miscoloured"
    MARRED = "wrong in places"


class PanelFault(FirmwareFailure):
    """The panel does not show what is in the framebuffer."""

    def __init__(self, kind: Symptom, detail: str, attachments: Iterable[Attachment] = ()) -> None:
        super().__init__(f"the panel is {kind}: {detail}", attachments=attachments)
        self.kind = kind


class CalibrationError(CameraFault, ValueError):
    """These photos and screenshots do not make a calibration."""
