"""Checks the dice cam's plate: the number of the roll, and the dice that are held."""

from collections import Counter
from collections.abc import Sequence

from rig.camera.pictures import encode_gif
from rig.games.chyacht.errors import UnreadableThrow
from rig.games.chyacht.player.screen_checks import faces_text
from rig.games.chyacht.rules import FirmwareConfig
from rig.games.chyacht.vision.table import read_plate
from rig.player import Snapshots
from rig.protocol.screenshot import Screenshot
from rig.verdict import Attachment, FirmwareFailure, Mismatch


def check_plate(
    snapshots: Snapshots,
    screenshots: Sequence[Screenshot],
    held: Sequence[int],
    roll_number: int | None,
    config: FirmwareConfig,
) -> int | None:
    """Gives the number of held dice that it read, or None if the throw is to go on without it."""
    readings = (read_plate(screenshot.indices) for screenshot in screenshots)
    votes = Counter(reading for reading in readings if reading is not None)
    if not votes:
        raise UnreadableThrow(
            "the dice cam's plate could not be read in any frame",
            "look at the pictures; if its layout has changed, change vision/layout.py to match",
            attachments=_attachments(screenshots),
        )
    plate = votes.most_common(1)[0][0]  # Confetti may cross it in some frames.
    wrong = []
    if list(plate.held) != list(held):
        wrong.append(("held", faces_text(held), faces_text(plate.held)))
    if roll_number not in (None, plate.roll_number):
        wrong.append(("roll", str(roll_number), str(plate.roll_number)))
    if wrong:
        raise FirmwareFailure(
            "the firmware painted the dice cam's plate wrong",
            [Mismatch(*each, source="screenshot shows") for each in wrong],
            attachments=_attachments(screenshots),
        )
    return len(plate.held)


def _attachments(screenshots: Sequence[Screenshot]) -> list[Attachment]:
    pictures = [screenshot.picture for screenshot in screenshots]
    return [Attachment("dice-frames.gif", "Each frame that was read", encode_gif(pictures, 3, 250))]
