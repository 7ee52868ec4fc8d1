"""A scenario that has been checked and is ready to run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from rig.scenario.steps.base import PlacedStep
from rig.verdict import Needs


@dataclass(frozen=True, slots=True)
class Scenario:
    name: str
    file: Path | None
    line: int
    needs: Needs
    steps: tuple[PlacedStep, ...]  # The first starts the game.
    seed: int | None = None  # None when it names none, and takes the run's.
    marks: tuple[str, ...] = ()
    pace: Literal["hurried", "player"] = "hurried"
    see: bool = False
    house_legal: bool = False
