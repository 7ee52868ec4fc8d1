"""Drawn screens for tests of whatever reads them."""

from dataclasses import replace

from rig.games.chyacht.virtual.drawing.screen import draw
from rig.games.chyacht.virtual.views import TableView, View
from rig.protocol.screenshot import Screenshot

BOXES = (3, None, 0, None, 20, None, 27, None, 25, None, None, 150, None)
OFFERS = (None, 4, None, 0, None, 12, None, 0, None, 0, 0, None, 19)
TABLE = TableView(
    seat=0,
    seat_shown=0,
    totals=(225, 90),
    round=6,
    boxes=BOXES,
    offers=OFFERS,
    upper_sum=23,
    dice=(2, 6, 3, 2, 6),
    held=0b10010,
    rolls_left=1,
    purse=495,
    focus=1,
    selection=1,
    ticks_since_cam=22,
)


def shot(scene, felt=0, clock=0, brightness=1.0):
    return Screenshot(draw(View(scene, felt, clock, brightness)))


def table(felt=0, **changes):
    return shot(replace(TABLE, **changes), felt)
