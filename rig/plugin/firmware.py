"""`--rig-firmware`: flashing a host's boards before its first test."""

import pytest

from rig.plugin.bench import Bench


def check_firmware_options(config: pytest.Config) -> None:
    pass


def flash_boards(bench: Bench) -> None:
    raise pytest.UsageError("--rig-firmware is not wired up yet")
