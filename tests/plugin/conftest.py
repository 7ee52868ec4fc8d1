import json
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

JOKER = """\
scenarios:
  - name: a second yacht is a joker
    marks: [smoke]
    steps:
      - turn: {dice: [4, 4, 4, 4, 4], box: yacht}
      - roll: [4, 4, 4, 4, 4]
      - score: fours
      - expect: {total: 170}
  - name: chance is the sum
    steps:
      - turn: {dice: [1, 2, 3, 4, 6], box: chance}
      - expect: {total: 16}
"""
SAVING = "scenarios: [{name: it saves, steps: [roll, save, {reboot: soft}, continue]}]"
QUICK_START = "-p no:hypothesispytest"


class Project:
    """A user's project, in which pytest is run as a user would run it."""

    def __init__(self, pytester):
        self.pytester = pytester
        self.path = pytester.path

    def write(self, name, text):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text(text, encoding="utf-8")

    def write_many(self, count):
        cases = [{"n": number} for number in range(count)]
        scenario = {"name": "roll $n", "cases": cases, "steps": ["roll"]}
        self.write("scenarios/many.yaml", json.dumps({"scenarios": [scenario]}))

    def write_saving(self):
        self.write("scenarios/saving.yaml", SAVING)

    def write_shelf(self, folder=".", **boards):
        """Virtual boards by name, each with its settings."""
        listed = [{"name": name, "virtual": it or True} for name, it in boards.items()]
        self.write(f"{folder}/shelf.yaml", json.dumps({"boot_seconds": 5, "boards": listed}))

    def run(self, *args):
        return self.pytester.run(sys.executable, "-m", "pytest", *args, timeout=240)

    def start(self, *args):
        return subprocess.Popen(
            [sys.executable, "-m", "pytest", *args],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def wait_for(self, name):
        deadline = time.monotonic() + 120
        while not (self.path / name).exists():
            assert time.monotonic() < deadline, f"{name} never appeared"
            time.sleep(0.05)

    @property
    def report_folder(self):
        return max((self.path / "reports").glob("*/.rig-run")).parent

    @property
    def report(self):
        return json.loads((self.report_folder / "results.json").read_text(encoding="utf-8"))

    @property
    def results(self):
        return {result["name"]: result for result in self.report["results"]}

    @property
    def verdicts(self):
        return {name: result["verdict"] for name, result in self.results.items()}

    def junit_tags(self):
        cases = ElementTree.parse(self.path / "junit.xml").iter("testcase")
        return {it.get("name"): [child.tag for child in it] for it in cases}


@pytest.fixture
def unrelated_project(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", QUICK_START)
    monkeypatch.delenv("PYTEST_XDIST_AUTO_NUM_WORKERS", raising=False)
    return Project(pytester)


@pytest.fixture
def project(unrelated_project):
    unrelated_project.write("pytest.ini", "[pytest]\nrig_scenarios = scenarios\n")
    unrelated_project.write("scenarios/joker.yaml", JOKER)
    return unrelated_project
