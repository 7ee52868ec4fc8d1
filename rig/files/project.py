"""The project that a command is run in, and its settings, found by pytest's rules."""

import configparser
import os
import shlex
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from rig.verdict import BadInput

REPORTS = "reports"
DEFAULT_RUNS_KEPT = 30
# In pytest's order, each with the section that holds its settings.
_SECTIONS = {
    "pytest.toml": "pytest",
    ".pytest.toml": "pytest",
    "pytest.ini": "pytest",
    ".pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}


@dataclass(frozen=True)
class Project:
    root: Path
    settings_file: Path | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def reports(self) -> Path:
        given = self.option("--rig-reports")
        return Path(given) if given else default_reports(self.root, self.settings_file)

    @property
    def runs_kept(self) -> int:
        return parse_runs_kept(self._setting("rig_keep_reports", DEFAULT_RUNS_KEPT))

    @property
    def scenario_folders(self) -> list[Path]:
        return [self.root / name for name in self._words(self._setting("rig_scenarios", ""))]

    def options(self, *flags: str) -> list[str]:
        """The values that `addopts` and PYTEST_ADDOPTS give an option of pytest's."""
        words = self._words(self.settings.get("addopts", ""))
        words += self._words(os.environ.get("PYTEST_ADDOPTS", ""))
        values = []
        for word, following in pairwise([*words, ""]):
            flag, joined, value = word.partition("=")
            if flag in flags:
                values.append(value if joined else following)
        return values

    def option(self, *flags: str) -> str | None:
        return next(reversed(self.options(*flags)), None)

    def _setting(self, name: str, default: object) -> object:
        overrides = dict(it.partition("=")[::2] for it in self.options("-o", "--override-ini"))
        return overrides.get(name, self.settings.get(name, default))

    def _words(self, value: object) -> list[str]:
        try:
            return list(map(str, value)) if isinstance(value, list) else shlex.split(str(value))
        except ValueError as problem:
            raise BadInput(f"{problem} in {value!r}", self.settings_file) from None


def find_project(start: Path | None = None) -> Project:
    """What pytest would take for its root directory and settings, if it were run in `start`."""
    start = start.resolve() if start else Path.cwd()
    folders = (start, *start.parents)
    files = [it / name for it in folders for name in _SECTIONS if (it / name).is_file()]
    for file in files:
        if (settings := _read_settings(file)) is not None:
            return Project(file.parent, file, settings)
    for file in files:
        if file.name == "pyproject.toml":
            return Project(file.parent, file)
    return Project(next((it for it in folders if (it / "setup.py").is_file()), start))


def default_reports(root: Path, settings_file: Path | None) -> Path:
    """With no settings file, pytest's root may be any folder above the tests."""
    return (root if settings_file else Path()) / REPORTS


def parse_runs_kept(setting: object) -> int:
    text = str(setting).strip()
    if not (text.isascii() and text.isdigit() and 0 < len(text.lstrip("0")) < 10):
        raise BadInput(f"rig_keep_reports is a number of runs, 1 or more, not {text!r}")
    return int(text)


def _read_settings(file: Path) -> Mapping[str, Any] | None:
    """None if the file is not pytest's. One that is named for pytest is, even when it is empty."""
    try:
        text = file.read_text(encoding="utf-8-sig")
        section = _SECTIONS[file.name]
        found = _in_toml(text, section) if file.suffix == ".toml" else _in_ini(text, section, file)
    except (OSError, ValueError, configparser.Error) as problem:
        raise BadInput(f"the project's settings cannot be read: {problem}", file) from None
    return {} if found is None and file.stem.endswith("pytest") else found


def _in_toml(text: str, section: str) -> Mapping[str, Any] | None:
    table: Any = tomllib.loads(text)
    for key in section.split("."):
        table = table.get(key, {})
        if not isinstance(table, dict):
            raise ValueError(f"{key} is not a table")
    settings: Mapping[str, Any] | None = table.get("ini_options", table or None)
    return settings


def _in_ini(text: str, section: str, file: Path) -> Mapping[str, Any] | None:
    parser = configparser.ConfigParser(interpolation=None, default_section="")
    parser.read_string(text, file.name)
    return dict(parser[section]) if section in parser else None
