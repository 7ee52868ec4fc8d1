"""`rig init`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rig.cli.options import nearby
from rig.files.project import find_project

_QUESTION = (
    "Tests that save overwrite whatever save is on a board, of any game, and wear its flash.\n"
    "Allow that on the new boards?"
)


def command(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="FOLDER", help="The project. Default: this one, or a new one here."),
    ] = None,
    board: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC",
            help="usb:SERIAL, a port or a URL, in place of every attached CHGame. Repeatable.",
            show_default=False,
        ),
    ] = None,
    camera: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE",
            help="A device path, an index or a URL, in place of every attached camera. Repeatable.",
            show_default=False,
        ),
    ] = None,
    allow_flash: Annotated[
        bool | None,
        typer.Option(
            "--allow-flash/--no-flash",
            help="Whether tests may overwrite the boards' saves. It asks; with no terminal, no.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Lay down example scenarios, and write shelf.yaml for the attached boards and cameras."""
    from rig.jobs.init.project import set_up_project

    def may_flash() -> bool:
        if allow_flash is not None:
            return allow_flash
        return bool(sys.stdin and sys.stdin.isatty()) and typer.confirm(_QUESTION, default=False)

    if folder is None:
        project = find_project()
        folder = nearby(project.root) if project.scenario_folders else Path()
    set_up_project(folder, board or (), camera or (), may_flash)
