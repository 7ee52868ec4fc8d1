import pytest

from rig.games.chyacht.config_file import load_config
from rig.games.chyacht.rules import Box
from rig.games.chyacht.rules.config import STOCK
from rig.verdict import BadInput
from tests.command import PROJECT


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "firmware.yaml").write_text(text)
        return load_config(tmp_path / "firmware.yaml")

    return load


def test_an_empty_file_changes_nothing(load):
    assert load("# Nothing yet.\n") == STOCK


def test_the_example_changes_what_it_names():
    config = load_config(PROJECT / "fixtures" / "firmware.yaml")
    assert config.antes == (10, 50, 200)
    assert config.paytable == ((250, 1), (300, 2), (400, 6))
    assert (config.house, config.timings.show, config.timings.fade) == ("legal", 30, 8)


def test_one_par_leaves_the_others(load):
    par = load("house_par: {Yahtzee: 200}").house_par
    assert (par[Box.YACHT], par[Box.CHANCE]) == (200, 220)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("yacht: 50\nuper_bonus: 40", ":2: unknown key 'uper_bonus'; did you mean 'upper_bonus'"),
        ("antes: [25, 5, 100]", ":1: antes: each must be larger"),
        ("yacht: 256", ":1: yacht: must be less than or equal to 255"),
        ("paytable:\n  300: 1\n  0300: 2", ":1: paytable: two rows"),
        ("timings:\n  fade: 0", ":2: fade: must be greater"),
        ("house: sloppy", ":1: unknown house"),
    ],
)
def test_a_mistake_names_its_line(load, text, message):
    with pytest.raises(BadInput, match=f"firmware.yaml{message}"):
        load(text)
