"""The options that several subcommands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from rig.shelf.request import ShelfRequest

BoardOption = Annotated[
    list[str] | None,
    typer.Option(
        "--board",
        metavar="SPEC",
        help="virtual, sim:COMMAND, usb, usb:SERIAL, a port, a URL or a name on the shelf. "
        "Repeatable.",
        show_default=False,
    ),
]
ShelfOption = Annotated[
    Path | None,
    typer.Option(
        "--shelf",
        metavar="FILE",
        help="The shelf file. Without one: ./shelf.yaml, else a virtual board.",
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
ReportsOption = Annotated[Path, typer.Option("--reports", metavar="DIR", help="Where results go.")]
DEFAULT_REPORTS = Path("reports")


def shelf_request(
    boards: Sequence[str] | None = None,
    shelf: Path | None = None,
    *,
    allow_flash: bool = False,
    over_budget: bool = False,
    faults: Sequence[str] | None = None,
) -> ShelfRequest:
    return ShelfRequest(
        boards=tuple(boards or ()),
        shelf_file=str(shelf) if shelf else None,
        allow_flash=allow_flash,
        over_budget=over_budget,
        faults=tuple(faults or ()),
        option_prefix="--",
    )
