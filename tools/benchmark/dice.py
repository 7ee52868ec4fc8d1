"""How well and how fast `read_dice` reads the real firmware's recordings, none of which it saw."""

import argparse
import itertools
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import cv2

from rig.camera.calibration.fit import calibrate
from rig.camera.pictures import Picture
from rig.games.chyacht.vision.dice import DiceReading, read_dice
from rig.protocol.screenshot import Screenshot
from rig.verdict import RigError
from rig.virtual.camera import Mount
from rig.virtual.optics import photograph
from tools.benchmark.other_camera import OtherCamera
from tools.benchmark.recorded_throws import RecordedThrow, SoakStatistics, load_screens, load_throws

Shoot = Callable[[Picture], Picture]

RECORDINGS = Path(__file__).resolve().parents[3] / "shared" / "recordings"
THROWS_PER_CAMERA = 20


def virtual_camera(seed: int) -> Shoot:
    mount, shots = Mount.careless(seed), itertools.count()
    return lambda picture: photograph(picture, mount, next(shots))


def other_camera(seed: int) -> Shoot:
    return OtherCamera(seed).photograph


def read_screenshots(throws: list[RecordedThrow]) -> SoakStatistics:
    tally = SoakStatistics()
    for throw in throws:
        tally.add(throw, read_dice(*throw.pictures))
    return tally


def read_photos(
    throws: list[RecordedThrow], camera: Callable[[int], Shoot], folder: Path
) -> SoakStatistics:
    """Every few throws get a newly mounted camera, calibrated on a menu, a table and a throw."""
    screens = [load_screens(folder, name) for name in ("menus", "tables", "throws")]
    tally = SoakStatistics()
    for seed, start in enumerate(range(0, len(throws), THROWS_PER_CAMERA)):
        shoot, chance = camera(seed), random.Random(seed)
        known = [Screenshot(chance.choice(kind)).picture for kind in screens]
        batch = throws[start : start + THROWS_PER_CAMERA]
        try:
            rectify = calibrate([(shoot(picture), picture) for picture in known]).rectify
        except RigError as error:
            print(f"  camera {seed} was not calibrated, so its throws are unsure: {error.cause}")
            readings = [DiceReading(why=error.cause)] * len(batch)
        else:
            readings = [read_dice(*(rectify(shoot(p)) for p in each.pictures)) for each in batch]
        for throw, reading in zip(batch, readings, strict=True):
            tally.add(throw, reading)
    return tally


def other_screens_read(folder: Path) -> str:
    screens = [raw for name in ("tables", "menus") for raw in load_screens(folder, name)]
    sure = sum(read_dice(Screenshot(raw).picture).sure for raw in screens)
    return f"{sure} of {len(screens)} taken for dice"


def time_a_frame(throws: list[RecordedThrow]) -> str:
    times_ms = []
    for throw in throws:
        picture = throw.pictures[0]
        started = time.process_time()
        read_dice(picture)
        times_ms.append(1000 * (time.process_time() - started))
    slow_ms = statistics.quantiles(times_ms, n=100)[-1]
    return f"{statistics.mean(times_ms):.1f} ms of one core (99th percentile {slow_ms:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmark.dice", description=__doc__)
    parser.add_argument("--recordings", type=Path, default=RECORDINGS)
    parser.add_argument("--photos", type=int, default=1200, help="cranes to photograph, or 0")
    options = parser.parse_args()
    folder = options.recordings
    if not (folder / "cranes.npz").is_file():
        parser.error(f"there are no recordings in {folder}")

    cv2.setNumThreads(1)
    cranes, throws = load_throws(folder, "cranes"), load_throws(folder, "throws")
    print("cranes, five frames:", read_screenshots(cranes), flush=True)
    print("throws, one frame:", read_screenshots(throws), flush=True)
    print("tables and menus:", other_screens_read(folder))
    print("one frame:", time_a_frame(throws[:500]), flush=True)
    if options.photos > 0:
        for name, camera in (("virtual", virtual_camera), ("other", other_camera)):
            tally = read_photos(cranes[: options.photos], camera, folder)
            print(f"cranes through the {name} camera:", tally, flush=True)


if __name__ == "__main__":
    main()
