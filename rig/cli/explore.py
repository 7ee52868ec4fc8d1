"""`rig explore`."""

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


def command(
    duration: Annotated[
        str, typer.Option(metavar="TIME", help="Play for so long, such as 90s or 10m.")
    ] = "60s",
    episodes: Annotated[
        int | None,
        typer.Option("--episodes", "--outings", min=1, metavar="N", help="Or stop after so many."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Decides every move.")] = 1,
    saves: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="The most saves, shrinking included. 100 on real flash."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where a failure's scenario goes. Else with the report."),
    ] = None,
    reports: ReportsOption = None,
    board: BoardOption = None,
    shelf: ShelfOption = None,
    allow_flash: AllowFlashOption = False,
    over_budget: OverBudgetOption = False,
    fault: FaultOption = None,
) -> None:
    """Play at random, checking every step, and shrink any failure to a short scenario."""
    from rig.jobs.explore.job import Exploration, explore
    from rig.jobs.soak.plan import parse_duration_s
    from rig.report.text import printable

    def say(text: str) -> None:
        for line in text.splitlines():
            print(printable(line), flush=True)

    request = shelf_request(
        board, shelf, allow_flash=allow_flash, over_budget=over_budget, faults=fault
    )
    reports = reports_folder(reports)
    order = Exploration(request, seed, parse_duration_s(duration), episodes, saves, out, reports)
    raise typer.Exit(explore(order, say))
