"""The plugin's fixtures, marks, options and exit statuses."""

import json

import pytest

SHELF = "boards: [{name: bare, virtual: true, camera: none, labels: [rev0]}]"
ROLL = "scenarios: [{name: a roll, steps: [roll]}]"
OPTIONS = """--rig-board=virtual --rig-fault=wrong-face --rig-shelf=s --rig-reports=r
    --rig-goldens=g --rig-firmware=f --rig-tuning=t --rig-seed=1 --rig-revision=0 --rig-each
    --rig-strict --rig-allow-flash --rig-over-budget --rig-overwrite-saves --rig-update-goldens"""


def results(project, reports="reports"):
    (file,) = project.path.glob(f"{reports}/*/results.json")
    return json.loads(file.read_bytes())["results"]


def test_the_fifteen_options_are_taken(pytester):
    config = pytester.parseconfig(*OPTIONS.split())
    flags = [option.partition("=")[0] for option in OPTIONS.split()]
    assert len(flags) == 15
    assert [flag for flag in flags if config.getoption(flag) is None] == []


def test_a_users_python_tests_pass(project):
    project.copy("python_tests.py", "test_mine.py")
    project.write("shelf.yaml", SHELF)
    project.pytest("--strict-markers", "-k", "not test_camera")
    assert [result["verdict"] for result in results(project)] == ["passed"] * 2


@pytest.mark.slow
def test_a_users_camera_test_passes(project):
    project.copy("python_tests.py", "test_mine.py")
    project.pytest("-k", "test_camera")
    assert [result["verdict"] for result in results(project)] == ["passed"]


def test_the_ini_keys_choose_the_scenarios_and_the_reports_to_keep(project):
    project.write("pytest.ini", "[pytest]\nrig_scenarios = games\nrig_keep_reports = 1\n")
    project.write("shelf.yaml", SHELF)
    soak = "{name: a soak, marks: [soak], steps: [roll]}"
    project.write("games/a.yaml", f"scenarios: [{{name: a roll, steps: [roll]}}, {soak}]")
    project.copy("runs/finished", "kept/2020-01-01T000000Z")
    project.pytest("--rig-reports", "kept")
    assert [it["name"] for it in results(project, "kept")] == ["a roll"]  # No soak, unasked.
    assert (project.path / "kept" / "latest.html").is_file()


@pytest.mark.slow
def test_each_kind_of_board_runs_each_test(project):
    project.write("a.yaml", ROLL)
    project.write("shelf.yaml", SHELF)
    specs = ["bare", "virtual:lean,retime=1.33", "sim:rig virtual --stdio"]
    project.pytest("a.yaml", "--rig-each", *(f"--rig-board={spec}" for spec in specs))
    assert len({it["board"] for it in results(project) if it["verdict"] == "passed"}) == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("test", "options", "status"),
    [
        ("assert board.state().purse < 0", [], 1),
        ("raise KeyError", [], 10),
        ("pass", ["--rig-strict"], 10),
        ("pass", ["--rig-fault", "no-such-fault"], 4),
    ],
)
def test_exit_statuses(project, test, options, status):
    project.write("test_it.py", f"def test_it(board):\n    {test}\n")
    project.pytest(*options, status=status)


def test_a_mistake_in_a_scenario_is_bad_input(project):
    project.write("a.yaml", "scenarios:\n  - name: a\n    steps: [rol]\n")
    assert "a.yaml:3" in project.pytest("a.yaml", status=2)


@pytest.mark.slow
def test_calibrate_takes_photos_with_their_screenshots(project):
    project.write(
        "test_it.py",
        """
from rig.camera import Calibration, calibrate
from rig.protocol import commands

def test_it(board, camera):
    pairs = []
    for screen in "TOSPC":
        board.send(commands.jump(screen), commands.ticks(40))
        picture = board.screenshot().picture
        pairs.append((camera.look(picture).photo, picture))
    calibration = calibrate(pairs)
    assert isinstance(calibration, Calibration)
    assert abs(calibration.rectify(pairs[0][0]).astype(int) - pairs[0][1]).mean() < 15
""",
    )
    project.pytest()
