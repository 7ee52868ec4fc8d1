"""Checks the dice cam's plate: the number of the roll, and the dice that are held."""

from collections import Counter
from collections.abc import Sequence

from rig.games.chyacht.build import build_on
from rig.games.chyacht.player.screen_checks import wrong_screen
from rig.games.chyacht.player.shown import plate_fields
from rig.games.chyacht.rules import FirmwareConfig
from rig.player import Snapshots
from rig.protocol.screenshot import Screenshot


def check_plate(
    snapshots: Snapshots,
    screenshots: Sequence[Screenshot],
    held: Sequence[int],
    roll_number: int | None,
    config: FirmwareConfig,
) -> int | None:
    """Gives the number of held dice that it read, or None if the throw is to go on without it."""
    build = build_on(snapshots.board.connection, config)
    expected = plate_fields(held, roll_number)
    build.use(expected, snapshots.findings)
    frames = [build.look.differences(screenshot, expected) for screenshot in screenshots]
    wrong_frames = Counter(name for frame in frames for name in frame)
    for frame, screenshot in zip(frames, screenshots, strict=True):
        # Confetti may cross the plate, but not in most of the frames.
        if wrong := {
            name: it for name, it in frame.items() if 2 * wrong_frames[name] > len(frames)
        }:
            raise wrong_screen("the dice cam's plate", expected, wrong, screenshot, build)
    if build.look.has("plate/die 1"):
        return len(held)
    snapshots.findings.not_applicable("the held dice in the dice cam", "the look has no plate")
    return None
