import pytest

from rig.games.chyacht.soak.nightly import soak_tonight
from rig.verdict import Verdict
from tests.shelf.shelves import bus, shelves, virtual

__all__ = ["bus", "shelves"]


@pytest.fixture
def night(shelves, tmp_path):
    def run(cycles, saves, **settings):
        shelves.write(virtual("one", **settings), wear={"lifetime": 1000})
        with shelves.open() as shelf:
            shelf.limit_saves("one", saves)
            return soak_tonight(shelf, shelf.entries[0], cycles, tmp_path / "soak", lambda: False)

    return run


def test_it_ends_well_when_the_nights_saves_are_spent_and_carries_on_from_there(night):
    first, second = night(5, saves=2), night(1, saves=9)
    assert (first.verdict, first.soak.cycles) == (Verdict.PASSED, 2)
    assert (second.verdict, second.soak.cycles, second.findings.saves) == (Verdict.PASSED, 3, 1)


def test_a_cycle_that_failed_is_played_again_on_the_next_nights_build(night):
    failed = night(2, saves=9, worn=True)
    assert (failed.verdict, failed.soak.cycles) == (Verdict.FAILED, 0)
    assert night(2, saves=9, worn=True).verdict is Verdict.FAILED
    fixed = night(2, saves=9)
    assert (fixed.verdict, fixed.soak.cycles) == (Verdict.PASSED, 2)
    assert night(1, saves=9).soak.cycles == 3
