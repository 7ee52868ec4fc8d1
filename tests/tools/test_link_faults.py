import pytest

from tools.benchmark import link_faults


@pytest.fixture(autouse=True)
def one_short_scenario(tmp_path, monkeypatch):
    (tmp_path / "a.yaml").write_text("scenarios: [{name: a, steps: [roll]}]")
    monkeypatch.setattr(link_faults, "SCENARIOS", tmp_path)


def test_it_gives_up_when_no_fault_comes(monkeypatch):
    monkeypatch.setattr(link_faults, "MOST_QUIET_RUNS", 3)
    tally = link_faults.torment("", "a.yaml", faults=1, share=1e-12, seed=1)
    assert (tally.truths.total(), tally.injected.total()) == (3, 0)
    assert "gave up" in link_faults.report([tally])


@pytest.mark.slow
def test_it_gives_up_when_every_board_goes_into_quarantine(monkeypatch):
    monkeypatch.setattr(link_faults, "MOST_BOARDS", 1)
    tally = link_faults.torment("", "a.yaml", faults=10**6, share=1, seed=1)
    assert len(tally.quarantines) == 1
    assert "gave up" in link_faults.report([tally])
