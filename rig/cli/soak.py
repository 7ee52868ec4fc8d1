"""`rig soak`."""

from pathlib import Path
from typing import Annotated

import typer

from rig.cli.options import (
    AllowFlashOption,
    BoardOption,
    FaultOption,
    OverBudgetOption,
    ReportsOption,
    ShelfOption,
    reports_folder,
    shelf_request,
)


def _number(text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="N", help=text, show_default=False)
    return option


def command(
    cycles: Annotated[int | None, _number("So many cycles on each board. Each saves once.")] = None,
    duration: Annotated[
        str | None, typer.Option(metavar="TIME", help="Or so long, such as 90s, 10m or 1h30m.")
    ] = None,
    hard_every: Annotated[
        int | None, _number("Make every Nth reboot a real reset (default 25). 0 is never.")
    ] = None,
    seed: Annotated[int | None, _number("Decides the games and their moves (default 1).")] = None,
    first_cycle: Annotated[int | None, _number("Start at this cycle, to repeat one game.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Carry on the latest soak.")] = False,
    resume_from: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Carry on the soak in this file.")
    ] = None,
    reports: ReportsOption = None,
    board: BoardOption = None,
    shelf: ShelfOption = None,
    allow_flash: AllowFlashOption = False,
    over_budget: OverBudgetOption = False,
    fault: FaultOption = None,
) -> None:
    """Play, save, reboot and compare, over and over, on every board at once."""
    from rich.console import Console

    from rig.jobs.soak.job import soak
    from rig.jobs.soak.order import SoakOrder

    request = shelf_request(
        board, shelf, allow_flash=allow_flash, over_budget=over_budget, faults=fault
    )
    reports = reports_folder(reports)
    order = SoakOrder(
        request, cycles, duration, hard_every, seed, first_cycle, reports, resume, resume_from
    )
    raise typer.Exit(soak(order, Console()))
