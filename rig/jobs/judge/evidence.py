"""What is kept of a test that did not pass."""

from contextlib import suppress

from rig.player.known_state import screenshot_after_fade
from rig.shelf.lease import Lease
from rig.verdict import Attachment, BoardFault, RigProblem

_SCREENSHOT_SCALE = 3


def gather_attachments(lease: Lease, problem: BaseException) -> list[Attachment]:
    """Call this before the board is recovered or restored, which would change its screen."""
    connection = lease.connection
    records = [
        Attachment("serial.log", "The serial log", connection.log().encode()),
        Attachment(
            "test.trace",
            "The trace, for rig replay",
            connection.trace(virtual=lease.virtual).encode(),
        ),
    ]
    pictures = []
    if lease.ready and not isinstance(problem, BoardFault):
        with suppress(RigProblem):
            pictures.append(_screenshot(lease))
    return [*getattr(problem, "attachments", ()), *pictures, *records]


def _screenshot(lease: Lease) -> Attachment:
    from rig.camera.pictures import encode_png

    png = encode_png(screenshot_after_fade(lease.connection).picture, _SCREENSHOT_SCALE)
    return Attachment("last-screen.png", "The screen when the test stopped", png)
