import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.command import PROJECT
from tests.jobs.nightly.desk import IMAGES, desk

__all__ = ["desk"]


@pytest.fixture
def nightly(rig, tmp_path):
    (tmp_path / ".git").mkdir()
    assert rig("init", "--workflow").status == 0
    return tmp_path / ".github" / "workflows" / "rig-nightly.yml"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_finds_nothing(nightly):
    workflows = [nightly, *(PROJECT / ".github" / "workflows").iterdir()]
    done = subprocess.run(["actionlint", *workflows], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_nightly_job_is_told_where_the_project_is(rig, nightly):
    nightly.unlink()
    assert rig("init", "games/my: game", "--workflow").status == 0
    job = yaml.safe_load(nightly.read_text())["jobs"]["night"]
    assert job["env"]["PROJECT"] == "games/my: game"


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="it needs bash")
def test_the_nightly_job_runs_and_leaves_its_summary(nightly, desk, tmp_path):
    job = yaml.safe_load(nightly.read_text())["jobs"]["night"]
    runner = job["env"] | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "RUNNER_TEMP": str(tmp_path),
        "REPORTS": str(tmp_path / "beside"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }
    for script in (step["run"] for step in job["steps"] if "run" in step):
        subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=os.environ | runner, check=True)
    assert "✅ Passed" in (tmp_path / "summary").read_text(encoding="utf-8")
    assert "Passed" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert desk.board.image() == IMAGES["release"]
