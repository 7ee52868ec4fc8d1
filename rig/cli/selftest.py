"""`rig selftest`."""

from pathlib import Path
from typing import Annotated

import typer

from rig.cli.options import nearby
from rig.files.project import find_project
from rig.verdict import BadInput

_MOST_CLEAN_RUNS = 10_000
_MOST_JOBS = 61  # Windows cannot wait on more processes.


def command(
    faults: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FAULT]...", help="Names or kinds. Without any: all.", show_default=False
        ),
    ] = None,
    only_list: Annotated[bool, typer.Option("--list", help="List the faults, and stop.")] = False,
    clean: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=_MOST_CLEAN_RUNS,
            help="Plant nothing: run the scenarios N times, each in another order.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Of the first order.")] = 1,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=_MOST_JOBS, help="Workers. Default: one a core."),
    ] = None,
    scenarios: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The scenarios to try. Default: the project's."),
    ] = None,
) -> None:
    """Plant bugs in the virtual board, and show which scenario catches each."""
    from rig.jobs.selftest.choosing import choose_faults, list_faults

    chosen = choose_faults(faults or [])
    if only_list:
        print(*list_faults(chosen), sep="\n")
        return
    if clean and faults:
        raise BadInput("--clean plants nothing, so it takes no faults")

    from rig.jobs.selftest.running import Selftest

    if scenarios is None:
        project = find_project()
        scenarios = nearby(next(iter(project.scenario_folders), project.root / "scenarios"))
    selftest = Selftest(scenarios, jobs, lambda text: print(text, flush=True))
    raise typer.Exit(selftest.run_clean(clean, seed) if clean else selftest.plant(chosen, seed))
