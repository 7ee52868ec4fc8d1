"""The files that `rig init` lays down in a project. A file that is already there is kept."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

import yaml

import rig
from rig.game import built_in_game
from rig.jobs.schema import schema_files
from rig.shelf.builds import BUILD_FILE
from rig.shelf.sketch import Sketch
from rig.verdict import BadInput, RigError

# A shelf file is one host's, and may hold a camera's password.
_IGNORED = (b"/reports/", b"/shelf.yaml", b"/shelf.new*.yaml")
_BUILD_HEADING = """\
# yaml-language-server: $schema=schemas/build.schema.json
# Upstream's `chgame` builds this sketch. The keys simulator, debug and release name other commands.
"""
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


def lay_down(root: Path, sketch: Sketch | None = None, *, virtual: bool = True) -> Scaffolding:
    """`virtual`: the project will run on the virtual board, and needs its goldens."""
    done = Scaffolding()
    key, tests, options = "rig_scenarios", "scenarios", ""
    if sketch and not sketch.is_game(built_in_game().id):
        files = {}
        if (scripts := sketch.folder / "tools" / "scripts").is_dir():
            key, tests = "rig_scripts", _relative(scripts, root)
            options = _leaving_out_profiles(scripts)
    else:
        files = dict(_examples(tests, *["fixtures/goldens/virtual"] * virtual))
    if sketch:
        written = yaml.safe_dump({"sketch": _relative(sketch.folder, root)}, allow_unicode=True)
        files[Path(BUILD_FILE)] = (_BUILD_HEADING + written).encode()
    files |= {Path("schemas", name): data for name, data in schema_files().items()}
    try:
        if settings := _pytest_settings(root):
            done.advice += _advice_on(settings, key, tests)
        else:
            files[Path("pytest.ini")] = (
                f"[pytest]\ntestpaths = {tests}\n{key} = {tests}\n{options}".encode()
            )
        (root / tests).mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            (done.written if _create(root / path, data) else done.kept).append(path)
        _ignore_what_runs_leave(root, done)
    except OSError as error:
        raise BadInput(f"cannot write here: {error.strerror}", error.filename or root) from None
    return done


def write_workflow(root: Path) -> str:
    """At the top of the git repository, where GitHub looks for it. Gives what was done."""
    whole = root.resolve()
    top = next((it for it in (whole, *whole.parents) if (it / ".git").exists()), whole)
    path = top / ".github" / "workflows" / "rig-nightly.yml"
    text = resources.files("rig.jobs.nightly").joinpath("workflow.yml").read_text(encoding="utf-8")
    text = text.replace('"."', json.dumps(_relative(whole, top), ensure_ascii=False))
    try:
        return f"{'wrote' if _create(path, text.encode()) else 'kept your own'} {path}"
    except OSError as error:
        raise BadInput(f"cannot write here: {error.strerror}", path) from None


def _leaving_out_profiles(scripts: Path) -> str:
    """A script with the verb `prof` would fail on any build but a profiling one."""
    globs = [
        shlex.quote(f"--ignore-glob=*/{path.relative_to(scripts.parent).as_posix()}")
        for path in sorted(scripts.rglob("*.txt"))
        if re.search(rb"(?m)^\s*prof\b", path.read_bytes())
    ]
    return f"# These need a profiling build.\naddopts = {' '.join(globs)}\n" if globs else ""


def _relative(path: Path, root: Path) -> str:
    try:
        return Path(os.path.relpath(path, root.resolve())).as_posix()
    except ValueError:  # It is on another drive.
        return path.as_posix()


def _ignore_what_runs_leave(root: Path, done: Scaffolding) -> None:
    path = root / ".gitignore"
    old = path.read_bytes() if path.exists() else b""
    known = {line.strip().strip(b"/") for line in old.splitlines()}
    if not (missing := [line for line in _IGNORED if line.strip(b"/") not in known]):
        return
    end = b"\r\n" if b"\r\n" in old else b"\n"
    with path.open("ab") as stream:
        stream.write(end * bool(old) + end.join([b"# chyacht-rig", *missing, b""]))
    if old:
        done.advice.append(f"added {b', '.join(missing).decode()} to {path.name}")
    else:
        done.written.append(Path(path.name))


def _examples(*folders: str) -> Iterator[tuple[Path, bytes]]:
    package = Path(rig.__file__).parent
    # A wheel carries them inside the package, and a clone has them beside it.
    homes = [
        home for home in (package / "examples", package.parent) if (home / "scenarios").is_dir()
    ]
    if not homes:
        raise RigError("this installation lacks its example scenarios", "reinstall chyacht-rig")
    for folder in folders:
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


def _advice_on(settings: Path, key: str, folder: str) -> list[str]:
    if key.encode() in settings.read_bytes():
        return []
    value = f'["{folder}"]' if settings.suffix == ".toml" else folder
    return [f"add this to pytest's settings in {settings.name}: {key} = {value}"]


def _in_brief(paths: list[Path]) -> str:
    by_folder: dict[Path, list[Path]] = {}
    for path in paths:
        by_folder.setdefault(path.parent, []).append(path)
    return ", ".join(
        f"{len(files)} files in {folder.as_posix()}/"
        if len(files) > 1 and folder.name
        else ", ".join(file.as_posix() for file in files)
        for folder, files in by_folder.items()
    )
