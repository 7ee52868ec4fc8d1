"""The virtual board with some harmless changes or some bugs, as a simulator to name with `sim:`."""

import shlex
import sys
from dataclasses import replace

import numpy as np

from rig.cli import main
from rig.games.chyacht.rules import DiceSource
from rig.games.chyacht.virtual import memory, views
from rig.games.chyacht.virtual.drawing import canvas, layout, screen, table


def moved(kinds, rows, across, down):
    paint = screen._paint

    def painted(view):
        picture = paint(view).copy()
        if isinstance(view.scene, kinds):
            picture[rows] = np.roll(picture[rows], (down, across), axis=(0, 1))
        return picture

    screen._paint = painted


def redrawn(digit, rows):
    canvas._GLYPHS[digit] = layout.glyph_mask(rows)


def gold_pips():
    layout.DIE_COLOURS = tuple(
        it._replace(pip=layout.GOLD) if it.pip == layout.WHITE else it for it in layout.DIE_COLOURS
    )


def generator():
    def next_face(source):
        source.state = (source.state * 1664525 + 1013904223) % 2**32
        return 1 + (6 * source.state >> 32)

    DiceSource.next_face = next_face


def wall_without_bonus():
    paint = table._paint_seats

    def painted(picture, view, felt):
        bonus = view.upper_bonus * (view.upper_sum >= view.upper_target)
        totals = [it - bonus * (seat == view.seat_shown) for seat, it in enumerate(view.totals)]
        paint(picture, replace(view, totals=totals), felt)

    table._paint_seats = painted


def next_seat_highlighted():
    paint = table._paint_seats

    def painted(picture, view, felt):
        seat = (view.seat + 1) % len(view.totals)
        paint(picture, replace(view, seat=seat, seat_shown=seat), felt)

    table._paint_seats = painted


CHANGES = {
    "wrong-seat": next_seat_highlighted,
    "card": lambda: moved(views.TableView, slice(11, 84), 1, 1),
    "tray": lambda: moved(views.TableView, slice(87, 111), 2, 0),
    "menus": lambda: moved(views.OptionsView | views.StatsView, slice(24, 110), -1, 1),
    "plate": lambda: moved(views.CamView, slice(0, 25), 1, 1),
    "seven": lambda: redrawn("7", "111 001 010 010 010"),
    "gold-pips": gold_pips,
    "small-pips": lambda: setattr(layout, "TRAY_PIP_PX", 2),
    "generator": generator,
    "digits-alike": lambda: redrawn("7", layout.NUMERALS["1"]),
    "pip-missing": lambda: layout.PIPS.update({6: layout.PIPS[6][1:]}),
    "wall-without-bonus": wall_without_bonus,
    "crc-ignored": lambda: setattr(memory, "is_valid", lambda it: it.startswith(memory.SIGNATURE)),
    "magic-ignored": lambda: setattr(memory, "is_valid", lambda it: it == memory.sealed(it)),
    "counter-does-not-wrap": lambda: setattr(memory.SaveStore, "is_newer", lambda _, a, b: a > b),
}


def build(changes, *options):
    """The board spec of a build with these changes, apart by commas."""
    return "sim:" + shlex.join([sys.executable, __file__, changes, *options])


if __name__ == "__main__":
    for name in sys.argv[1].split(","):
        CHANGES[name]()
    sys.argv[1:2] = ["virtual", "--stdio"]
    main()
