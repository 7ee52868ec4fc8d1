"""Turns what the game shows into the bytes of a screenshot."""

from rig.games.chyacht.virtual.drawing.canvas import Canvas, new_canvas, pack
from rig.games.chyacht.virtual.drawing.layout import INK
from rig.games.chyacht.virtual.drawing.menus import (
    draw_options,
    draw_result,
    draw_statistics,
    draw_title,
)
from rig.games.chyacht.virtual.drawing.table import draw_table
from rig.games.chyacht.virtual.views import (
    CamView,
    OptionsView,
    ResultView,
    StatsView,
    TableView,
    TitleView,
    View,
)


def draw(view: View) -> bytes:
    """The 8,224 bytes that `S` sends."""
    rainbow = isinstance(view.scene, CamView | TableView) and bool(view.scene.banner)
    return pack(_paint(view), view.felt, view.clock, brightness=view.brightness, rainbow=rainbow)


def _paint(view: View) -> Canvas:
    match view.scene:
        case TitleView():
            return draw_title(view.scene)
        case OptionsView():
            return draw_options(view.scene)
        case StatsView():
            return draw_statistics(view.scene)
        case ResultView():
            return draw_result(view.scene)
        case TableView():
            return draw_table(view.scene, view.felt)
        case CamView():
            # Most runs never look at the cam, and need not load it.
            from rig.games.chyacht.virtual.drawing.dice_cam import paint_cam

            canvas = new_canvas(INK)
            paint_cam(canvas, view.scene, view.felt, view.clock)
            return canvas
