"""These tests hold what commit e3c0827 released. Add to them, but do not change them to pass.

They use only the released interface, and take nothing from the other tests.
"""

import os
import shutil
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest

STORED = Path(__file__).resolve().parents[2] / "fixtures" / "release"


class Project:
    """A user's folder, in which `rig` and `pytest` run as processes."""

    def __init__(self, folder):
        self.path = folder / "project"
        self.home = folder / "home"
        self.path.mkdir()
        self.write("pytest.ini", "[pytest]\n")

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def copy(self, stored, to=None):
        """Put a stored file or folder in the project."""
        source, target = STORED / stored, self.path / (to or stored)
        target.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if source.is_dir() else shutil.copyfile)(source, target)
        return target

    def rig(self, *arguments, status=0, stdin=""):
        return self._run("rig", arguments, status, stdin)

    def pytest(self, *arguments, status=0):
        return self._run("pytest", ["-p", "no:cacheprovider", *arguments], status, "")

    def _run(self, module, arguments, status, stdin):
        inherited = {key: it for key, it in os.environ.items() if not key.startswith("PYTEST_")}
        done = subprocess.run(
            [sys.executable, "-m", module, *map(str, arguments)],
            cwd=self.path,
            env=inherited | {"RIG_HOME": str(self.home), "COLUMNS": "200", "PYTHONUTF8": "1"},
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == status, done.stdout
        return done.stdout


@pytest.fixture(scope="session")
def stored():
    return STORED


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    return lambda: Project(tmp_path_factory.mktemp("release"))


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture
def quick_rig(project, monkeypatch, capsys):
    """`rig` in this process, for commands that touch no board."""
    monkeypatch.chdir(project.path)
    monkeypatch.setenv("RIG_HOME", str(project.home))
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["rig", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            entry_points(group="console_scripts")["rig"].load()()
        output = "".join(capsys.readouterr())
        assert (ending.value.code or 0) == status, output
        return output

    return run
