"""Scenario files and upstream's scripts, read into steps and run on a player."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rig.scenario.dumping import dump_scenario
    from rig.scenario.loading import load_scenarios, parse_scenario
    from rig.scenario.running import run_scenario
    from rig.scenario.scenario import Scenario
    from rig.scenario.scripts.as_scenario import load_script

__all__ = [
    "Scenario",
    "dump_scenario",
    "load_scenarios",
    "load_script",
    "parse_scenario",
    "run_scenario",
]

_HOMES = {
    "Scenario": "scenario",
    "dump_scenario": "dumping",
    "load_scenarios": "loading",
    "load_script": "scripts.as_scenario",
    "parse_scenario": "loading",
    "run_scenario": "running",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(name)
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
