"""`rig report`."""

from pathlib import Path
from typing import Annotated

import typer

from rig.cli.options import reports_folder


def command(
    folder: Annotated[
        Path | None,
        typer.Argument(help="A run's folder, or the folder of all runs for the latest."),
    ] = None,
    show: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Rebuild a run's report from its results, even if the run was killed."""
    from rig.report.folders import PAGE
    from rig.report.rebuild import find_run, rebuild
    from rig.report.text import summary_lines

    run_folder = find_run(reports_folder(folder))
    print(*summary_lines(rebuild(run_folder)), f"report: {run_folder / PAGE}", sep="\n")
    if show:
        typer.launch((run_folder / PAGE).resolve().as_uri())
