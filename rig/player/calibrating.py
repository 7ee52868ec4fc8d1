"""Gets a board's camera ready, by showing it screens. Nothing here writes flash."""

import random
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rig.games.chyacht import wire
from rig.player.known_state import reach_known_state
from rig.protocol import Button, Connection, commands
from rig.rules import STOCK, Felt, FirmwareConfig
from rig.rules.controls.menus import OptionRow

if TYPE_CHECKING:
    from rig.camera.live import Camera
    from rig.camera.pictures import Picture
    from rig.camera.setting_up import Fitting

FADE_IN_TICKS = 20


def ensure_calibrated(
    connection: Connection, camera: "Camera", force: bool = False, config: FirmwareConfig = STOCK
) -> None:
    """Prove that the camera faces this board, and calibrate it if what is stored no longer fits.

    It leaves the board in lockstep on the title. A wrong panel raises `PanelFault`.
    """
    if camera.calibrated and not force:
        return
    from rig.camera.setting_up import confirm

    if force or not confirm(camera, lambda: show_screens(connection, config)):
        calibrate_camera(connection, camera, config)
    _show(connection, "T")


def calibrate_camera(connection: Connection, camera: "Camera", config: FirmwareConfig) -> "Fitting":
    from rig.camera.setting_up import fit

    return fit(camera, lambda: show_screens(connection, config))


def show_screens(connection: Connection, config: FirmwareConfig = STOCK) -> Iterator["Picture"]:
    """Screens that between them have the game's colours. Each stays up until the next is asked for.

    The first two hold a random purse, so that no other board on the shelf shows the same.
    """
    known = reach_known_state(connection, config=config)
    connection.send(wire.purse(random.SystemRandom().randrange(10_000, 100_000)))
    yield _show(connection, "P")
    yield _show(connection, "T")
    yield _show(connection, "4")
    yield _press(connection, Button.START)
    _press(connection, Button.B)
    if not known.is_full_build:
        return
    _show(connection, "O")
    for _ in range(OptionRow.FELT):
        _press(connection, Button.DOWN)
    for felt in range(1, len(Felt) + 1):  # The last press brings back the first felt.
        picture = _press(connection, Button.RIGHT)
        if felt < len(Felt):
            yield picture
    yield _show(connection, "S")


def _show(connection: Connection, letter: str) -> "Picture":
    connection.send(wire.jump(letter), commands.ticks(FADE_IN_TICKS))
    return connection.screenshot().picture


def _press(connection: Connection, button: Button) -> "Picture":
    connection.send(commands.buttons(button), commands.ticks(1))
    connection.send(commands.buttons(0), commands.ticks(1))
    return connection.screenshot().picture
