import os
import sys

import pytest

from rig.shelf.builds import BUILD_FILE, load_builds
from rig.verdict import BadInput
from tests.shelf.checkout import LIBRARY, build_simulator, make_sketch, write


def test_the_checkouts_own_tool_builds_a_sketch(tmp_path):
    sketch = make_sketch(tmp_path)
    builds = load_builds(tmp_path, sketch)
    tool = (sys.executable, str(tmp_path.resolve() / "tools" / "chgame.py"))
    debug, release = builds.image(1, debug=True), builds.image(0, debug=False)
    assert builds.simulator().command == (*tool, "sim")
    assert debug.command == (*tool, "--board", "rev1", "build", "--debug", "-D=-DCHYD_FULL")
    assert debug.output == sketch.folder / "build/rev1/debug/CHYacht.ino.bin"
    assert release.command == (*tool, "--board", "rev0", "build")
    assert release.output == sketch.folder / "build/rev0/release/CHYacht.ino.bin"


def test_a_projects_own_commands_are_told_the_revision(tmp_path):
    own = "debug: {command: [make, R=$revision], output: d$revision.bin}\nrelease: {output: r.bin}"
    write(tmp_path / BUILD_FILE, own)
    build = load_builds(tmp_path).image(1, debug=True)
    assert (build.command, build.output.name) == (("make", "R=1"), "d1.bin")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sketch: nowhere", "there is no nowhere.ino"),
        ("debug: {output: a.bin}", "add `release` too"),
        ("release: {output: a.bin}", "add `debug` too"),
        ("simulator: {command: make sim, output: a}", "write a list"),
        ("simulator: {command: [make]}", "'output' is missing"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, cause):
    write(tmp_path / BUILD_FILE, f"version: 1\n{text}\n")
    with pytest.raises(BadInput, match=f"{BUILD_FILE}:2: .*{cause}"):
        load_builds(tmp_path)


@pytest.mark.parametrize(
    ("changed", "is_stale"),
    [
        ("examples/Games/CHYacht/Save.cpp", True),
        ("examples/Games/CHYacht/src/assets/Assets.h", True),
        ("src/chgame/Debug.cpp", True),
        ("examples/Games/CHYacht/README.md", False),
        ("examples/Games/CHYacht/build/rev0/debug/sketch/Save.cpp", False),
        ("examples/Games/CHBingo/Save.cpp", False),
    ],
)
def test_a_simulator_older_than_its_sources_is_pointed_out(shelves, tmp_path, changed, is_stale):
    simulator = build_simulator(make_sketch(tmp_path))
    source = write(tmp_path / LIBRARY / changed)
    os.utime(source, (0, simulator.stat().st_mtime + 5))
    notices = shelves.open(f"sim:{simulator}").notices()
    assert [f"older than {source.name}" in it for it in notices] == [True] * is_stale


def test_a_relative_program_is_found_from_any_folder(shelves, tmp_path, monkeypatch):
    program = write(tmp_path / "my tools" / "sim.exe")
    monkeypatch.chdir(write(tmp_path / "elsewhere" / "file").parent)
    command = ["my tools/sim.exe", "-x"]
    shelves.write({"name": "a", "sim": command, "power_cycle": list(command)})
    (entry,) = shelves.open().entries
    assert entry.command == entry.power_cycle == (str(program.resolve()), "-x")
    assert shelves.open("sim:my tools/sim.exe").entries[0].command == (str(program),)


def test_sim_alone_needs_a_project_that_names_one(shelves):
    with pytest.raises(BadInput, match="run `rig init` in the game's folder"):
        shelves.open("sim")
