import pytest

from rig.games.chyacht.soak.job import SoakOrder
from rig.games.chyacht.soak.journal import CycleRecord, SoakStatistics
from rig.games.chyacht.soak.plan import SoakPlan, parse_duration_s
from rig.shelf.config import ShelfRequest
from rig.verdict import BadInput


def order(**options):
    return SoakOrder(ShelfRequest(), **options)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("10m", 600), ("1.5h", 5400), ("1h30m", 5400), (" 2 Hours 5 min ", 7500)],
)
def test_durations(text, seconds):
    assert parse_duration_s(text) == seconds


@pytest.mark.parametrize(
    "text", ["", "10", "m", "-5m", "10x", "1e9s", "nan", "infs", "10ms", "1h30", "1,5h", "9" * 999]
)
def test_a_nonsensical_duration_is_refused(text):
    with pytest.raises(BadInput, match="such as 90s"):
        parse_duration_s(text)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({}, "say how long to soak"),
        ({"cycles": 0}, "--cycles must be from 1 to 10,000,000, not 0"),
        ({"cycles": -3}, "--cycles must be"),
        ({"cycles": 10**30}, "--cycles must be"),
        ({"duration": "0s"}, "--duration must be from 1s to 30d"),
        ({"duration": "31d"}, "--duration must be from 1s to 30d"),
        ({"cycles": 5, "hard_every": -1}, "--hard-every must be"),
        ({"cycles": 5, "seed": -1}, "--seed must be"),
        ({"cycles": 5, "first_cycle": 0}, "--first-cycle must be"),
    ],
)
def test_a_nonsensical_plan_is_refused(options, complaint):
    with pytest.raises(BadInput, match=complaint):
        order(**options).new_plan()


@pytest.mark.parametrize(
    ("options", "hard"),
    [
        ({"cycles": 60}, [25, 50]),
        ({"cycles": 7}, [7]),
        ({"cycles": 9, "hard_every": 4}, [4, 8]),
        ({"cycles": 60, "hard_every": 0}, []),
    ],
)
def test_which_reboots_are_real(options, hard):
    plan = order(**options).new_plan()
    assert [cycle for cycle in range(1, plan.cycles + 1) if plan.is_hard(cycle)] == hard


def test_the_nearer_limit_decides():
    plan = order(cycles=100, duration="10s").new_plan()
    assert [plan.fraction_done(*each) for each in ((50, 1), (10, 8), (10, 12))] == [0.5, 0.8, 1]


def test_resuming_may_change_the_length_but_not_the_play():
    began = SoakPlan(100, None, 25, 7, 1)
    assert order(seed=7).resumed_plan(began) == began
    assert order(duration="1h").resumed_plan(began) == SoakPlan(None, 3600, 25, 7, 1)
    with pytest.raises(BadInput, match="began with --seed 7"):
        order(seed=8).resumed_plan(began)


def test_a_long_tally_keeps_few_points_and_true_means():
    statistics = SoakStatistics()
    for cycle in range(1, 10_001):
        ms = 10 if cycle <= 6400 else 30
        statistics.add(CycleRecord("a", cycle, ms, 90, cycle % 25 == 0, cycle % 50 == 0, cycle))
    assert (statistics.cycles, statistics.hard_resets, statistics.page_checks) == (10_000, 400, 200)
    means = statistics.means()
    assert len(means) == 156
    assert means[99:101] == [(6400, 10, 90), (6464, 30, 90)]
