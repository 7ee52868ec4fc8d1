"""Which files are the rig's, and whether a run means to use it. This must stay cheap."""

import os
from pathlib import Path

import pytest

from rig.plugin.options import any_option_given

SCENARIO_SUFFIXES = (".yaml", ".yml")
SCRIPT_SUFFIXES = (".script", ".txt")

_FOLDER_SETTINGS = ("rig_scenarios", "rig_scripts")
_SETTINGS_FILES = ("shelf.yaml", "firmware.yaml", "rig-build.yaml")


def is_configured(config: pytest.Config) -> bool:
    return bool(_folders(config, *_FOLDER_SETTINGS))


def expects_rig(config: pytest.Config) -> bool:
    """Told before collection. Any other run may still turn out to use it."""
    if config.option.help or config.option.version or config.getoption("markers", False):
        return False
    if any_option_given(config):
        return True
    if not is_configured(config):
        return False
    folders = _folders(config, *_FOLDER_SETTINGS)
    return (config.rootpath / "shelf.yaml").exists() or any(
        path.suffix.lower() in (*SCENARIO_SUFFIXES, *SCRIPT_SUFFIXES)
        or any(folder.is_relative_to(path) or path.is_relative_to(folder) for folder in folders)
        for path in _named_paths(config)
    )


def is_ours(path: Path, config: pytest.Config, is_named: bool, *, is_wanted: bool) -> bool:
    """`is_named`: it is on the command line. `is_wanted`: another plugin would collect it."""
    suffix = path.suffix.lower()
    if suffix in SCENARIO_SUFFIXES:
        return _is_listed(path, config, "rig_scenarios") or (is_named and not is_wanted)
    if suffix == ".script":
        return is_named or _is_listed(path, config, *_FOLDER_SETTINGS)
    if suffix != ".txt":
        return False
    if _is_listed(path, config, "rig_scripts"):
        return True
    if not (is_named or _is_listed(path, config, "rig_scenarios")):
        return False
    # Outside rig_scripts, a .txt file may as well be a note or a doctest.
    from rig.scenario.script import reads_as_script

    return reads_as_script(path, in_doubt=is_named and expects_rig(config))


def check_folders(config: pytest.Config) -> None:
    """A misspelled folder would leave its tests out of a run that passes."""
    for setting in _FOLDER_SETTINGS:
        for folder in _folders(config, setting):
            if not folder.is_dir():
                raise pytest.UsageError(f"{setting} names {folder}, which is not a folder")


def _is_listed(path: Path, config: pytest.Config, *settings: str) -> bool:
    if path.name in _SETTINGS_FILES or path.name.startswith("."):
        return False
    return any(path.is_relative_to(folder) for folder in _folders(config, *settings))


def _named_paths(config: pytest.Config) -> list[Path]:
    here = config.invocation_params.dir
    return [Path(os.path.normpath(here / arg.partition("::")[0])) for arg in config.args]


def _folders(config: pytest.Config, *settings: str) -> list[Path]:
    return [Path(os.path.normpath(it)) for setting in settings for it in config.getini(setting)]
