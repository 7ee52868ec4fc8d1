"""rig-build.yaml: the commands that build the game, and the files that they make."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from rig.files.models import StrictModel, VersionedModel, load_model
from rig.files.words import quoted
from rig.files.yaml_reader import line_of, read_yaml
from rig.game import built_in_game
from rig.shelf.shelf_file import Argument, Word, as_argument_list
from rig.shelf.sketch import TOOL, Sketch
from rig.verdict import BadInput

BUILD_FILE = "rig-build.yaml"
_REVISION = "$revision"


class WrittenBuild(StrictModel):
    command: Annotated[tuple[Argument, ...], BeforeValidator(as_argument_list)] = Field(
        default=(), description="A program and its arguments. With none, the output is ready made."
    )
    output: Word = Field(description="The file that it makes.")


class BuildFile(VersionedModel):
    """How the game is built. Paths start at this file, and $revision is a board's: 0 or 1."""

    sketch: Word | None = Field(
        default=None, description="The game's folder. Upstream's commands then build it."
    )
    simulator: WrittenBuild | None = Field(default=None, description="The PC build.")
    debug: WrittenBuild | None = Field(default=None, description="The image that is tested.")
    release: WrittenBuild | None = Field(
        default=None, description="The image that a board is left with."
    )


@dataclass(frozen=True)
class Build:
    command: tuple[str, ...]  # Empty if the rig has no way to make the output.
    folder: Path  # Where the command runs.
    output: Path
    advice: str  # How a person would make it.
    follows_revision: bool = True  # False if it makes the same image whatever the board is.


@dataclass(frozen=True)
class Builds:
    root: Path
    written: BuildFile
    sketch: Sketch | None

    def simulator(self) -> Build | None:
        if self.written.simulator:
            return self._own(self.written.simulator, 0)
        return _upstreams(self.sketch, ["sim"], self.sketch.simulator) if self.sketch else None

    def image(self, revision: int, *, debug: bool) -> Build | None:
        if written := self.written.debug if debug else self.written.release:
            return self._own(written, revision)
        if not (sketch := self.sketch):
            return None
        words = ["--board", f"rev{revision}", "build", *["--debug"] * debug]
        if debug and sketch.is_game(built_in_game().id):
            # The tool's own -D is dropped, and its value goes to the compiler as it is.
            words.append(f"-D={built_in_game().full_build_flag}")
        folder = sketch.folder / "build" / f"rev{revision}" / ("debug" if debug else "release")
        return _upstreams(sketch, words, folder / f"{sketch.name}.ino.bin")

    def _own(self, written: WrittenBuild, revision: int) -> Build:
        *command, output = (
            word.replace(_REVISION, str(revision)) for word in (*written.command, written.output)
        )
        advice = f"run `{' '.join(command)}` in {self.root}" if command else f"make {output}"
        follows = any(_REVISION in word for word in (*written.command, written.output))
        return Build(tuple(command), self.root, self.root / output, advice, follows)


def _upstreams(sketch: Sketch, words: list[str], output: Path) -> Build:
    # The checkout's own tool comes first, since it builds with the checkout's libraries.
    tool = [sys.executable, str(sketch.checkout / TOOL)] if sketch.checkout else []
    tool = tool or list(filter(None, [shutil.which("chgame")]))
    advice = f"run `chgame {' '.join(words)}` in {sketch.folder}"
    return Build((*tool, *words) if tool else (), sketch.folder, output, advice)


def load_builds(root: Path, otherwise: Sketch | None = None) -> Builds:
    """A project with no such file has the sketch `otherwise`."""
    path = root / BUILD_FILE
    if not os.path.lexists(path):
        return Builds(root.resolve(), BuildFile(), otherwise)
    written = load_model(path, BuildFile)

    def mistake(key: str, cause: str) -> BadInput:
        return BadInput(f"{key}: {cause}", path, line_of(read_yaml(path), (key,), 1))

    sketch = Sketch((root / written.sketch).resolve()) if written.sketch else None
    if sketch and not sketch.exists():
        raise mistake("sketch", f"there is no {sketch.name}.ino in {quoted(written.sketch)}")
    if not sketch and written.debug and not written.release:
        raise mistake("debug", "add `release` too, so that a board can be given it back")
    if not sketch and written.release and not written.debug:
        raise mistake("release", "add `debug` too, which is the image to test")
    return Builds(root.resolve(), written, sketch)
