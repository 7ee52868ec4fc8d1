"""How well and how fast the flat screens are read, on recordings of the real firmware.

python -m tools.benchmark.screens [RECORDINGS]
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rig.games.chyacht.rules import STOCK, Box, Felt, Speed
from rig.games.chyacht.virtual.drawing.screen import draw
from rig.games.chyacht.virtual.views import TableView, View
from rig.games.chyacht.vision.menus import OptionsReading, StatsReading, read_options, read_stats
from rig.games.chyacht.vision.table import (
    CardReading,
    PlateReading,
    TrayReading,
    read_card,
    read_plate,
    read_tray,
)
from rig.protocol.screenshot import Screenshot

Label = dict[str, Any]

READERS = {
    "options": read_options,
    "statistics": read_stats,
    "card": read_card,
    "tray": read_tray,
    "plate": read_plate,
}


def labelled(folder: Path, name: str) -> Iterator[tuple[Screenshot, Label]]:
    lines = (folder / f"{name}.jsonl").read_text().splitlines()
    for raw, line in zip(np.load(folder / f"{name}.npz")["screens"], lines, strict=True):
        yield Screenshot(raw.tobytes()), json.loads(line)


def truths(label: Label) -> dict[str, object]:
    """What each reader should say. Those left out should say None."""
    if "rolled" in label:
        return {"plate": tuple(label["rolled"][die] for die in label["held"])}
    if "boxes" in label:
        return _table_truths(label)
    if label["screen"] == "stats":
        return {"statistics": StatsReading(**label["stats"])}
    if label["screen"] == "options":
        options = label["options"]
        reading = OptionsReading(
            len(f"${options['ante']}"),
            Speed.parse(options["speed"]),
            Felt.parse(options["felt"]),
            options["sound"] == "off",
            label["row"],
        )
        return {"options": reading}
    return {}


def _table_truths(label: Label) -> dict[str, object]:
    turn, dice, _ = ([*map(int, part.split())] for part in label["state"][5:].split("|"))
    boxes = list(label["boxes"])
    if label["bonus_yachts"]:
        boxes[Box.YACHT] += STOCK.yacht_bonus * label["bonus_yachts"]
    upper_sum = sum(filter(None, boxes[: Box.THREE_KIND]))
    card = CardReading(
        tuple(boxes),
        tuple(label.get("offers", [None] * len(boxes))),
        label.get("seat_shown", turn[1]),
        upper_sum if upper_sum < STOCK.upper_bonus_from else None,
    )
    shown = tuple(dice[:5]) if "offers" in label else ()
    return {"card": card, "tray": TrayReading(shown, dice[5])}


def tally(folder: Path, name: str) -> dict[str, Counter[str]]:
    """For each reader, how many of one set it read right, read wrong or could not read."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for screenshot, label in labelled(folder, name):
        expected = truths(label)
        for what, reader in READERS.items():
            reading: object = reader(screenshot.indices)
            if isinstance(reading, PlateReading):
                reading = reading.held  # The labels do not give the roll's number.
            if reading is not None:
                counts[what]["right" if reading == expected.get(what) else "wrong"] += 1
            elif what in expected:
                counts[what]["unread"] += 1
    return dict(counts)


def card_times_ms(repeats: int = 2000) -> tuple[float, float]:
    """CPU time to draw a half-full card, and to read it."""
    boxes, offers = (3, None) * 6 + (22,), (None, 8) * 6 + (None,)
    table = TableView(0, 0, (40, 31), 7, boxes, offers, 9, (2, 2, 4, 4, 6), 3, 1, 495, 1, 0, 99)
    started = time.process_time()
    raws = [draw(View(table, 0, clock)) for clock in range(repeats)]
    drawn = time.process_time()
    for raw in raws:
        read_card(Screenshot(raw).indices)
    return (drawn - started) / repeats * 1000, (time.process_time() - drawn) / repeats * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="?", type=Path, default=Path("../shared/recordings"))
    folder = parser.parse_args().recordings
    if not (folder / "tables.npz").is_file():
        parser.error(f"there are no recordings in {folder}")
    print(f"{'set':<8}{'reader':<12}{'right':>7}{'unread':>8}{'wrong':>7}")
    for name in ("tables", "menus", "throws"):
        for what, count in tally(folder, name).items():
            print(f"{name:<8}{what:<12}{count['right']:>7}{count['unread']:>8}{count['wrong']:>7}")
    print("a card takes {:.2f} ms to draw and {:.2f} ms to read".format(*card_times_ms()))


if __name__ == "__main__":
    main()
