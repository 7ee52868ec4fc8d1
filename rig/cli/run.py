from pathlib import Path
from typing import Annotated

import typer

from rig.cli import options


def command(
    script: Annotated[Path, typer.Argument(help="A script of wait, tap, snap, gif and so on.")],
    outdir: Annotated[Path, typer.Argument(help="The folder for its pictures and films.")],
    board: options.BoardOption = None,
    shelf: options.ShelfOption = None,
    allow_flash: options.AllowFlashOption = False,
    over_budget: options.OverBudgetOption = False,
    fault: options.FaultOption = None,
    reports: options.ReportsOption = None,
) -> None:
    """Run a script written for upstream's simulator, on any board."""
    from rig.jobs.script import run_script

    request = options.shelf_request(
        board, shelf, allow_flash=allow_flash, over_budget=over_budget, faults=fault
    )
    raise typer.Exit(
        run_script(request, script, outdir, options.reports_folder(reports), typer.echo)
    )
