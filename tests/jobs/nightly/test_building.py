import sys

import pytest

from rig.jobs.nightly.building import run_build
from rig.shelf.builds import Build
from rig.verdict import FirmwareFailure, RigError


@pytest.mark.parametrize(
    ("script", "kind", "words"),
    [
        ("exit('Cam.cpp:3:9: error: no such name')", FirmwareFailure, "Cam.cpp:3:9"),
        ("exit('arduino-cli is not on PATH')", RigError, "status 1: arduino-cli"),
        ("pass", RigError, "there is no .*game.bin"),
    ],
)
def test_only_the_sources_mistakes_are_the_firmwares(tmp_path, script, kind, words):
    build = Build((sys.executable, "-c", script), tmp_path, tmp_path / "game.bin", "")
    with pytest.raises(kind, match=words):
        run_build(build, lambda: False)


def test_a_build_that_hangs_is_ended_and_its_old_output_is_not_used(tmp_path):
    (old := tmp_path / "game.bin").touch()
    build = Build((sys.executable, "-c", "import time; time.sleep(600)"), tmp_path, old, "")
    with pytest.raises(RigError, match="did not finish"):
        run_build(build, lambda: False, limit_s=0.1)
