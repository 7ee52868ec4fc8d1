"""What the rig knows of the build on one board: its look, its menus, and what has changed."""

from collections.abc import Collection
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from rig.games.chyacht.rules import FirmwareConfig
from rig.games.chyacht.vision.look import BuildLook, built_in_look, is_among, kind_of
from rig.protocol.connection import Connection
from rig.verdict import ChangedBuild, Findings, FirmwareFailure, RigProblem, WrongPicture

if TYPE_CHECKING:
    from rig.games.chyacht.learn.diagnosis import Diagnosis
    from rig.shelf.board import Board

# Beside the look's fields, a test may depend on these, and on `SCREEN/rows` for a menu.
GENERATOR = "dice/generator"


class Build:
    def __init__(self, project: FirmwareConfig) -> None:
        self.project = project
        self.config = project  # With the menus that the board turned out to have.
        self.likely_looks = (project.look or built_in_look("firmware"), built_in_look("virtual"))
        self.look: BuildLook = self.likely_looks[0]
        self.has_chosen_look = False
        self.doubts: set[str] = set()  # What this test's failure, if it fails, may be due to.
        self.changed: set[str] = set()
        self.change: ChangedBuild | None = None
        self.diagnosis: Diagnosis | None = None

    def use(self, names: Collection[str], findings: Findings) -> None:
        """A test that depends on something that has changed cannot pass."""
        if self.change and not self.changed.isdisjoint(names):
            findings.defer(self.change)
        if self.look is self.project.look:
            for name in filter(self._is_missing, names):
                findings.not_applicable(kind_of(name), "look.json lacks it: run `rig learn`")

    def steer_by(self, menu: str, findings: Findings) -> None:
        self.doubts.add(f"{menu}/rows")
        self.use([f"{menu}/rows"], findings)

    def look_into(self, board: "Board", failure: FirmwareFailure) -> RigProblem:
        if self.change and isinstance(failure, WrongPicture):
            return self.change
        if not self.doubts:
            return failure
        from rig.games.chyacht.learn.diagnosis import Diagnosis  # This brings OpenCV.

        self.diagnosis = self.diagnosis or Diagnosis(self)
        return self.diagnosis.explain(board, failure)

    def _is_missing(self, name: str) -> bool:
        is_gone = not self.look.has(name) and built_in_look("firmware").has(name)
        return is_gone and not is_among(name, self.project.not_shown)


_builds: WeakKeyDictionary[Connection, list[Build]] = WeakKeyDictionary()


def build_on(connection: Connection, config: FirmwareConfig) -> Build:
    """It lasts as long as the connection, so that a change is looked into once."""
    builds = _builds.setdefault(connection, [])
    for build in builds:
        if config is build.project or config is build.config:
            return build
    builds.append(Build(config))
    return builds[-1]
