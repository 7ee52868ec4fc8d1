"""CHYacht's own subcommands. Each imports its job only when it runs."""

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
    nearby,
    reports_folder,
    shelf_request,
)
from rig.files.project import find_project
from rig.verdict import BadInput


def _number(text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="N", help=text, show_default=False)
    return option


def soak(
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

    from rig.games.chyacht.soak.job import SoakOrder, run_soak

    request = shelf_request(
        board, shelf, allow_flash=allow_flash, over_budget=over_budget, faults=fault
    )
    reports = reports_folder(reports)
    order = SoakOrder(
        request, cycles, duration, hard_every, seed, first_cycle, reports, resume, resume_from
    )
    raise typer.Exit(run_soak(order, Console()))


def explore(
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
    from rig.games.chyacht.explore.job import Exploration, run_explore
    from rig.games.chyacht.soak.plan import parse_duration_s
    from rig.report.text import printable

    def say(text: str) -> None:
        for line in text.splitlines():
            print(printable(line), flush=True)

    request = shelf_request(
        board, shelf, allow_flash=allow_flash, over_budget=over_budget, faults=fault
    )
    reports = reports_folder(reports)
    order = Exploration(request, seed, parse_duration_s(duration), episodes, saves, out, reports)
    raise typer.Exit(run_explore(order, say))


_MOST_CLEAN_RUNS = 10_000
_MOST_JOBS = 61  # Windows cannot wait on more processes.


def selftest(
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
    from rig.games.chyacht.selftest import choose_faults, list_faults

    chosen = choose_faults(faults or [])
    if only_list:
        print(*list_faults(chosen), sep="\n")
        return
    if clean and faults:
        raise BadInput("--clean plants nothing, so it takes no faults")

    from rig.games.chyacht.selftest import Selftest

    if scenarios is None:
        project = find_project()
        scenarios = nearby(next(iter(project.scenario_folders), project.root / "scenarios"))
    selftest = Selftest(scenarios, jobs, lambda text: print(text, flush=True))
    raise typer.Exit(selftest.run_clean(clean, seed) if clean else selftest.plant(chosen, seed))


def replay(
    traces: Annotated[
        list[Path],
        typer.Argument(metavar="TRACE...", help="Recorded traces, or those of failed tests."),
    ],
    board: BoardOption = None,
    shelf: ShelfOption = None,
    allow_flash: AllowFlashOption = False,
    over_budget: OverBudgetOption = False,
    fault: FaultOption = None,
) -> None:
    """Check a board against traces, and show the first difference from each."""
    from rig.games.chyacht.replay.job import run_replay

    request = shelf_request(
        board, shelf, allow_flash=allow_flash, over_budget=over_budget, faults=fault
    )
    raise typer.Exit(run_replay(request, traces))


def read(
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
    from rig.games.chyacht.read import read_files

    throws = [files] if together else [[file] for file in files]
    raise typer.Exit(read_files(throws, calibration, out or reports_folder() / "read"))


def learn(
    board: BoardOption = None,
    shelf: ShelfOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: the project's look.json.")
    ] = None,
    reports: ReportsOption = None,
    fault: FaultOption = None,
) -> None:
    """Learn how a build that you trust looks and steers. This writes no flash."""
    from rig.games.chyacht.learn.job import run_learn

    request = shelf_request(board, shelf, faults=fault)
    raise typer.Exit(run_learn(request, out, reports_folder(reports) / "learn", typer.echo))


COMMANDS = (learn, soak, explore, selftest, replay, read)
