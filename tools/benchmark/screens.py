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

from rig.games.chyacht.player.model import Model
from rig.games.chyacht.player.shown import plate_fields, table_fields
from rig.games.chyacht.rules import STOCK, Box, Card, GameState, Mode, SaveState
from rig.games.chyacht.rules.controls import Cursor, Pad
from rig.games.chyacht.vision.look import Shown, built_in_look
from rig.games.chyacht.wire import decode_state
from rig.protocol.screenshot import Screenshot

Label = dict[str, Any]


def labelled(folder: Path, name: str) -> Iterator[tuple[Screenshot, Label]]:
    lines = (folder / f"{name}.jsonl").read_text().splitlines()
    for raw, line in zip(np.load(folder / f"{name}.npz")["screens"], lines, strict=True):
        yield Screenshot(raw.tobytes()), json.loads(line)


def truths(label: Label) -> list[Shown]:
    """What the screen shows. Two seats may be in either of two modes, so that gives two."""
    if "rolled" in label:
        return [plate_fields([label["rolled"][die] for die in label["held"]], None)]
    if "boxes" in label:
        seats = len(decode_state(label["state"].encode()).totals)
        return [_table_truths(label, mode) for mode in Mode if mode.seats == seats]
    if label["screen"] == "stats":
        return [{f"statistics/{name}": value for name, value in label["stats"].items()}]
    if label["screen"] == "options":
        options = label["options"] | {"cursor": STOCK.menus.options[label["row"]]}
        return [{f"options/{name}": value for name, value in options.items()}]
    return []


def _table_truths(label: Label, mode: Mode) -> Shown:
    state = decode_state(label["state"].encode())
    cards = [Card(STOCK, label["boxes"], label["bonus_yachts"])] * mode.seats
    turn = (state.seat, state.round, state.rolls_left, state.held, state.dice)
    model = Model(SaveState(state.purse, game=GameState(mode, cards, 0, *turn)), Pad(STOCK.timings))
    model.cursor = Cursor(state.focus, state.selection, Box(state.selection))
    fields = table_fields(model, label.get("seat_shown", state.seat))
    for seat, total in enumerate(state.totals, 1):
        fields.pop(name := f"table/total {mode} {seat}", None)
        fields |= {name: total} if mode is not Mode.PARTY4 or total < 100 else {}
    return fields


def tally(folder: Path, name: str) -> dict[str, Counter[str]]:
    """For each kind of field, how often the stock look read it rightly, and how often not."""
    look, counts = built_in_look("firmware"), defaultdict[str, Counter[str]](Counter)
    for screenshot, label in labelled(folder, name):
        tries = [(look.differences(screenshot, it), it) for it in truths(label)]
        wrong, fields = min(tries, key=lambda it: len(it[0]), default=({}, {}))
        for field in filter(look.has, fields):
            counts[field.split()[0]]["wrong" if field in wrong else "right"] += 1
    return dict(counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", nargs="?", type=Path, default=Path("../shared/recordings"))
    folder = parser.parse_args().recordings
    if not (folder / "tables.npz").is_file():
        parser.error(f"there are no recordings in {folder}")
    for name in ("tables", "menus", "throws"):
        started = time.process_time()
        for what, count in tally(folder, name).items():
            print(f"{name:<8}{what:<28}{count['right']:>7} right{count['wrong']:>5} wrong")
        print(f"{name:<8}took {time.process_time() - started:.1f} s of processor time")


if __name__ == "__main__":
    main()
