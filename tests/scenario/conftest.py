import pytest

from rig.scenario.loading import load_scenarios


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "s.yaml").write_bytes(text.encode(encoding))
        return load_scenarios(tmp_path / "s.yaml")

    return load
