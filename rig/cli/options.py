"""The options that several subcommands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from rig.files.project import find_project
from rig.shelf.config import ShelfRequest

BoardOption = Annotated[
    list[str] | None,
    typer.Option(
        "--board",
        metavar="SPEC",
        help="sim, sim:COMMAND, virtual, usb, usb:SERIAL, a port, a URL or a name on the shelf. "
        "Repeatable.",
        show_default=False,
    ),
]
ShelfOption = Annotated[
    Path | None,
    typer.Option(
        "--shelf",
        metavar="FILE",
        help="The shelf file. Without one: the project's shelf.yaml.",
        show_default=False,
    ),
]
AllowFlashOption = Annotated[
    bool,
    typer.Option("--allow-flash", help="Let a physical board save, which overwrites its save."),
]
OverBudgetOption = Annotated[
    bool, typer.Option("--over-budget", help="Go on past the flash wear budget.")
]
FaultOption = Annotated[
    list[str] | None,
    typer.Option(
        "--fault",
        metavar="NAME",
        help="Plant this bug in the virtual boards. Repeatable.",
        show_default=False,
    ),
]
ReportsOption = Annotated[
    Path | None,
    typer.Option(
        "--reports",
        metavar="DIR",
        help="Where results go. Without one: the project's reports folder.",
        show_default=False,
    ),
]


def reports_folder(given: Path | None = None) -> Path:
    return given or nearby(find_project().reports)


def nearby(path: Path) -> Path:
    """As short as it can be written without going up."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def shelf_request(
    boards: Sequence[str] | None = None,
    shelf: Path | None = None,
    *,
    allow_flash: bool = False,
    over_budget: bool = False,
    faults: Sequence[str] | None = None,
) -> ShelfRequest:
    """The project's settings fill in the boards and files, but never give a permission."""
    project = find_project()
    return ShelfRequest(
        boards=tuple(boards or (() if shelf else project.options("--rig-board"))),
        shelf_file=str(shelf) if shelf else project.option("--rig-shelf"),
        root=str(nearby(project.root)),
        allow_flash=allow_flash,
        over_budget=over_budget,
        faults=tuple(faults or ()),
        config_file=project.option("--rig-config", "--rig-tuning"),
        option_prefix="--",
    )
