"""The files that `rig init` lays down in a project. A file that is already there is kept."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import rig
from rig.jobs.schema import schema_files
from rig.verdict import BadInput, RigError

PYTEST_SETTINGS = """\
[pytest]
testpaths = scenarios
rig_scenarios = scenarios
"""
_EXAMPLE_FOLDERS = ("scenarios", "fixtures/goldens/virtual")
# The files in which pytest looks for its settings, and what marks them as holding some.
_SETTINGS_FILES = {
    "pytest.toml": "",
    ".pytest.toml": "",
    "pytest.ini": "",
    ".pytest.ini": "",
    "pyproject.toml": "[tool.pytest",
    "tox.ini": "[pytest]",
    "setup.cfg": "[tool:pytest]",
}


@dataclass
class Scaffolding:
    """Paths are from the project's root."""

    written: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        lines = [f"wrote {_in_brief(self.written)}"] if self.written else []
        if self.kept:
            lines.append(f"kept your own {_in_brief(self.kept)}")
        return lines + self.advice


def lay_down(root: Path) -> Scaffolding:
    done = Scaffolding()
    files = dict(_examples())
    files |= {Path("schemas", name): data for name, data in schema_files().items()}
    try:
        if settings := _pytest_settings(root):
            done.advice += _advice_on(settings)
        else:
            files[Path("pytest.ini")] = PYTEST_SETTINGS.encode()
        for path, data in files.items():
            (done.written if _create(root / path, data) else done.kept).append(path)
    except OSError as error:
        raise BadInput(f"cannot write here: {error.strerror}", error.filename or root) from None
    return done


def _examples() -> Iterator[tuple[Path, bytes]]:
    package = Path(rig.__file__).parent
    # A wheel carries them inside the package, and a clone has them beside it.
    homes = [
        home for home in (package / "examples", package.parent) if (home / "scenarios").is_dir()
    ]
    if not homes:
        raise RigError("this installation lacks its example scenarios", "reinstall chyacht-rig")
    for folder in _EXAMPLE_FOLDERS:
        for path in sorted((homes[0] / folder).rglob("[!.]*")):
            if path.is_file():
                yield path.relative_to(homes[0]), path.read_bytes()


def _create(path: Path, data: bytes) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        stream = path.open("xb")
    except FileExistsError:
        return False
    try:
        with stream:
            stream.write(data)
    except OSError:
        path.unlink()  # Half a file would be kept as the user's own next time.
        raise
    return True


def _pytest_settings(root: Path) -> Path | None:
    for name, sign in _SETTINGS_FILES.items():
        if (path := root / name).is_file() and sign.encode() in path.read_bytes():
            return path
    return None


def _advice_on(settings: Path) -> list[str]:
    if b"rig_scenarios" in settings.read_bytes():
        return []
    value = '["scenarios"]' if settings.suffix == ".toml" else "scenarios"
    return [f"add this to pytest's settings in {settings.name}: rig_scenarios = {value}"]


def _in_brief(paths: list[Path]) -> str:
    by_folder: dict[Path, list[Path]] = {}
    for path in paths:
        by_folder.setdefault(path.parent, []).append(path)
    return ", ".join(
        files[0].as_posix() if len(files) == 1 else f"{len(files)} files in {folder.as_posix()}/"
        for folder, files in by_folder.items()
    )
