"""The subcommands that use a camera."""

from pathlib import Path
from typing import Annotated

import typer

from rig.cli.options import BoardOption, ShelfOption, shelf_request

CameraOption = Annotated[
    str | None,
    typer.Option(
        "--camera",
        metavar="SOURCE",
        help="A name, device path, index or stream URL, in place of the shelf file's camera.",
        show_default=False,
    ),
]


def calibrate(
    board: BoardOption = None,
    shelf: ShelfOption = None,
    camera: CameraOption = None,
    live: Annotated[
        bool, typer.Option("--live", help="First show the camera's view in a browser, to aim it.")
    ] = False,
) -> None:
    """Find each board's panel in its camera, and advise on focus, glare, exposure and size."""
    from rig.jobs.calibrate import calibrate_cameras

    raise typer.Exit(calibrate_cameras(shelf_request(board, shelf), camera, live=live))


def shot(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The screenshot. Photos go beside it.")
    ] = Path("shot.png"),
    scale: Annotated[
        int, typer.Option(min=1, max=16, metavar="N", help="Enlarge the screenshot N times.")
    ] = 3,
    board: BoardOption = None,
    shelf: ShelfOption = None,
    camera: CameraOption = None,
) -> None:
    """Save what each board shows now, and what its camera sees."""
    from rig.jobs.shot import take_shots

    raise typer.Exit(take_shots(shelf_request(board, shelf), file, scale, camera))
