"""A game's folder in upstream's repository: finding it, and the sources that it is built from."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

TOOL = Path("tools", "chgame.py")
_SIMULATORS = Path("tools", "chsim", "build")
# Where upstream, and its port RPGame, keep their games.
_GAME_FOLDERS = ("platform/board/arduino/*/libraries/*/examples/[Gg]ames/*", "games/*", "*")
_SOURCE_SUFFIXES = (".ino", ".c", ".cpp", ".h", ".hpp")


@dataclass(frozen=True)
class Sketch:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def simulator(self) -> Path:
        """Upstream names it so on every system."""
        return self.folder / _SIMULATORS / self.name / "sim.exe"

    @property
    def checkout(self) -> Path | None:
        """The root of the repository that has upstream's tools."""
        return next((it for it in self.folder.parents if (it / TOOL).is_file()), None)

    def exists(self) -> bool:
        return os.path.isfile(self.folder / f"{self.name}.ino")  # noqa: PTH113 (never raises)

    def is_game(self, game_id: str) -> bool:
        """A sketch gives its greeting, which starts with its id, in its main file."""
        with suppress(OSError):
            return f'"{game_id}'.encode() in (self.folder / f"{self.name}.ino").read_bytes()
        return False

    def source_newer_than(self, built: Path) -> Path | None:
        """The file of the game, or of the libraries above it, that was changed last."""
        with suppress(OSError, ValueError):
            changed, source = max((it.stat().st_mtime, it) for it in self._sources())
            return source if changed > built.stat().st_mtime else None
        return None

    def _sources(self) -> Iterator[Path]:
        paths = [*self.folder.glob("*"), *self.folder.glob("src/**/*")]
        for folder in self.folder.parents:
            paths += folder.glob("libraries/*/src/**/*")
            if folder == self.checkout or (folder / ".git").exists():
                break
        return (it for it in paths if it.suffix in _SOURCE_SUFFIXES and it.is_file())


def find_sketch(start: Path, game_id: str) -> Sketch | None:
    """The sketch that `start` is in, whatever its game, or else that game's sketch below it."""
    start = start.resolve()
    above = (Sketch(folder) for folder in (start, *start.parents))
    below = (Sketch(it) for pattern in _GAME_FOLDERS for it in sorted(start.glob(pattern)))
    return next(filter(Sketch.exists, above), None) or next(
        (sketch for sketch in below if sketch.is_game(game_id)), None
    )


def sketch_of(simulator: Path) -> Sketch | None:
    """The sketch in which a simulator lies where upstream builds it."""
    sketches = (Sketch(folder) for folder in simulator.parents)
    return next((it for it in sketches if it.simulator == simulator and it.exists()), None)
