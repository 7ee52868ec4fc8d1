import codecs
from functools import partial

import pytest

from rig.game import Games
from rig.player import PlayerSettings
from rig.runner.runner import Case, run_test
from rig.scenario.loading import load_scenarios
from rig.scenario.scenario import run_scenario
from rig.scenario.updating import update_expects
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import open_shelf
from rig.verdict import Verdict

YACHT = "turn: {dice: 44444, box: yacht}"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RIG_HOME", str(tmp_path_factory.mktemp("home")))
        with open_shelf(ShelfRequest(boards=("virtual",))) as shelf:
            yield shelf


def play(shelf, path):
    settings = PlayerSettings(update_expects=True)
    return [
        run_test(shelf, partial(run_scenario, it), Case(it.name, it.name, needs=it.needs), settings)
        for it in load_scenarios(path)
    ]


@pytest.fixture
def update(shelf, tmp_path):
    """Gives the file's bytes afterwards, and what was left."""

    def update(data, *, tests=slice(None), shelf=shelf):
        path = tmp_path / "a.yaml"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        done = update_expects(path, "a.yaml", play(shelf, path)[tests], Games())
        return path.read_bytes(), "\n".join(map(str, done.left))

    return update


def scenario(*steps, keys=""):
    return f"scenarios:\n  - name: n\n{keys}    steps:\n" + "".join(f"      - {s}\n" for s in steps)


@pytest.mark.parametrize(
    ("stale", "right"),
    [
        ("{Purse: $7, total:5, totals: [ '1' ]}", "{Purse: $500, total:50, totals: [ '50' ]}"),
        ("{dice: 12345, held: [1], over: yes}", "{dice: 44444, held: [], over: no}"),
        ("{dice: 1 2 3 4 5, held: all, round: &r 9}", "{dice: 4 4 4 4 4, held: none, round: &r 2}"),
        ("{cursor: {die: 3}, seat: 2, rolls_left: 0}", "{cursor: roll, seat: 1, rolls_left: 3}"),
        ("{boxes: {Yacht: open, ONES: 3}}", "{boxes: {Yacht: 50, ONES: open}}"),
        ("{bonus_yachts: 2, stats: {yachts: 4}}", "{bonus_yachts: 0, stats: {yachts: 1}}"),
        (
            "{can_continue: false, options: {ante: 25, sound: off, felt: red}}",
            "{can_continue: true, options: {ante: 5, sound: on, felt: green}}",
        ),
    ],
)
def test_every_kind_of_value_is_rewritten_as_it_was_written(update, stale, right):
    written = update(scenario(YACHT, f"expect: {stale}  # Why."))
    assert written == (scenario(YACHT, f"expect: {right}  # Why.").encode(), "")


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_line_ends_and_encoding_stay(update, mark, encoding):
    def file(total):
        text = "# caf\u00e9 \U0001f3b2\n" + scenario(YACHT, f"expect:\n          total: {total}")
        return mark + text.replace("\n", "\r\n", 4).rstrip().encode(encoding)

    assert update(file(7)) == (file(50), "")


CASES = "    cases: [{box: yacht, total: 1}, {box: fours, total: 2}]\n"
TURN = "turn: {dice: 44444, box: $box}"


def test_each_case_gets_its_own_value_and_a_shared_one_is_rewritten_once(update):
    before = scenario(TURN, "expect: {total: $total, round: 5}", keys=CASES)
    after = before.replace("l: 1", "l: 50").replace("l: 2", "l: 20").replace("d: 5", "d: 2")
    assert update(before) == (after.encode(), "")


@pytest.mark.parametrize(
    ("text", "tests", "told"),
    [
        (scenario(TURN, "expect: {total: 9}", keys=CASES), 2, "6: total: the tests or passes"),
        (scenario(TURN, "expect: {total: 50}", keys=CASES), 2, "another use that holds"),
        (scenario(TURN, "expect: {round: 5}", keys=CASES), 1, "that did not run"),
        (scenario("wait: &n 9", "expect: {total: *n}"), 1, "another use"),
        (scenario("repeat: {times: 2, steps: [roll, expect: {rolls_left: 2}]}"), 1, "disagree"),
        (scenario(YACHT, "expect: {dice: $a 2 3 4 5}", keys="    cases: [{a: 1}]\n"), 1, "by hand"),
    ],
)
def test_a_literal_that_cannot_suit_all_of_its_uses_is_reported(update, text, tests, told):
    data, left = update(text, tests=slice(tests))
    assert data == text.encode()
    assert told in left


@pytest.mark.parametrize(
    ("fault", "steps"),
    [
        ("no-yacht-bonus", ["expect: {purse: 1}", YACHT, "turn: {dice: 44444, box: fours}"]),
        (
            "card-hides-bonus",
            [YACHT, "turn: {dice: 44444, box: fours}", "expect: {bonus_yachts: 1}"],
        ),
    ],
)
def test_a_bug_is_never_written_down(tmp_path, fault, steps):
    path = tmp_path / "a.yaml"
    path.write_text(scenario(*steps))
    with open_shelf(ShelfRequest(boards=(f"virtual:fault={fault}",))) as shelf:
        results = play(shelf, path)
    assert results[0].verdict is Verdict.FAILED
    assert not update_expects(path, "a.yaml", results, Games()).diff


def test_a_file_edited_during_the_run_is_left_alone(shelf, tmp_path):
    path = tmp_path / "a.yaml"
    path.write_text(scenario("expect: {total: 9}"))
    results = play(shelf, path)
    path.write_text(scenario("expect: {total: 8}"))
    (left,) = update_expects(path, "a.yaml", results, Games()).left
    assert "edited during the run" in left.cause
    assert "total: 8" in path.read_text()
