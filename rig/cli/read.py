"""`rig read`."""

from pathlib import Path
from typing import Annotated

import typer

from rig.cli.options import reports_folder


def command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Screenshots at any whole scale, or a camera's photos."
        ),
    ],
    together: Annotated[
        bool, typer.Option("--together", help="The files are frames of one throw, oldest first.")
    ] = False,
    calibration: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For photos: the file that `rig calibrate` wrote."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where the annotated pictures go. Default: reports/read."),
    ] = None,
) -> None:
    """Read the dice in pictures of the dice cam."""
    from rig.jobs.read import read_files

    throws = [files] if together else [[file] for file in files]
    raise typer.Exit(read_files(throws, calibration, out or reports_folder() / "read"))
