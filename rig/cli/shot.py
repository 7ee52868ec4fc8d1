"""`rig shot`."""

from pathlib import Path
from typing import Annotated

import typer

from rig.cli.calibrate import CameraOption
from rig.cli.options import BoardOption, ShelfOption, shelf_request


def command(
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
