"""`rig calibrate`."""

from typing import Annotated

import typer

from rig.cli.options import BoardOption, ShelfOption, shelf_request

CameraOption = Annotated[
    str | None,
    typer.Option(
        "--camera",
        metavar="SOURCE",
        help="A device path, an index or a stream URL, in place of the shelf file's camera.",
        show_default=False,
    ),
]


def command(
    board: BoardOption = None, shelf: ShelfOption = None, camera: CameraOption = None
) -> None:
    """Find each board's panel in its camera, and advise on focus, glare, exposure and size."""
    from rig.jobs.calibrate import calibrate_cameras

    raise typer.Exit(calibrate_cameras(shelf_request(board, shelf), camera))
