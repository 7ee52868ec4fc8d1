import pytest

from rig.camera.goldens import Goldens
from rig.player import PlayerSettings
from rig.runner.runner import Case, run_test
from rig.scenario import script_test
from rig.scenario.scenario import run_scenario
from rig.scenario.script_test import load_script
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import open_shelf
from rig.verdict import Verdict

FILMS = ["rec start\nwait 30\nrec stop table\n", "wait 10\ngif table 5 2\n"]


@pytest.fixture(scope="module")
def shelf():
    with open_shelf(ShelfRequest(boards=("virtual",))) as shelf:
        yield shelf


@pytest.fixture
def run(shelf, tmp_path):
    def run(text, *, update=False):
        (tmp_path / "s.txt").write_text(text)
        script = load_script(tmp_path / "s.txt")
        settings = PlayerSettings(goldens=Goldens(tmp_path, "mine", update))
        return run_test(
            shelf, lambda player: run_scenario(script, player), Case("s", "s"), settings
        )

    return run


def outcome(result):
    return result.verdict, [each.check for each in result.findings.not_checked]


@pytest.mark.parametrize("film", FILMS)
def test_a_film_is_held_to_a_golden_that_must_first_be_written(run, film):
    assert run("say J P\n" + film).verdict is Verdict.SKIPPED
    written = run("say J P\n" + film, update=True).findings.goldens_written
    assert written == ["mine/s-table-film.png (new)"]
    assert outcome(run("say J P\n" + film)) == (Verdict.PASSED, [])
    assert run("say J C\n" + film).summary == 'the picture differs from the golden "s table film"'


def test_a_film_too_long_for_one_golden_is_kept_in_parts(run, monkeypatch):
    monkeypatch.setattr(script_test, "MAX_FRAMES", 4)
    assert len(run("say J P\ngif long 6", update=True).findings.goldens_written) == 2
    assert run("say J P\ngif long 6").verdict is Verdict.PASSED
    assert run("say J P\ngif long 7").verdict is Verdict.FAILED


def test_goldens_of_snaps_alone_still_pass_and_the_film_is_listed(run):
    run("say J P\nwait 30\nsnap table\n", update=True)
    result = run(f"say J P\n{FILMS[0]}snap table\n")
    assert outcome(result) == (Verdict.PASSED, ['the film "table"'])


@pytest.mark.parametrize(
    ("lines", "listed"),
    [
        ("tap A", []),
        ("rec start\nwait 9", ["a film"]),
        ("freegif live 0.05 0.02", ['the film "live"']),
        ("say L0\ngif later 2", ['the film "later"']),
    ],
)
def test_a_script_that_compares_nothing_says_so(run, lines, listed):
    result = run(f"say J P\n{lines}\n", update=True)
    assert outcome(result) == (Verdict.PASSED, [*listed, "the pictures"])
