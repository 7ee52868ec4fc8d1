"""The subcommands for any game. Each imports its job only when it runs."""

import sys
from contextlib import chdir
from enum import StrEnum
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

_QUESTION = (
    "Tests that save overwrite whatever save is on a board, of any game, and wear its flash.\n"
    "Allow that on the new boards?"
)


def _show_version(is_asked_for: bool) -> None:
    if is_asked_for:
        from importlib.metadata import version

        print(f"chyacht-rig {version('chyacht-rig')}")
        raise typer.Exit


def top_level(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    pass


def init(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="FOLDER", help="The project. Default: this one, or a new one here."),
    ] = None,
    board: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC",
            help="usb:SERIAL, a port or a URL, in place of every attached CHGame. Repeatable.",
            show_default=False,
        ),
    ] = None,
    camera: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE",
            help="A device path, an index or a URL, in place of every attached camera. Repeatable.",
            show_default=False,
        ),
    ] = None,
    allow_flash: Annotated[
        bool | None,
        typer.Option(
            "--allow-flash/--no-flash",
            help="Whether tests may overwrite the boards' saves. It asks; with no terminal, no.",
            show_default=False,
        ),
    ] = None,
    workflow: Annotated[
        bool, typer.Option("--workflow", help="Only write a GitHub workflow for `rig nightly`.")
    ] = False,
) -> None:
    """Set a project up on the game's simulator, and on the attached boards and cameras."""
    from rig.jobs.init import set_up_project
    from rig.jobs.scaffold import write_workflow

    def may_flash() -> bool:
        if allow_flash is not None:
            return allow_flash
        return bool(sys.stdin and sys.stdin.isatty()) and typer.confirm(_QUESTION, default=False)

    if folder is None:
        project = find_project()
        is_ours = any(key in project.settings for key in ("rig_scenarios", "rig_scripts"))
        folder = nearby(project.root) if is_ours else Path()
    if workflow:
        print(write_workflow(folder))
    else:
        set_up_project(folder, board or (), camera or (), may_flash)


def doctor(
    board: BoardOption = None,
    shelf: ShelfOption = None,
    udev_rule: Annotated[
        bool, typer.Option("--udev-rule", help="Only print the udev rule for CHGame boards.")
    ] = False,
    interrupt: Annotated[
        bool,
        typer.Option("--interrupt", help="End a game in progress, and reset a silent board."),
    ] = False,
) -> None:
    """Check this machine, each board and each camera, and say how to fix what is wrong."""
    if udev_rule:
        from rig.jobs.doctor import read_udev_rule

        print(read_udev_rule(), end="")
        return
    from rig.jobs.doctor import examine

    raise typer.Exit(examine(shelf_request(board, shelf), interrupt=interrupt))


_COLUMNS = ("Board", "Where", "State", "Build", "Holder", "Wear")


def boards(board: BoardOption = None, shelf: ShelfOption = None) -> None:
    """Show each board's state, build, holder and wear."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from rig.jobs.boards import survey, unshelved
    from rig.shelf.shelf import open_shelf

    with open_shelf(shelf_request(board, shelf)) as opened:
        rows = survey(opened)
    table = Table(*_COLUMNS, box=None, pad_edge=False)
    for row in rows:
        state = Text(row.state, style="red" if row.trouble else "")
        rest = (Text(cell or "-") for cell in (row.build, row.holder, row.wear))
        table.add_row(Text(row.name), Text(row.where), state, *rest)
    # Wide enough that no serial string is ever cut or folded.
    Console(width=1000).print(table)
    print(f"\nboards: {opened.source}")
    for row in rows:
        if row.trouble:
            print(f"{row.name}: {row.trouble}")
    for spare in unshelved(opened):
        print(f"attached but not used here: usb:{spare.serial} at {spare.port}; see `rig init`")


def flash(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="A build's .bin or .chg.")],
    board: BoardOption = None,
    shelf: ShelfOption = None,
    revision: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="The board revision that a .bin was built for. Default: what its folder or the "
            ".chg beside it says, or else 0.",
        ),
    ] = None,
    overwrite_saves: Annotated[
        bool, typer.Option("--overwrite-saves", help="Allow an image that reaches the save pages.")
    ] = False,
    release: Annotated[
        bool, typer.Option("--release", help="It is a release build, which will not answer.")
    ] = False,
) -> None:
    """Flash an image onto every board, and see that the game answers."""
    from rig.jobs.flash import run_flash
    from rig.shelf.image import load_image

    checked = load_image(image, revision, overwrite_saves=overwrite_saves, release=release)
    raise typer.Exit(run_flash(shelf_request(board, shelf), checked))


def run(
    script: Annotated[Path, typer.Argument(help="A script of wait, tap, snap, gif and so on.")],
    outdir: Annotated[Path, typer.Argument(help="The folder for its pictures and films.")],
    board: BoardOption = None,
    shelf: ShelfOption = None,
    allow_flash: AllowFlashOption = False,
    over_budget: OverBudgetOption = False,
    fault: FaultOption = None,
    reports: ReportsOption = None,
) -> None:
    """Run a script written for upstream's simulator, on any board."""
    from rig.jobs.script import run_script

    request = shelf_request(
        board, shelf, allow_flash=allow_flash, over_budget=over_budget, faults=fault
    )
    raise typer.Exit(run_script(request, script, outdir, reports_folder(reports), typer.echo))


def nightly(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="FOLDER", exists=True, file_okay=False, help="Run as if from here."),
    ] = None,
    saves: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="The most saves on each board. Default: a night's share of three years.",
        ),
    ] = None,
    restore: Annotated[
        bool,
        typer.Option("--restore", help="Only put the release build back, after a killed night."),
    ] = False,
    board: BoardOption = None,
    shelf: ShelfOption = None,
    allow_flash: AllowFlashOption = False,
    reports: ReportsOption = None,
) -> None:
    """Build, test on the simulator and the boards, soak, and put the release build back."""
    from rig.jobs.nightly.night import NightOrder, restore_boards, run_night

    with chdir(folder or Path()):
        request = shelf_request(board, shelf, allow_flash=allow_flash)
        order = NightOrder(request, reports_folder(reports), saves)
        raise typer.Exit(restore_boards(request) if restore else run_night(order))


def report(
    folder: Annotated[
        Path | None,
        typer.Argument(help="A run's folder, or the folder of all runs for the latest."),
    ] = None,
    show: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Rebuild a run's report from its results, even if the run was killed."""
    from rig.report.folders import PAGE
    from rig.report.text import summary_lines
    from rig.report.writer import find_run, rebuild

    run_folder = find_run(reports_folder(folder))
    print(*summary_lines(rebuild(run_folder)), f"report: {run_folder / PAGE}", sep="\n")
    if show:
        typer.launch((run_folder / PAGE).resolve().as_uri())


class FileKind(StrEnum):
    SCENARIO = "scenario"
    SHELF = "shelf"
    BUILD = "build"
    FIRMWARE = "firmware"


def schema(
    kind: Annotated[FileKind, typer.Argument(case_sensitive=False)] = FileKind.SCENARIO,
    write: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write them all as DIR/KIND.schema.json instead."),
    ] = None,
) -> None:
    """Print the JSON Schema of a scenario, shelf, build or firmware file, for editors."""
    from rig.jobs.schema import schema_text, write_schemas

    if write:
        for path in write_schemas(write):
            typer.echo(f"wrote {path}")
    else:
        typer.echo(schema_text(kind), nl=False)
