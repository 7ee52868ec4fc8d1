"""Scenario files and scripts as pytest items, and what the runner is told of any item."""

import inspect
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from rig.files.words import unknown
from rig.player import DEFAULT_SEED
from rig.plugin.detection import SCENARIO_SUFFIXES
from rig.plugin.fixtures import FIXTURE
from rig.plugin.session import RigSession
from rig.report.text import printable
from rig.runner.runner import Case
from rig.scenario.loading import load_scenarios
from rig.scenario.scenario import Scenario, run_scenario
from rig.verdict import BadInput, Needs

if TYPE_CHECKING:
    from rig.plugin.board_test import BoardTest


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
                return load_scenarios(self.path, rig_session.games)
            from rig.scenario.script_test import load_script  # This brings Pillow.

            return [load_script(self.path, rig_session.games)]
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


def _play(rig_attempt: "BoardTest") -> None:
    assert isinstance(rig_attempt.item, ScenarioItem)
    run_scenario(rig_attempt.item.scenario, rig_attempt.player())


class ScenarioItem(pytest.Function):
    """A function rather than a plain item, so that the project's autouse fixtures apply to it."""

    def __init__(self, *, scenario: Scenario, only: str, **kwargs: Any) -> None:
        super().__init__(callobj=_play, **kwargs)
        self.scenario = scenario
        self.only = only

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.scenario.line - 1, self.name


def case_of(item: pytest.Item) -> Case:
    case = _as_written(item)
    if game_id := item.config.getini("rig_game_id"):
        ids = case.needs.game_ids
        ids = frozenset([game_id]) if game_id in ids or not ids else ids
        return replace(case, needs=replace(case.needs, game_ids=ids))
    return case


def _as_written(item: pytest.Item) -> Case:
    file = RigSession.of(item.config).shown(item.path)
    line = (item.location[1] or 0) + 1
    run_seed = item.config.option.rig_seed
    if isinstance(item, ScenarioItem):
        scenario = item.scenario
        seed = next(it for it in (scenario.seed, run_seed, DEFAULT_SEED) if it is not None)
        needs = scenario.needs
        if item.config.option.rig_update_expects and needs.full_build:
            needs = replace(needs, fresh_start=True)  # An earlier test's record would hide its own.
        return Case(item.nodeid, scenario.name, file, line, needs, item.only or None, seed)
    only = item.callspec.params.get(FIXTURE) if hasattr(item, "callspec") else None
    name = name_in_file(item)
    if only:
        name = name.replace(f"[{only}]", "").replace(f"-{only}]", "]")
    try:
        return Case(item.nodeid, name, file, line, _marked_needs(item), only, run_seed)
    except BadInput as problem:
        raise BadInput(f"@pytest.mark.rig: {problem.cause}", file, line) from None


def address_of(item: pytest.Item) -> str:
    return f"{RigSession.of(item.config).shown(item.path)}::{name_in_file(item)}"


def name_in_file(item: pytest.Item) -> str:
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return "::".join([*classes, item.name])


def _marked_needs(item: pytest.Item) -> Needs:
    needs = Needs(camera="camera" in getattr(item, "fixturenames", ()))
    for mark in reversed(list(item.iter_markers("rig"))):
        if mark.args:
            raise BadInput("name each need, as in saves=1")
        given = {key: _checked(key, it) for key, it in mark.kwargs.items()}
        if "game_id" in given:
            given["game_ids"] = given.pop("game_id")
        needs = replace(needs, **given)
    return needs


def _checked(key: str, value: object) -> Any:
    known = [name.replace("game_ids", "game_id") for name in inspect.signature(Needs).parameters]
    if key not in known:
        raise BadInput(unknown("need", key, known))
    if key in ("labels", "game_id"):
        labels = [value] if isinstance(value, str) else value
        if isinstance(labels, list | tuple | set) and all(isinstance(it, str) for it in labels):
            return frozenset(labels)
        raise BadInput(f"{key} is a word or a list of words, not {value!r}")
    if key == "saves" and not (isinstance(value, int) and value >= 0):
        raise BadInput(f"saves is a count of flash writes, not {value!r}")
    if key != "saves" and not isinstance(value, bool):
        raise BadInput(f"{key} is True or False, not {value!r}")
    return value
