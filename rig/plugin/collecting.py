"""Scenario files and upstream's scripts as pytest items."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import rig.scenario
from rig.plugin.bench import RigSession
from rig.plugin.detection import SCENARIO_SUFFIXES
from rig.report.text import printable
from rig.scenario.scenario import Scenario
from rig.verdict import BadInput

if TYPE_CHECKING:
    from rig.plugin.attempt import Attempt


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        rig_session = RigSession.of(self.config)
        scenarios = self._load(rig_session)
        marks = self._marks(scenarios)
        boards = rig_session.each_board() if self.config.option.rig_each else [""]
        for scenario in scenarios:
            # pytest would take "::" for the end of the name, and could not select it.
            name = printable(" ".join(scenario.name.split())).replace("::", ": :")
            for board in boards:
                item = ScenarioItem.from_parent(
                    self, name=f"{name}[{board}]" if board else name, scenario=scenario, only=board
                )
                for word in scenario.marks:
                    item.add_marker(marks[word])
                yield item

    def _load(self, rig_session: RigSession) -> list[Scenario]:
        try:
            if self.path.suffix.lower() in SCENARIO_SUFFIXES:
                return rig.scenario.load_scenarios(self.path, rig_session.firmware_config)
            return [rig.scenario.load_script(self.path, rig_session.firmware_config)]
        except (BadInput, pytest.UsageError) as problem:
            if isinstance(problem, BadInput) and problem.file:
                problem.file = rig_session.shown(Path(problem.file))
            rig_session.send("bad file", self.nodeid)
            raise self.CollectError(printable(str(problem))) from None

    def _marks(self, scenarios: list[Scenario]) -> dict[str, pytest.MarkDecorator]:
        words = {word for scenario in scenarios for word in scenario.marks}
        known = {line.partition(":")[0] for line in self.config.getini("markers")}
        for word in sorted(words - known):
            self.config.addinivalue_line("markers", f"{word}: named by a scenario.")
        return {word: getattr(pytest.mark, word) for word in words}


def _play(rig_attempt: "Attempt") -> None:
    assert isinstance(rig_attempt.item, ScenarioItem)
    rig.scenario.run_scenario(rig_attempt.item.scenario, rig_attempt.player())


class ScenarioItem(pytest.Function):
    """A function rather than a plain item, so that the project's autouse fixtures apply to it."""

    def __init__(self, *, scenario: Scenario, only: str, **kwargs: Any) -> None:
        super().__init__(callobj=_play, **kwargs)
        self.scenario = scenario
        self.only = only

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.scenario.line - 1, self.name
