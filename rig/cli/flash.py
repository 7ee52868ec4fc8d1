"""`rig flash`."""

from pathlib import Path
from typing import Annotated

import typer

from rig.cli.options import BoardOption, ShelfOption, shelf_request


def command(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="A debug build's .bin or .chg.")],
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
) -> None:
    """Flash an image onto every board, and see that the game answers."""
    from rig.jobs.flash import flash
    from rig.shelf.image import load_image

    checked = load_image(image, revision, overwrite_saves=overwrite_saves)
    raise typer.Exit(flash(shelf_request(board, shelf), checked))
