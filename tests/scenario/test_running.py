from dataclasses import asdict
from functools import partial

import pytest
import yaml

from rig.game import Games
from rig.games.chyacht.rules.config import STOCK
from rig.runner.runner import Case, run_test
from rig.scenario.loading import load_scenarios, parse_scenario
from rig.scenario.scenario import run_scenario
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import open_shelf
from rig.verdict import Verdict
from tests.command import PROJECT

FULL_HOUSE = """\
scenarios:
  - name: a full house
    steps:
      - turn: {dice: [2, 2, 3, 3, 3], box: full_house}
      - expect: {total: 25}
"""


def run(scenarios, spec="virtual", **request):
    with open_shelf(ShelfRequest(boards=(spec,), **request)) as shelf:
        return [
            run_test(
                shelf,
                partial(run_scenario, it),
                Case(it.name, it.name, needs=it.needs),
            )
            for it in scenarios
        ]


def shipped(name):
    return load_scenarios(PROJECT / "scenarios" / f"{name}.yaml")


def test_a_wrong_model_is_told_from_a_wrong_board(load, tmp_path):
    (tmp_path / "firmware.yaml").write_text("full_house: 30")
    (tmp_path / "stock.yaml").touch()
    board = f"virtual:tuning={tmp_path / 'stock.yaml'}"
    (result,) = run(load(FULL_HOUSE), board, root=str(tmp_path))
    assert (result.verdict, result.line) == (Verdict.FAILED, 4)
    assert "the scenario's own expect on line 5 holds for total" in result.notes


def test_a_wrong_expect_fails_though_board_and_model_agree(load):
    (result,) = run(load(FULL_HOUSE.replace("25", "26")))
    assert (result.verdict, result.line) == (Verdict.FAILED, 5)
    assert str(result.mismatches[0]) == "total   expected 26, board says 25"


def test_a_missing_bonus_fails_at_the_jokers_score():
    (result,) = run(shipped("joker")[:1], "virtual:fault=no-yacht-bonus")
    assert (result.verdict, result.step) == (Verdict.FAILED, "score: fours")


def test_a_lean_build_skips_what_saves_and_names_the_flag():
    results = run(shipped("save_mid_turn"), "virtual:lean")
    assert {result.verdict for result in results} == {Verdict.SKIPPED}
    assert all("-DCHYD_FULL" in result.summary for result in results)


def test_frame_budgets_hold_on_real_figures_and_are_listed_without_any(load):
    tight = "scenarios: [{name: n, steps: [frame_budget: {worst_ms: 0.5}]}]"
    within, over = run([shipped("performance")[0], *load(tight)], "virtual:perf")
    assert (within.verdict, over.verdict) == (Verdict.PASSED, Verdict.FAILED)
    assert len(within.findings.frame_times) == 1
    (unmeasured,) = run(load(tight))
    assert [each.check for each in unmeasured.findings.not_checked] == ["frame budget"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec", ["virtual:retime=1.33", "virtual:tumble_salt=9,old_firmware,bootloader_version=3"]
)
def test_the_rule_scenarios_do_not_depend_on_timing(spec):
    names = ("joker", "scoring", "dealer", "party", "purse", "save_mid_turn", "reboot_continue")
    results = run([it for name in (*names, "controls") for it in shipped(name)], spec)
    assert [(it.name, it.summary) for it in results if it.verdict is not Verdict.PASSED] == []


@pytest.mark.slow
def test_every_key_of_firmware_yaml_is_followed_by_the_player_and_the_virtual_board(tmp_path):
    timings = asdict(STOCK.retimed(1.5).timings)
    timings |= {"repeat_start": 12, "repeat_every": 3, "clear_stats_hold": 40}
    retuned = {
        "starting_purse": 2000, "antes": [10, 50, 200], "paytable": {20: 2, 900: 7},
        "win_pays": 3, "tie_pays": 2, "yacht_pays": 4, "upper_bonus_ante_divisor": 2,
        "full_house": 27, "small_straight": 33, "large_straight": 44, "yacht": 60,
        "upper_bonus": 45, "upper_bonus_from": 20, "yacht_bonus": 70, "house": "exact",
        "house_par": {"chance": 10}, "house_point_value": 7, "house_upper_value": 40,
        "house_yacht_bonus_value": 5, "timings": timings, "save_hook": True,
        "save_layout": "other",
    }  # fmt: skip
    tested_by_learning = {"dice", "look", "menus", "stated_menus", "not_shown"}
    assert retuned.keys() == asdict(STOCK).keys() - tested_by_learning
    path = tmp_path / "firmware.yaml"
    path.write_text(yaml.safe_dump(retuned))
    steps = [
        {"turn": {"dice": 66666, "box": "yacht", "see": True}},
        {"turn": {"dice": 66666, "box": "sixes"}},
        {"turn": {"dice": 22333, "box": "full_house"}},
        {"turn": {"dice": 12346, "box": "small_straight"}},
        {"turn": {"dice": 12345, "box": "large_straight"}},
        {"expect": {"total": 309, "purse": 2375, "bonus_yachts": 1, "options": {"ante": 50}}},
        "roll",
        {"see": "card"},
        {"press": {"buttons": "RIGHT", "ticks": 15}},
        {"expect": {"cursor": "die 4"}},
        {"autoplay": "game"},
        {"expect": {"purse": 2475}},
        "reboot",
        {"new_game": "dealer"},
        {"autoplay": 3},
    ]
    scenario = parse_scenario({"name": "n", "game": {"ante": 50}, "steps": steps}, Games(tmp_path))
    (result,) = run([scenario], config_file=str(path))
    assert result.verdict is Verdict.PASSED, f"{result.step}: {result.summary} {result.mismatches}"
