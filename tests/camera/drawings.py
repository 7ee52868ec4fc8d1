"""Pictures from the virtual board, for the camera's tests."""

from rig.games.chyacht.virtual.drawing.screen import draw
from rig.games.chyacht.virtual.views import CamView, OptionsView, View
from rig.games.chyacht.wire import Cam
from rig.protocol.screenshot import Screenshot
from tests.games.chyacht.virtual.console import Console

CRANE_TICKS = (18, 23, 28, 33, 38)


def raw_throw(thrown=(1, 3, 4, 6, 6), *, seed=1, seat=0, felt=0, tick=38, phase=Cam.AT_REST):
    held = (2,) * (5 - len(thrown))
    return draw(View(CamView(seat, phase, tick, 100, seed, 0.5, 2, thrown, held), felt, tick))


def throw(*arguments, **settings):
    return Screenshot(raw_throw(*arguments, **settings)).picture


def table():
    console = Console("J 4")
    console.roll("25521")
    console.run(30)
    return Screenshot(draw(console.firmware.view())).picture


def three_screens():
    options = View(OptionsView(("$5", "NORMAL", "BLUE", "ON"), 0), felt=1, clock=0)
    return [table(), Screenshot(draw(options)).picture, throw(seat=2, felt=2)]
