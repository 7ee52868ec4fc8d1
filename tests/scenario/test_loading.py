from dataclasses import replace

import pytest

from rig.scenario.loading import load_scenarios
from rig.verdict import BadInput, Needs
from tests.command import PROJECT

CLEAN = """\
scenarios:
  - name: a joker
    game: {mode: solo, seed: 10}
    steps:
      - roll: [4, 4, 4, 4, 4]
      - score: yacht
      - expect: {total: 50}
"""


def with_steps(*steps):
    """The first step is on line 4."""
    return "scenarios:\n  - name: n\n    steps:\n" + "".join(f"      - {it}\n" for it in steps)


def meaning(scenarios):
    return [(it.name, [placed.step for placed in it.steps]) for it in scenarios]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_any_encoding_and_line_end_reads_as_the_clean_file(load, encoding):
    assert meaning(load(CLEAN.replace("\n", "\r\n"), encoding)) == meaning(load(CLEAN))


@pytest.mark.parametrize(
    ("clean", "written"),
    [
        ("[4, 4, 4, 4, 4]", "4 4 4 4 4"),
        ("[4, 4, 4, 4, 4]", "44444"),
        ("[4, 4, 4, 4, 4]", "[4 4 4 4 4]"),
        ("[4, 4, 4, 4, 4]", "{dice: '4,4,4,4,4'}"),
        ("score: yacht", "SCORE: Yahtzee"),
        ("score: yacht", "score:yacht"),
        ("mode: solo", "Mode: SOLO"),
        ("seed: 10", "seed: 010"),
        ("seed: 10", "seed: 0xA"),
        ("{total: 50}", "{total:50}"),
        ("scenarios:", "---\nversion: 1\nscenarios:"),
    ],
)
def test_another_spelling_reads_as_the_clean_file(load, clean, written):
    assert meaning(load(CLEAN.replace(clean, written))) == meaning(load(CLEAN))


@pytest.mark.parametrize("name", ["no", "1.10", "1:30", "../../x", "<b>$HOME</b>", "Größe 🎲"])
def test_a_name_stays_the_text_that_it_was(load, name):
    assert load(CLEAN.replace("a joker", name))[0].name == name


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "the file is empty"),
        ("scenarios:\n  - name: n\n    steps: [snapshot: {name: a, hold: A}]", 3, "needs a film"),
        ("scenarios:\n  - name: n\n    steps: []\n", 3, "there are no steps"),
        ("scenarios:\n  - name: n\n", 2, "'steps' is missing"),
        (CLEAN.replace("game:", "gaem:"), 3, "unknown key 'gaem'; did you mean 'game'?"),
        (CLEAN + "    steps: [roll]\n", 8, "duplicate key 'steps': it is on line 4 and line 8"),
        (CLEAN + CLEAN.removeprefix("scenarios:\n"), 8, "'a joker' is on line 2 and line 8"),
        (CLEAN + "---\n" + CLEAN, 9, "a second YAML document"),
        (CLEAN.replace("    game", "\tgame"), 3, "a tab is used to indent"),
        (CLEAN.replace("seed: 10", "seed: 1:30"), 3, "expected a whole number"),
        ("version: 2\n" + CLEAN, 1, "newer than this rig reads"),
        (with_steps("roll: [1, 2, 3, 4, 7]"), 4, "a die shows 1 to 6, not 7"),
        (with_steps("roll: [1, 2, 3, 4]"), 4, "this roll needs all 5"),
        (with_steps("rol"), 4, "did you mean 'roll'?"),
        (with_steps("roll", "score: yaht"), 5, "did you mean"),
        (with_steps("roll", "score yacht"), 5, "a colon is missing"),
        (with_steps("roll", "expect:"), 5, "it checks nothing"),
        (with_steps("roll", "expect:\n          total: >5"), 6, "write an exact value"),
        (with_steps("roll", "expect: {total: 1, TOTAL: 2}"), 5, "duplicate key"),
        (with_steps("score: ones"), 4, "nothing has been rolled"),
        (with_steps("roll", "roll", "roll", "roll"), 7, "no rolls are left"),
        (with_steps("roll", "refuse: chance"), 5, "the rules allow chance"),
        (with_steps("roll", "reboot: soft"), 5, "would load what another test left"),
        (with_steps("continue"), 4, "would load what another test left"),
        (with_steps("press: {buttons: START, ticks: 180}"), 4, "leaves the game"),
        (with_steps("roll: !!python/object/apply:os.getcwd []"), 4, "tag"),
        (with_steps("repeat: {times: 10001, steps: [settle]}"), 4, "10000"),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_cause(load, text, line, cause):
    with pytest.raises(BadInput) as refusal:
        load(text)
    assert (refusal.value.file.name, refusal.value.line) == ("s.yaml", line)
    assert cause in refusal.value.cause


def test_what_would_never_end_is_refused(load):
    aliases = "a0: &a0 [x, x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)
    )
    repeats = "repeat: {times: 10000, steps: [" * 3 + "settle" + "]}" * 3
    for text, cause in [
        (aliases, "aliases expand past the limit"),
        ("scenarios: " + "[" * 100_000, "nested past the limit of 64"),
        (with_steps(repeats), "past the limit of 1,000,000"),
        (CLEAN + "#" * 17 * 2**20, "over the limit of 16 MB"),
    ]:
        with pytest.raises(BadInput, match=cause):
            load(text)


@pytest.mark.parametrize(
    ("steps", "needs"),
    [
        (["roll", "score: chance"], Needs()),
        (["roll: {see: true}"], Needs(camera=True)),
        (["save", "reboot: hard", "continue", "save"], Needs(saves=2, hard_reset=True)),
        (["autoplay: game"], Needs(saves=1)),
        (["options: {felt: red}"], Needs(saves=1)),
        (["expect: {stats: {games: 0}}"], Needs(full_build=True)),
        (["repeat: {times: 900, steps: [save, continue]}"], Needs(saves=900)),
    ],
)
def test_needs_follow_from_the_steps(load, steps, needs):
    assert load(with_steps(*steps))[0].needs == replace(needs, game_ids={"CHYD"})


def test_cases_make_one_scenario_each(load):
    cases = "    cases: [{dice: 11111, box: ones}, {dice: [2, 2, 2, 2, 2], box: twos}]\n"
    first, second = load(with_steps("roll: $dice", "score: $box") + cases)
    assert (first.name, second.name) == ("n[11111-ones]", "n[22222-twos]")
    assert second.steps[1].step.dice == (2, 2, 2, 2, 2)
    with pytest.raises(BadInput, match=r"s.yaml:5: .*did you mean '\$box'.*case on line 6"):
        load(with_steps("roll: $dice", "score: $bx") + cases)


def test_the_joker_and_dice_scenarios_never_write_flash():
    for name in ("joker", "dice_cam", "performance"):
        scenarios = load_scenarios(PROJECT / "scenarios" / f"{name}.yaml")
        assert {scenario.needs.saves for scenario in scenarios} == {0}
