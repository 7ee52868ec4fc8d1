"""A newcomer's install, from a wheel and from a git URL, into a venv of its own."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.command import PROJECT

pytestmark = pytest.mark.slow


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=1500)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--outdir", folder, PROJECT)  # By way of the sdist.
    return next(folder.glob("*.whl"))


def git_url(_folder):
    if not (shutil.which("git") and (PROJECT / ".git").exists()):
        pytest.skip("this is not a git checkout")
    return f"git+{PROJECT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_examples_pass_in_an_empty_folder(source, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(programs / "pip", "install", source(tmp_path))
    project = tmp_path / "my project"
    project.mkdir()

    run(programs / "rig", "init", cwd=project)
    files = [f"scenarios/{name}.yaml" for name in ("joker", "dice_cam", "visual")]
    output = run(programs / "pytest", *files, "--rig-board", "virtual", cwd=project)

    assert "distinct tumbles" in output
    assert not re.search(r"\d skipped", output)
    assert (project / "reports" / "latest.html").is_file()
