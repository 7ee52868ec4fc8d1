"""`rig doctor`."""

from typing import Annotated

import typer

from rig.cli.options import BoardOption, ShelfOption, shelf_request


def command(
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
        from rig.jobs.doctor import host

        print(host.udev_rule(), end="")
        return
    from rig.jobs.doctor.examination import examine

    raise typer.Exit(examine(shelf_request(board, shelf), interrupt=interrupt))
