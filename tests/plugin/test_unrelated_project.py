import pytest

OWN_FIXTURES = """
import sys, pytest

@pytest.fixture
def player():
    return "the project's own"

@pytest.mark.soak
def test_it(player):
    assert player == "the project's own"
    loaded = {name for name in sys.modules if name.startswith(("rig.", "numpy", "pydantic"))}
    assert {name for name in loaded if not name.startswith("rig.plugin")} == set()
"""
OTHER_PLUGIN = """
import pytest

class Spec(pytest.File):
    def collect(self):
        yield pytest.Function.from_parent(self, name="theirs", callobj=lambda: None)

def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".yaml":
        return Spec.from_parent(parent, path=file_path)
"""


def test_nothing_changes_and_nothing_heavy_is_imported(unrelated_project):
    unrelated_project.write("test_it.py", OWN_FIXTURES)
    unrelated_project.write("scenarios/compose.yaml", "scenarios: {steps: 1}")
    unrelated_project.write("shelf.yaml", "boards: [{wood: oak, port: Oslo}]")
    outcome = unrelated_project.run()
    outcome.assert_outcomes(passed=1)
    outcome.stdout.no_re_match_line(r"rig:|=+ rig")
    assert not (unrelated_project.path / "reports").exists()


@pytest.mark.slow
def test_n_auto_counts_processors_as_usual(unrelated_project, monkeypatch):
    monkeypatch.setenv("PYTEST_XDIST_AUTO_NUM_WORKERS", "2")
    unrelated_project.write("test_it.py", OWN_FIXTURES + "\ndef test_fails(): assert 0")
    outcome = unrelated_project.run("-n", "auto")
    assert outcome.ret == 1
    outcome.stdout.fnmatch_lines(["2 workers *", "*1 failed, 1 passed*"])
    assert not (unrelated_project.path / "reports").exists()


@pytest.mark.slow
def test_named_files_that_others_collect_stay_theirs(unrelated_project):
    unrelated_project.write("conftest.py", OTHER_PLUGIN)
    unrelated_project.write("api.yaml", "stages: [login]")
    unrelated_project.write("manual.txt", "wait 5\n>>> 1 + 1\n2\n")
    outcome = unrelated_project.run("api.yaml", "manual.txt")
    outcome.assert_outcomes(passed=2)
    outcome.stdout.no_re_match_line("rig:")
