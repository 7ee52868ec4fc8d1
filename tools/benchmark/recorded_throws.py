"""The real firmware's labelled pictures, and a tally of how a reader did on them."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rig.camera.pictures import Picture
from rig.games.chyacht.vision.dice import DiceReading
from rig.protocol.screenshot import Screenshot


@dataclass(frozen=True)
class RecordedThrow:
    screens: np.ndarray  # Raw screenshots, oldest first.
    shown: list[int]  # The faces really on top, ascending.
    rolled: list[int]  # What STATE said of the same dice. It differs if one was mispainted.

    @property
    def pictures(self) -> list[Picture]:
        return [Screenshot(raw).picture for raw in self.screens]


def load_screens(folder: Path, name: str) -> np.ndarray:
    with np.load(folder / f"{name}.npz") as archive:
        return archive["screens"]


def load_throws(folder: Path, name: str) -> list[RecordedThrow]:
    lines = (folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        RecordedThrow(
            np.atleast_2d(screens),
            shown=sorted(die["face"] for die in label["shown"]),
            rolled=sorted(label["rolled"][die["die"]] for die in label["shown"]),
        )
        for screens, label in zip(load_screens(folder, name), map(json.loads, lines), strict=True)
    ]


@dataclass
class SoakStatistics:
    throws: int = 0
    right: int = 0  # Sure, and the faces shown.
    wrong: int = 0  # Sure, but not the faces shown.
    mispainted: int = 0
    mispainted_passed: int = 0

    def add(self, throw: RecordedThrow, reading: DiceReading) -> None:
        self.throws += 1
        self.right += reading.sure and reading.faces == throw.shown
        self.wrong += reading.sure and reading.faces != throw.shown
        if throw.rolled != throw.shown:
            self.mispainted += 1
            self.mispainted_passed += reading.sure and reading.faces == throw.rolled

    def __str__(self) -> str:
        return (
            f"{self.right}/{self.throws} sure and right ({self.right / self.throws:.2%}),"
            f" {self.wrong} sure and wrong,"
            f" {self.mispainted_passed} of {self.mispainted} mispainted passed"
        )
