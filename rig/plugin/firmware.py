"""`--rig-firmware`: flashing a host's boards before its first test."""

import threading
from typing import TYPE_CHECKING

import pytest

from rig.plugin.bench import RigSession, as_usage_error
from rig.report.digest import counted
from rig.verdict import FirmwareFailure

if TYPE_CHECKING:
    from rig.shelf.image import Image

PROGRESS_STEP_PERCENT = 25


def chosen_image(config: pytest.Config) -> "Image | None":
    option = config.option
    if option.rig_firmware is None:
        if option.rig_revision is not None or option.rig_overwrite_saves:
            raise pytest.UsageError("--rig-revision and --rig-overwrite-saves need --rig-firmware")
        return None
    from rig.shelf.image import Image, load_image

    if sent := RigSession.of(config).briefing.get("image"):
        return Image(**sent)
    with as_usage_error():
        return load_image(
            config.invocation_params.dir / option.rig_firmware,
            option.rig_revision,
            overwrite_saves=bool(option.rig_overwrite_saves),
            prefix="--rig-",
        )


def flash_boards(rig_session: RigSession, image: "Image") -> None:
    """A board that cannot be flashed goes into quarantine, and the others carry on."""
    from rig.shelf.flashing import flash_shelf

    boards = len(rig_session.shelf.entries)
    rig_session.send("say", f"flashing {len(image.data):,} bytes onto {counted(boards, 'board')}")
    outcomes = flash_shelf(
        rig_session.shelf, image, _Progress(rig_session, boards * len(image.data))
    )
    for outcome in outcomes:
        rig_session.send("say", str(outcome))
    if all(outcome.problem for outcome in outcomes):
        for outcome in outcomes:
            if isinstance(outcome.problem, FirmwareFailure):
                raise FirmwareFailure(f"the new firmware failed as it started on {outcome}")


class _Progress:
    def __init__(self, rig_session: RigSession, total_bytes: int) -> None:
        self._rig_session = rig_session
        self._total_bytes = total_bytes
        self._sent: dict[str, int] = {}
        self._said_percent = 0
        self._mutex = threading.Lock()

    def __call__(self, board: str, sent_bytes: int) -> None:
        with self._mutex:
            self._sent[board] = sent_bytes
            percent = 100 * sum(self._sent.values()) // self._total_bytes
            if self._said_percent + PROGRESS_STEP_PERCENT <= percent < 100:
                self._said_percent = percent - percent % PROGRESS_STEP_PERCENT
                self._rig_session.send("say", f"flashing: {self._said_percent}%")
