"""The manual's examples. `sh` blocks are run; `shell` blocks need hardware or change the host."""

import inspect
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from rig.camera.camera import Camera
from rig.games.chyacht import wire
from rig.games.chyacht.config_file import FirmwareFile, load_config
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.steps.expect import Expect
from rig.jobs.scaffold import lay_down
from rig.player import BasicPlayer
from rig.protocol import Connection, commands
from rig.scenario.steps import step_types
from rig.shelf.builds import BuildFile
from rig.shelf.shelf_file import ShelfBoard, ShelfFile, load_shelf
from tests.command import PROJECT

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def text_of(page):
    return (PROJECT / page).read_text(encoding="utf-8")


def blocks(language, page):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def every_block(language):
    return [block for page in PAGES for block in blocks(language, page)]


def run(line, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    words, environment = shlex.split(line, comments=True), os.environ | {"PATH": path}
    return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)


def public_methods(owner):
    """Of a class, with its properties, or the functions that a module defines."""
    names = {name for name in vars(owner) if not name.startswith("_")}
    if inspect.ismodule(owner):
        functions = {name for name in names if inspect.isroutine(vars(owner)[name])}
        return {name for name in functions if inspect.getmodule(vars(owner)[name]) is owner}
    return {
        name
        for name in names
        if inspect.isroutine(vars(owner)[name]) or isinstance(vars(owner)[name], property)
    }


def test_every_link_leads_to_a_file():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", text_of(page)):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


@pytest.mark.parametrize(
    ("page", "keys"),
    [
        ("scenarios", [*step_types(), *Expect.model_fields]),
        ("shelf", [*ShelfFile.model_fields, *ShelfBoard.model_fields]),
        ("simulator", set(BuildFile.model_fields) - {"version"}),
        ("retuning", FirmwareFile.model_fields),
    ],
)
def test_every_key_is_in_the_manual(page, keys):
    assert [key for key in keys if f"`{key}" not in text_of(f"docs/{page}.md")] == []


ONLY_THE_RIG_CALLS = {
    BasicPlayer: {"start", "finish", "restore", "hand_back"},
    Player: {"finish"},
    Connection: {
        "attach",
        "close",
        "link",
        "find_crash",
        "enter_bootloader",
        "resynchronise",
        "start_log",
        "traced_as",
    },
    commands: {"raw", "as_heard", "within"},
    wire: {"decode_state", "is_state", "check_query"},
    Camera: {"adjust", "clock", "set_shutter", "shutter", "moved", "close"},
}


@pytest.mark.parametrize(
    ("owner", "heading"),
    [
        (BasicPlayer, "`player` in any game"),
        (Player, "`player` in "),
        (Connection, "`board`"),
        (commands, "Commands for"),
        (wire, "Commands for"),
        (Camera, "`camera`"),
    ],
)
def test_every_public_method_of_a_fixture_is_in_the_reference(owner, heading):
    sections = text_of("docs/reference.md").split("\n## ")
    text = "".join(section for section in sections if section.startswith(heading))
    first_cells = "".join(re.findall(r"^\|[^|]*", text, re.MULTILINE))
    named = set(re.findall(r"`(\w+)[`(]", first_cells))
    assert public_methods(owner) - named == ONLY_THE_RIG_CALLS[owner]


def test_the_shelf_and_firmware_examples_load(tmp_path):
    examples = [block for block in every_block("yaml") if block.startswith("# ")]
    for block in examples:
        (tmp_path / "example").write_text(block, encoding="utf-8")
        loader = {"# shelf.yaml": load_shelf, "# firmware.yaml": load_config}.get(
            block.splitlines()[0]
        )
        assert loader is None or loader(tmp_path / "example")
    assert len(examples) >= 2


def test_every_option_in_a_command_exists(rig):
    pytests = run("pytest --help", PROJECT).stdout
    for line in "".join(every_block("sh") + every_block("shell")).splitlines():
        words = shlex.split(line.partition("|")[0], comments=True)
        if words[:1] in (["rig"], ["pytest"]):
            known = rig(words[1], "--help").out if words[0] == "rig" else pytests
            options = [word.partition("=")[0] for word in words if word.startswith("--")]
            assert [option for option in options if option not in known] == [], line


@pytest.mark.slow
def test_the_scenario_python_and_script_examples_pass(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\nrig_scenarios = .\n")
    scenarios = [block for block in every_block("yaml") if block.startswith("scenarios:")]
    examples = {"yaml": scenarios, "py": every_block("python"), "script": every_block("script")}
    for suffix, texts in examples.items():
        assert texts
        for number, text in enumerate(texts):
            (tmp_path / f"test_{number}.{suffix}").write_text(text, encoding="utf-8")
    done = run("pytest --rig-update-goldens", tmp_path)
    assert done.returncode == 0, done.stdout
    assert "skipped" not in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("page", [it for it in PAGES if blocks("sh", it)], ids=lambda it: it.name)
def test_the_commands_do_what_the_page_says(page, tmp_path):
    lay_down(tmp_path)
    for script in blocks("script", page):
        (tmp_path / "throw.txt").write_text(script, encoding="utf-8")
    for line in "".join(blocks("sh", page)).splitlines():
        done = run(line, tmp_path)
        assert done.returncode == ("fault" in line), f"{line}\n{done.stdout}{done.stderr}"
