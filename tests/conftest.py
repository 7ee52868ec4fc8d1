import signal
from pathlib import Path

import pytest
from hypothesis import settings

TRACES = Path(__file__).resolve().parents[1] / "fixtures" / "traces"
RECORDINGS = Path(__file__).resolve().parents[2] / "shared" / "recordings"

# A job started in the background ignores Ctrl-C, and so would the runs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def traces():
    return TRACES


@pytest.fixture(scope="session")
def recordings():
    if not RECORDINGS.is_dir():
        pytest.skip("the real firmware's recordings are not in ../shared/recordings")
    return RECORDINGS


@pytest.fixture(autouse=True)
def private_rig_home(tmp_path_factory, monkeypatch):
    """Keep locks, ledgers and calibrations away from those of this machine's real shelf."""
    monkeypatch.setenv("RIG_HOME", str(tmp_path_factory.mktemp("rig-home")))


@pytest.fixture(autouse=True)
def outside_ci(monkeypatch):
    """The runs that tests start must print the same everywhere, and leave the job's summary be."""
    for name in ("CI", "BUILD_NUMBER", "GITHUB_STEP_SUMMARY", "FORCE_COLOR", "PY_COLORS"):
        monkeypatch.delenv(name, raising=False)
