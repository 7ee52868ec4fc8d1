from pathlib import Path

import pytest

from rig.files.project import find_project
from rig.verdict import BadInput

INI = "[pytest]\nrig_keep_reports = 7\nlog_format = %(message)s\n"
PYPROJECT = "[tool.pytest.ini_options]\nrig_keep_reports = 8\n"


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"pytest.ini": INI},
        {".pytest.ini": INI, "pyproject.toml": PYPROJECT},
        {"pyproject.toml": PYPROJECT, "tox.ini": INI},
        {"tox.ini": INI, "a/pyproject.toml": "[project]\n", "a/tox.ini": "[tox]\n"},
        {"setup.cfg": INI.replace("[pytest]", "[tool:pytest]")},
        {"pytest.ini": INI, "a/pytest.ini": ""},
        {"pyproject.toml": "", "a/setup.py": ""},
        {"setup.py": ""},
        {"pytest.ini": INI + "addopts = -q -o rig_keep_reports=9"},
    ],
    ids=" ".join,
)
def test_the_root_and_the_settings_are_pytests(pytester, monkeypatch, files):
    (pytester.path / "a" / "b").mkdir(parents=True)
    for name, text in files.items():
        (pytester.path / name).write_text(text)
    monkeypatch.chdir("a/b")
    config, project = pytester.parseconfig(), find_project()
    assert (project.root, project.settings_file) == (config.rootpath, config.inipath)
    assert project.runs_kept == int(config.getini("rig_keep_reports"))


@pytest.mark.parametrize(
    ("name", "table"), [("pytest.toml", "pytest"), ("pyproject.toml", "tool.pytest")]
)
def test_native_toml_is_read(tmp_path, name, table):
    (tmp_path / name).write_text(f'[{table}]\nrig_scenarios = ["my games"]\n')
    assert find_project(tmp_path).scenario_folders == [tmp_path / "my games"]


def test_options_come_from_addopts_and_then_the_environment(tmp_path, monkeypatch):
    (tmp_path / "tox.ini").write_text("[pytest]\naddopts = --rig-board 'sim:a b' --rig-reports=x")
    monkeypatch.setenv("PYTEST_ADDOPTS", "--rig-board=usb --rig-reports y")
    project = find_project(tmp_path)
    assert (project.options("--rig-board"), project.reports) == (["sim:a b", "usb"], Path("y"))


@pytest.mark.parametrize("name", ["pytest.ini", "pyproject.toml"])
def test_broken_settings_are_refused_with_their_line(tmp_path, name):
    (tmp_path / name).write_text("[pytest]\nwhat is this\n")
    with pytest.raises(BadInput, match=rf"(?s){name}: the project's settings .*line +2"):
        find_project(tmp_path)
