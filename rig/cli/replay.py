"""`rig replay`."""

from pathlib import Path
from typing import Annotated

import typer

from rig.cli import options


def command(
    traces: Annotated[
        list[Path],
        typer.Argument(metavar="TRACE...", help="Recorded traces, or those of failed tests."),
    ],
    board: options.BoardOption = None,
    shelf: options.ShelfOption = None,
    allow_flash: options.AllowFlashOption = False,
    over_budget: options.OverBudgetOption = False,
    fault: options.FaultOption = None,
) -> None:
    """Check a board against traces, and show the first difference from each."""
    from rig.jobs.replay.job import replay

    request = options.shelf_request(
        board, shelf, allow_flash=allow_flash, over_budget=over_budget, faults=fault
    )
    raise typer.Exit(replay(request, traces))
