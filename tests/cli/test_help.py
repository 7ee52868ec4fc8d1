import os
import subprocess
import sys
import tomllib

import pytest

from rig.cli import build_app
from tests.command import PROJECT

NAMES = [command.name for command in build_app().registered_commands]


@pytest.mark.parametrize("name", NAMES)
def test_each_command_is_listed_and_explains_itself(rig, name):
    assert name in rig("--help").out
    done = rig(name, "--help")
    assert (done.status, f"rig {name}" in done.out) == (0, True)


def test_the_version_is_the_packages(rig):
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    assert rig("--version")[:2] == (0, f"chyacht-rig {project['version']}\n")


def test_a_code_page_does_not_mangle_a_failure(tmp_path):
    scenario = "scenarios: [{name: \u2684, steps: [expect: {purse: 1}]}]"
    (tmp_path / "a.yaml").write_text(scenario, "utf-8")
    command = [sys.executable, "-m", "pytest", "a.yaml"]
    cp1252 = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=tmp_path, env=cp1252, capture_output=True)
    assert b"a.yaml::\\u2684" in done.stdout
    assert b"\\n  again:" not in done.stdout


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "rig", "--help"]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in timings.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"cv2", "numpy", "pydantic", "pytest", "serial"}


def test_a_bad_board_is_bad_input_without_a_traceback(rig):
    done = rig("boards", "--board", "virtal")
    assert done.status == 2
    assert done.err == "rig: --board 'virtal': unknown board 'virtal'; did you mean 'virtual'?\n"


def test_a_name_that_the_terminal_cannot_show_is_spelled_out(tmp_path):
    name = "Zoë \U0001f468\u200d\U0001f3a8"
    (tmp_path / "shelf.yaml").write_text(f"boards: [{{name: {name}, virtual: true}}]", "utf-8")
    command = [sys.executable, "-m", "rig", "boards"]
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, cwd=tmp_path, env=ascii_only, capture_output=True, text=True)
    assert (done.returncode, "Zo\\xeb" in done.stdout) == (0, True)
