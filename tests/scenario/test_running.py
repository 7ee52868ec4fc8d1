from dataclasses import replace
from functools import partial

import pytest

from rig.jobs.judge import Case, judge
from rig.player.settings import PlayerSettings
from rig.rules.tuning import STOCK
from rig.scenario import load_scenarios, run_scenario
from rig.shelf.request import ShelfRequest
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


def run(scenarios, spec="virtual", tuning=STOCK):
    with open_shelf(ShelfRequest(boards=(spec,))) as shelf:
        return [
            judge(
                shelf,
                partial(run_scenario, it),
                Case(it.name, it.name, needs=it.needs),
                PlayerSettings(tuning),
            )
            for it in scenarios
        ]


def shipped(name):
    return load_scenarios(PROJECT / "scenarios" / f"{name}.yaml")


def test_a_wrong_model_is_told_from_a_wrong_board(load):
    (result,) = run(load(FULL_HOUSE), tuning=replace(STOCK, full_house=30))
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
    assert [each.check for each in unmeasured.findings.unmade] == ["frame budget"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec", ["virtual:retime=1.33", "virtual:tumble_salt=9,old_firmware,bootloader_version=3"]
)
def test_the_rule_scenarios_do_not_depend_on_timing(spec):
    names = ("joker", "scoring", "dealer", "party", "purse", "save_mid_turn", "reboot_continue")
    results = run([it for name in (*names, "controls") for it in shipped(name)], spec)
    assert [(it.name, it.summary) for it in results if it.verdict is not Verdict.PASSED] == []
