"""What a project says of its build: firmware.yaml, and the look that was learned from it."""

from dataclasses import replace
from pathlib import Path

from rig.files.models import load_model
from rig.games.chyacht.rules import STOCK, FirmwareConfig
from rig.games.chyacht.vision.look import LOOK_FILE, BuildLook


def look_file(config_file: Path | None, root: Path) -> Path:
    """A look beside another build's firmware.yaml is that build's."""
    if config_file and (beside := config_file.with_name(LOOK_FILE)).exists():
        return beside
    return root / LOOK_FILE


def project_config(config_file: Path | None, root: Path | None) -> FirmwareConfig:
    config = STOCK
    if config_file:
        from rig.games.chyacht.config_file import load_config

        config = load_config(config_file)
    if root and (path := look_file(config_file, root)).exists():
        look = load_model(path, BuildLook)
        config = replace(config.with_menus(look.menus), look=look)
    return config
