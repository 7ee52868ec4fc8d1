"""What the judge is told of a pytest item."""

import inspect
from dataclasses import replace
from typing import Any

import pytest

from rig.files.words import unknown
from rig.jobs.judge import Case
from rig.player.settings import DEFAULT_SEED
from rig.plugin.bench import RigSession
from rig.plugin.collecting import ScenarioItem
from rig.plugin.selection import FIXTURE
from rig.verdict import BadInput, Needs


def case_of(item: pytest.Item) -> Case:
    file = RigSession.of(item.config).shown(item.path)
    line = (item.location[1] or 0) + 1
    run_seed = item.config.option.rig_seed
    if isinstance(item, ScenarioItem):
        scenario = item.scenario
        seed = next(it for it in (scenario.seed, run_seed, DEFAULT_SEED) if it is not None)
        return Case(item.nodeid, scenario.name, file, line, scenario.needs, item.only or None, seed)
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
        needs = replace(needs, **{key: _checked(key, it) for key, it in mark.kwargs.items()})
    return needs


def _checked(key: str, value: object) -> Any:
    known = list(inspect.signature(Needs).parameters)
    if key not in known:
        raise BadInput(unknown("need", key, known))
    if key == "labels":
        labels = [value] if isinstance(value, str) else value
        if isinstance(labels, list | tuple | set) and all(isinstance(it, str) for it in labels):
            return frozenset(labels)
        raise BadInput(f"labels is a list of words, not {value!r}")
    if key == "saves" and not (isinstance(value, int) and value >= 0):
        raise BadInput(f"saves is a count of flash writes, not {value!r}")
    if key != "saves" and not isinstance(value, bool):
        raise BadInput(f"{key} is True or False, not {value!r}")
    return value
