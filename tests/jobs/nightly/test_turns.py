from datetime import UTC, datetime, timedelta

import pytest

from rig.game import Games
from rig.jobs.nightly.turns import NIGHTS_IN_THREE_YEARS, Turns, load_turns, nightly_saves
from rig.scenario.loading import load_scenarios
from rig.shelf.config import Budget
from rig.verdict import BadInput
from tests.command import PROJECT

FIRST_NIGHT = datetime(2027, 1, 1, 2, tzinfo=UTC)


@pytest.fixture(scope="module")
def costs():
    files = [path for path in sorted(PROJECT.glob("scenarios/*.yaml")) if path.stem != "soak"]
    scenarios = [scenario for path in files for scenario in load_scenarios(path, Games())]
    return {it.name: it.needs.saves for it in scenarios if it.needs.saves}


@pytest.mark.parametrize("failing", [0, 1, 1000])
def test_three_years_stay_in_budget_and_each_test_comes_round_in_a_fortnight(costs, failing):
    failures = sorted(costs, key=costs.get, reverse=True)[:failing]
    turns, spent, met = Turns(), 0, dict.fromkeys(costs, -1)
    for night in range(NIGHTS_IN_THREE_YEARS):
        saves = nightly_saves(Budget(), spent)
        chosen = turns.choose(costs, saves)
        assert 0 < sum(costs[test] for test in chosen) <= saves
        spent += saves  # The soak takes the rest.
        for test in chosen:
            when = FIRST_NIGHT + timedelta(night)
            turns.note(test, when, failed=test in failures, saves=costs[test])
            met[test] = night
        assert night - min(met.values()) < 14
    assert spent <= Budget().lifetime


def test_a_failure_is_tried_again_the_next_night():
    turns, costs = Turns(), dict.fromkeys("abcdefgh", 1)
    turns.note("a", FIRST_NIGHT, failed=False, saves=1)
    turns.note("b", FIRST_NIGHT, failed=True, saves=1)
    assert turns.choose(costs, 3) == ["b", "c", "d"]


def test_a_dear_test_has_a_night_to_itself_and_one_too_dear_blocks_no_other():
    assert Turns().choose({"too dear": 10, "dear": 9, "cheap": 1}, 9) == ["dear"]


@pytest.mark.parametrize(
    ("spent", "asked_for", "saves"), [(0, None, 9), (9996, None, 4), (10_001, 5, 0), (0, 900, 500)]
)
def test_no_night_passes_the_budget(spent, asked_for, saves):
    assert nightly_saves(Budget(), spent, asked_for) == saves


def test_the_record_is_read_back_and_a_damaged_or_newer_one_refused(tmp_path):
    turns, path = Turns(), tmp_path / "turns.json"
    turns.note("a", FIRST_NIGHT, failed=True, saves=2)
    turns.store(path)
    assert load_turns(path) == turns
    for text, cause in (('{"last": 3}', "damaged"), ('{"version": 2}', "upgrade")):
        path.write_text(text)
        with pytest.raises(BadInput, match=cause):
            load_turns(path)
