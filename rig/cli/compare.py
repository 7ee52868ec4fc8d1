"""`rig compare`."""

import sys
import traceback
from pathlib import Path
from typing import Annotated

import typer

from rig.cli.options import (
    AllowFlashOption,
    OverBudgetOption,
    ReportsOption,
    ShelfOption,
    reports_folder,
    shelf_request,
)
from rig.verdict import ExitStatus, RigProblem

_BISECT_SKIP = 125
_BISECT_STATUS = {ExitStatus.FIRMWARE_FAILED: 1, ExitStatus.BAD_INPUT: 128}
_SPEC = "sim:COMMAND, usb, usb:SERIAL, a port, a URL, virtual or a name on the shelf."


def compare(
    old: Annotated[str, typer.Argument(metavar="OLD", help=_SPEC)],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The same, for the other side.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILES]...", help="Scenario files, scripts or folders of them."),
    ] = None,
    random: Annotated[
        int | None,
        typer.Option(
            metavar="TICKS",
            min=1,
            help="Play so many ticks at random. With no files: 400,000 on two simulators, "
            "or else 10,000.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The seed of random play.")] = 1,
    bisect: Annotated[
        bool,
        typer.Option("--bisect", help="For `git bisect run`: a rig error exits 125, which skips."),
    ] = False,
    shelf: ShelfOption = None,
    allow_flash: AllowFlashOption = False,
    over_budget: OverBudgetOption = False,
    reports: ReportsOption = None,
) -> None:
    """Play the same on two builds or boards, and show the first state or frame that differs."""
    from rig.jobs.compare.job import run_compare

    try:
        request = shelf_request([old, new], shelf, allow_flash=allow_flash, over_budget=over_budget)
        status = run_compare(
            request, files or (), random, seed, reports_folder(reports), typer.echo
        )
    except RigProblem as problem:
        if not bisect:
            raise
        print(f"rig: {problem}", file=sys.stderr)
        raise typer.Exit(_BISECT_STATUS.get(problem.exit_status, _BISECT_SKIP)) from None
    except Exception:
        traceback.print_exc()  # Python's own status for this is 1, which would mean a difference.
        raise typer.Exit(_BISECT_SKIP if bisect else ExitStatus.RIG_ERROR) from None
    raise typer.Exit(status)
