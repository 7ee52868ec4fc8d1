"""Reading a screen that banners, confetti and falling dice may cross for a while."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from rig.camera.pictures import encode_png
from rig.camera.screens.layout import Indices
from rig.player.sight.eyes import Eyes
from rig.protocol import Screenshot
from rig.verdict import Attachment, RigError

Wait = Callable[[int], object]
Reading = TypeVar("Reading")

STEP_TICKS = 4
LONG_STEP_TICKS = 14
PATIENCE_TICKS = 400
# One dash of confetti can turn a 0 into an 8, but it does not stay there.
AGREEING_LOOKS = 3


@dataclass(frozen=True)
class Seen(Generic[Reading]):
    reading: Reading
    screenshot: Screenshot


@dataclass(frozen=True)
class Watch(Generic[Reading]):
    what: str
    reader: Callable[[Indices], Reading | None]

    def until_steady(
        self,
        eyes: Eyes,
        wait: Wait,
        is_expected: Callable[[Reading], bool],
        first: Screenshot | None = None,
    ) -> Seen[Reading]:
        """The first reading that is expected, or else one that several looks in a row agree on."""
        last: Reading | None = None
        agreeing = waited = 0
        screenshot = first or eyes.screenshot()
        while True:
            reading = self.reader(screenshot.indices)
            agreeing = agreeing + 1 if reading == last else 1
            if reading is not None and (agreeing == AGREEING_LOOKS or is_expected(reading)):
                return Seen(reading, screenshot)
            if waited >= PATIENCE_TICKS:
                raise unreadable(f"{self.what} could not be read in {waited} ticks", screenshot)
            # A screenshot costs a board more than a dozen ticks do.
            is_long_hidden = reading is None and agreeing > 2
            ticks = LONG_STEP_TICKS if is_long_hidden else STEP_TICKS
            wait(ticks)
            last, waited, screenshot = reading, waited + ticks, eyes.screenshot()


def unreadable(cause: str, screenshot: Screenshot) -> RigError:
    return RigError(
        cause,
        "look at the picture: if another screen or a menu is up, leave it before this step; "
        "if the firmware's layout has changed, change rig/camera/screens/layout.py to match",
        attachments=[judged(screenshot, "The screenshot that could not be read")],
    )


def judged(screenshot: Screenshot, caption: str) -> Attachment:
    return Attachment("judged-screenshot.png", caption, encode_png(screenshot.picture, scale=3))
