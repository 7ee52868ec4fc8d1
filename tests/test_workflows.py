import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from tests.command import PROJECT
from tests.jobs.nightly.desk import IMAGES, desk
from tests.shelf.shelves import until

__all__ = ["desk"]

needs_bash = pytest.mark.skipif(os.name == "nt", reason="it needs bash")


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


def steps_of(workflow, folder):
    """Each step's command, and a runner's environment for them."""
    job = yaml.safe_load(workflow.read_text())["jobs"]["night"]
    runner = job["env"] | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "HOME": str(folder),
        "RUNNER_TEMP": str(folder),
        "REPORTS": str(folder / "beside"),
        "GITHUB_STEP_SUMMARY": str(folder / "summary"),
    }
    return [step["run"] for step in job["steps"] if "run" in step], os.environ | runner


@pytest.mark.slow
@needs_bash
def test_a_signal_to_the_nightly_steps_shell_reaches_the_rig(nightly, desk, tmp_path):
    scripts, runner = steps_of(nightly, tmp_path)
    (tmp_path / "step.sh").write_text(scripts[0])
    (desk.folder / "hold").write_text("tests on desk")
    with subprocess.Popen(["bash", "-e", "step.sh"], env=runner, start_new_session=True) as step:
        try:
            until((desk.folder / "held").exists, 300)
            step.terminate()
            assert step.wait(120) == 130
        finally:
            with suppress(ProcessLookupError):
                os.killpg(step.pid, signal.SIGKILL)
    assert desk.board.image() == IMAGES["release"]


@pytest.mark.slow
@needs_bash
def test_the_nightly_job_runs_and_leaves_its_summary(nightly, desk, tmp_path):
    scripts, runner = steps_of(nightly, tmp_path)
    for script in scripts:
        subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=runner, check=True)
    assert "✅ Passed" in (tmp_path / "summary").read_text(encoding="utf-8")
    assert "Passed" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert desk.board.image() == IMAGES["release"]
