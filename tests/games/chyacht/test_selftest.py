from rig.games.chyacht.virtual.faults import FAULTS
from tests.command import PROJECT

BLIND = "scenarios: [{name: one roll, steps: [roll]}]"


def test_a_planted_fault_is_caught_and_its_catcher_named(rig):
    done = rig("selftest", "no-yacht-bonus", "--scenarios", PROJECT / "scenarios", "--jobs", 1)
    assert done.status == 0
    assert "joker.yaml:18: a second yacht is a joker" in done.out
    assert "Passed: 1 of 1 fault caught; the clean board passed 1 of 1 run" in done.out


def test_a_fault_that_no_scenario_sees_survives(rig, tmp_path):
    (tmp_path / "weak.yaml").write_text(BLIND)
    done = rig("selftest", "no-yacht-bonus", "--scenarios", tmp_path, "--jobs", 1)
    assert done.status == 1
    assert "SURVIVED  no-yacht-bonus" in done.out


def test_a_scenario_that_always_fails_catches_nothing(rig, tmp_path):
    (tmp_path / "wrong.yaml").write_text(BLIND.replace("roll]", "expect: {total: 1}]"))
    done = rig("selftest", "no-yacht-bonus", "--scenarios", tmp_path, "--jobs", 1)
    assert done.status == 1
    assert "0 of 1 fault caught" in done.out


def test_the_list_has_every_fault_and_a_misspelling_gets_a_hint(rig):
    listing = rig("selftest", "--list").out
    assert len(FAULTS) >= 40
    assert all(name in listing for name in FAULTS)
    assert "did you mean 'no-yacht-bonus'" in rig("selftest", "no-yaht-bonus").err
