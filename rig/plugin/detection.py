"""Which files are the rig's, and whether a run means to use it. This must stay cheap."""

import os
import re
from pathlib import Path

import pytest

from rig.plugin.options import any_option_given

SCENARIO_SUFFIXES = (".yaml", ".yml")
SCRIPT_SUFFIXES = (".script", ".txt")
SNIFFED_BYTES = 64 * 1024
_SETTINGS_FILES = ("shelf.yaml", "firmware.yaml")
_SCENARIOS = re.compile(r"\bscenarios\W{0,3}:.*\bsteps\W{0,3}:", re.IGNORECASE | re.DOTALL)
_SHELF = re.compile(r"^boards\s*:.*\b(serial|port|sim|virtual)\s*:", re.MULTILINE | re.DOTALL)
_SCRIPT_LINE = re.compile(
    r"^[ \t]*((wait|step|free) +[\d.]+|(tap|hold) +(A|B|UP|DOWN|LEFT|RIGHT|START|SELECT)\b.*"
    r"|idle( +\d+)?|say +[A-Z?!]( .*|\d*)|snap +\S+|gif +\S+ +\d.*)[ \t\r]*(#.*)?$",
    re.IGNORECASE | re.MULTILINE,
)


def expects_rig(config: pytest.Config) -> bool:
    """Told before collection. A run with only Python tests may turn out to use it later."""
    if config.option.help or config.option.version or config.getoption("markers", False):
        return False
    if any_option_given(config):
        return True
    folders = _scenario_folders(config)
    for path in named_paths(config):
        if any(folder.is_relative_to(path) for folder in folders) or is_ours(
            path, config, named=True
        ):
            return True
        if any(path.is_relative_to(folder) for folder in folders):
            return True
    return bool(_SHELF.search(_beginning(config.rootpath / "shelf.yaml")))


def is_ours(path: Path, config: pytest.Config, *, named: bool, orphan: bool = False) -> bool:
    """`named`: it is on the command line. `orphan`: and no other plugin wants it."""
    suffix = path.suffix.lower()
    if suffix not in SCENARIO_SUFFIXES + SCRIPT_SUFFIXES:
        return False
    listed = any(path.is_relative_to(folder) for folder in _scenario_folders(config))
    listed &= path.name not in _SETTINGS_FILES and not path.name.startswith(".")
    if not (named or listed):
        return False
    if suffix == ".txt":
        text = _beginning(path)
        return ">>>" not in text and bool(_SCRIPT_LINE.search(text))
    return listed or orphan or suffix == ".script" or bool(_SCENARIOS.search(_beginning(path)))


def check_folders(config: pytest.Config) -> None:
    """A misspelled folder would leave its scenarios out of a run that passes."""
    for folder in _scenario_folders(config):
        if not folder.is_dir():
            raise pytest.UsageError(f"rig_scenarios names {folder}, which is not a folder")


def named_paths(config: pytest.Config) -> list[Path]:
    here = config.invocation_params.dir
    return [Path(os.path.normpath(here / arg.partition("::")[0])) for arg in config.args]


def _scenario_folders(config: pytest.Config) -> list[Path]:
    return [Path(os.path.normpath(folder)) for folder in config.getini("rig_scenarios")]


def _beginning(path: Path) -> str:
    """Good enough to search for ASCII words, in any of the UTF encodings."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as stream:
            return stream.read(SNIFFED_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return ""
