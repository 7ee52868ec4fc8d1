import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from rig.virtual.process import VirtualProcess, VirtualSettings
from tests.command import PROJECT

WORKFLOWS = PROJECT / ".github" / "workflows"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_finds_nothing():
    done = subprocess.run(["actionlint", *WORKFLOWS.iterdir()], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="the job is for a Linux runner")
def test_the_nightly_job_runs_from_flashing_to_its_summary(tmp_path):
    steps = yaml.safe_load((WORKFLOWS / "nightly.yml").read_text())["jobs"]["shelf"]["steps"]
    scripts = [step["run"] for step in steps if "run" in step][2:]  # Once it is built.
    (tmp_path / "started").touch()
    (tmp_path / "chyacht.bin").write_bytes(bytes(range(256)))
    (tmp_path / "pytest.ini").write_text("[pytest]\nrig_scenarios = .\n")
    shutil.copy(PROJECT / "scenarios" / "joker.yaml", tmp_path)
    board = {"name": "one", "port": str(tmp_path / "port"), "flash_writes": True}
    (tmp_path / "shelf.yaml").write_text(yaml.safe_dump({"boards": [board]}))
    runner = {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "RUNNER_TEMP": str(tmp_path),
        "REPORTS": str(tmp_path / "reports"),
        "REVISION": "0",
        "GITHUB_RUN_NUMBER": "7",
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }
    with VirtualProcess(VirtualSettings(release=True, symlink=tmp_path / "port")):
        for script in scripts:
            subprocess.run(
                ["bash", "-ec", script], cwd=tmp_path, env=os.environ | runner, check=True
            )
    assert (tmp_path / "summary").read_text(encoding="utf-8").count("✅ Passed") == 2
    assert len(list(tmp_path.glob("tonight/*/index.html"))) == 2
