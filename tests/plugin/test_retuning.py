import pytest

from tests.plugin.conftest import JOKER, SAVING

RETUNED = """\
scenarios:
  - name: the bonus is now 50
    game: {mode: dealer}
    steps:
      - turn: {dice: [4, 4, 4, 4, 4], box: yacht}
      - turn: {dice: [4, 4, 4, 4, 4], box: fours}
      - expect: {total: 120, purse: 510}
"""


def test_the_rig_follows_firmware_yaml_and_fails_a_stock_board_by_it(project):
    project.write("scenarios/joker.yaml", RETUNED)
    project.write("firmware.yaml", "yacht_bonus: 50\nantes: [10, 50, 200]\n")
    assert project.run().ret == 0
    project.write("stock.yaml", "")
    assert project.run("--rig-board", "virtual:tuning=stock.yaml").ret == 1


@pytest.mark.slow
def test_house_legal_lets_another_dealer_pass(project):
    project.write(
        "scenarios/joker.yaml",
        "scenarios: [{name: n, game: dealer, steps: [autoplay: 4]}]",
    )
    project.write("greedy.yaml", "house_par: {chance: -900, ones: -900}")
    assert project.run("--rig-board", "virtual:tuning=greedy.yaml").ret == 1
    project.write("firmware.yaml", "house: legal")
    assert project.run("--rig-board", "virtual:tuning=greedy.yaml").ret == 0


def test_prints_added_fields_and_another_version_fail_nothing(project):
    project.write_shelf(
        chatty={
            "prints": "boot tick frame command inside unended",
            "state_fields": "first second last group named",
            "greeting": "CHYD 2.0-rc1 (nightly)",
        }
    )
    project.write("scenarios/saving.yaml", SAVING.replace("soft", "hard"))
    outcome = project.run()
    assert outcome.ret == 0
    outcome.stdout.fnmatch_lines(["debug prints, which are in the report: * lines in 3 tests"])
    assert not any("retries" in it["findings"] for it in project.results.values())
    assert "dbg command" in (project.report_folder / "index.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_workers_update_stale_expects_and_a_literal_that_is_left_is_an_error(project):
    project.write("firmware.yaml", "yacht_bonus: 50")
    project.write(
        "scenarios/shared.yaml",
        "scenarios: [{name: n, cases: [{ante: 5}, {ante: 25}], game: {ante: $ante}, "
        "steps: [expect: {purse: 1}]}]",
    )
    outcome = project.run("--rig-update-expects", "-n2")
    assert outcome.ret == 10
    outcome.stdout.fnmatch_lines(
        [
            "*a stale expect was left: purse: *share 1 disagree, and want 475 or 495*",
            "--- scenarios/joker.yaml",
            "-      - expect: {total: 170}",
            "+      - expect: {total: 120}",
        ]
    )
    assert (project.path / "scenarios/joker.yaml").read_text() == JOKER.replace("170", "120")


CHANGED = """\
import pytest
from rig.verdict import Attachment, ChangedBuild

@pytest.mark.parametrize("n", range(4))
def test_it(player, n):
    pictures = [Attachment("card.png", "The card", b"")]
    player.findings.defer(ChangedBuild("the card has moved", "learn it", attachments=pictures))
    assert n < 3
"""


@pytest.mark.parametrize("ci", ["", "true"])
def test_a_changed_build_is_told_once_and_first_and_hides_no_failure(project, monkeypatch, ci):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("COLUMNS", "120")
    project.write("test_changed.py", CHANGED)
    outcome = project.run("test_changed.py")
    assert outcome.ret == 1
    outcome.assert_outcomes(failed=1, errors=3)
    assert outcome.stdout.str().count("rig error: the card has moved") == 1
    outcome.stdout.fnmatch_lines(["ERROR test_changed.py::test_it?0? - the card has moved"])
    told = ["3 tests not judged in full: the card has moved", "    remedy: learn it"]
    outcome.stdout.fnmatch_lines(["*= rig =*", *told, "    picture: *card.png"], consecutive=True)
    page = (project.report_folder / "index.html").read_text(encoding="utf-8")
    assert page.count("remedy: learn it") == page.count("<figcaption>The card") == 1
    assert page.index("remedy: learn it") < page.index('id="cause2"')
    assert (project.report_folder / "summary.md").read_text("utf-8").count("learn it") == 1
