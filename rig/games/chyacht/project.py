"""What a project says of its build."""

from pathlib import Path

from rig.games.chyacht.rules import STOCK, FirmwareConfig


def project_config(config_file: Path | None, root: Path | None) -> FirmwareConfig:
    if config_file is None:
        return STOCK
    from rig.games.chyacht.config_file import load_config

    return load_config(config_file)
