"""A folder of scenarios, and running them on virtual boards."""

import os
from functools import cache, partial
from pathlib import Path

from rig.camera.goldens import Goldens
from rig.files.project import find_project
from rig.jobs.judge import Case, judge
from rig.player.settings import PlayerSettings
from rig.scenario import Scenario, load_scenarios, run_scenario
from rig.shelf.request import ShelfRequest
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import BadInput, Result


class Suite:
    """The goldens and firmware.yaml are those of the folder's project, else of its parent."""

    def __init__(self, folder: Path) -> None:
        project = find_project(folder)
        self.root = project.root if project.settings_file else folder.resolve().parent
        with self.open_board() as shelf:
            config = shelf.config
        files = sorted(path for pattern in ("*.yaml", "*.yml") for path in folder.glob(pattern))
        self.scenarios = [each for path in files for each in load_scenarios(path, config)]
        if not self.scenarios:
            raise BadInput(
                "there are no scenarios here; `rig init` lays down the shipped ones", folder
            )
        goldens = Goldens(self.root / "fixtures" / "goldens", "virtual")
        self._settings = PlayerSettings(config, goldens)

    def open_board(self, *faults: str) -> Shelf:
        """One virtual board, whatever else is on the project's shelf."""
        return open_shelf(ShelfRequest(("virtual",), root=str(self.root), faults=faults))

    def likeliest_first(self, stems: tuple[str, ...]) -> list[Scenario]:
        def rank(scenario: Scenario) -> int:
            stem = scenario.file.stem if scenario.file else ""
            return stems.index(stem) if stem in stems else len(stems)

        return sorted(self.scenarios, key=rank)

    def run(self, scenario: Scenario, shelf: Shelf) -> Result:
        case = Case(
            scenario_id(scenario),
            scenario.name,
            _shown(scenario),
            scenario.line,
            scenario.needs,
            seed=scenario.seed,
        )
        result = judge(shelf, partial(run_scenario, scenario), case, self._settings)
        result.attachments = []  # pytest gives them; here they would only fill the memory.
        return result


@cache
def load_suite(folder: Path) -> Suite:
    """Each worker reads the files once."""
    return Suite(folder)


def scenario_id(scenario: Scenario) -> str:
    return f"{_shown(scenario)}::{scenario.name}"


def _shown(scenario: Scenario) -> str:
    return os.fspath(scenario.file or "").replace(os.sep, "/")
