"""The stock look, on pictures of the real firmware that it was not learned from."""

import itertools

import numpy as np
import pytest

from rig.games.chyacht.vision.look import built_in_look
from rig.protocol.screenshot import Screenshot
from tools.benchmark.screens import labelled, tally, truths


@pytest.mark.parametrize(
    ("name", "some_fields"),
    [
        ("tables", {"table/box", "table/offer", "table/die", "table/cursor", "table/total"}),
        ("menus", {"options/felt", "options/cursor", "statistics/best", "table/card"}),
        ("throws", {"plate/die"}),
    ],
)
def test_every_recorded_screen_is_read_right(recordings, name, some_fields):
    counts = tally(recordings, name)
    assert some_fields <= counts.keys()
    assert {field: count["wrong"] for field, count in counts.items() if count["wrong"]} == {}


@pytest.mark.parametrize("shift", [(0, 1), (1, 0), (-1, 1), (2, 0)])
def test_a_shaken_table_is_not_taken_for_right(recordings, shift):
    for screenshot, label in itertools.islice(labelled(recordings, "tables"), 0, 600, 30):
        shaken = np.roll(screenshot.indices, shift, axis=(0, 1))
        raw = (shaken[:, 0::2] | shaken[:, 1::2] << 4).tobytes() + screenshot.raw[8192:]
        for fields in truths(label):
            assert built_in_look("firmware").differences(Screenshot(raw), fields)
