"""Calibration and the panel check, on the real firmware's screens through two camera models.

Each mount is calibrated from three screens of one kind, then tried on other screens.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from rig.camera.calibration.fit import calibrate
from rig.camera.calibration.geometry import PANEL, Array, grid
from rig.camera.comparison import compare
from rig.camera.pictures import Picture
from rig.protocol.screenshot import Screenshot
from rig.verdict import RigProblem
from rig.virtual.camera import Mount
from rig.virtual.optics import panel_coordinates, photograph
from tools.benchmark.other_camera import OtherCamera

RECORDINGS = Path(__file__).resolve().parents[3] / "shared" / "recordings"
KINDS = ("throws", "cranes", "tables", "menus")
TRIED_ON = ("throws", "throws", "cranes", "tables")


@dataclass(frozen=True)
class Model:
    photograph: Callable[[Picture], Picture]
    panel_point: Callable[[Array], Array]  # The truth, for points of the frame.


@dataclass(frozen=True)
class Trial:
    mean_miss_px: float
    worst_miss_px: float
    colour_error: float
    false_alarms: int
    pips_noticed: int
    calibrate_s: float
    rectify_ms: float


def virtual_model(seed: int) -> Model:
    mount = Mount.careless(seed)

    def panel_point(points: Array) -> Array:
        x, y = cv2.split(points.astype(np.float32))
        truths = [cv2.remap(axis, x, y, cv2.INTER_LINEAR) for axis in panel_coordinates(mount)]
        return np.stack(truths, axis=-1)

    return Model(partial(photograph, mount=mount), panel_point)


def other_model(seed: int, small: bool = False) -> Model:
    camera = OtherCamera(seed, (640, 480), (250, 400), (15, 35)) if small else OtherCamera(seed)
    return Model(camera.photograph, camera.panel_point)


MODELS: dict[str, Callable[[int], Model]] = {
    "the virtual lens, 1280x720": virtual_model,
    "the other camera, 1280x720": other_model,
    "the other camera, 640x480, panel 250-400 px, tilt 15-35": partial(other_model, small=True),
}


def load_screens(folder: Path) -> dict[str, Array]:
    return {kind: np.load(folder / f"{kind}.npz")["screens"].reshape(-1, 8224) for kind in KINDS}


def run_trial(model: Model, screens: dict[str, Array], seed: int) -> Trial:
    random = np.random.default_rng(seed)
    kind = KINDS[seed % len(KINDS)]
    chosen = random.integers(len(screens[kind]), size=3)
    if kind == "cranes":  # Three frames of one throw, which look much alike.
        chosen = chosen[0] // 5 * 5 + np.array([0, 2, 4])
    raws = [*screens[kind][chosen], *(random.choice(screens[each]) for each in TRIED_ON)]
    pictures = [Screenshot(raw.tobytes()).picture for raw in raws]
    pairs = [(model.photograph(picture), picture) for picture in pictures]
    known, unseen = pairs[:3], pairs[3:]

    start = time.process_time()
    calibration = calibrate(known)
    calibrated = time.process_time()
    rectified = [calibration.rectify(photo) for photo, _ in unseen]
    rectify_s = (time.process_time() - calibrated) / len(unseen)

    points, visible = grid()[PANEL], calibration.visible
    found = model.panel_point(calibration.geometry.project(points))
    misses = np.linalg.norm(found - points, axis=-1)[visible]
    errors = [cv2.absdiff(a, b)[visible] for a, (_, b) in zip(rectified, unseen, strict=True)]
    pips = [_with_a_pip(picture, calibration.judged, random) for _, picture in unseen]
    return Trial(
        mean_miss_px=float(misses.mean()),
        worst_miss_px=float(misses.max()),
        colour_error=float(np.mean(errors)),
        false_alarms=sum(not compare(calibration, *pair).matches for pair in unseen),
        pips_noticed=sum(
            bool(compare(calibration, photo, picture).wrong[place])
            for (photo, _), (picture, place) in zip(unseen, pips, strict=True)
        ),
        calibrate_s=calibrated - start,
        rectify_ms=rectify_s * 1000,
    )


def _with_a_pip(
    picture: Picture, judged: Array, random: np.random.Generator
) -> tuple[Picture, tuple[int, int]]:
    """One pixel of a die's colour, changed to that of its pips."""
    bright = (picture.max(axis=2) > 230) & judged
    y, x = random.choice(np.argwhere(bright)).tolist()
    changed = picture.copy()
    changed[y, x] = 0 if picture[y, x, 1] > 150 else 255
    return changed, (y, x)


def report(name: str, trials: Sequence[Trial], mounts: int) -> None:
    print(f"{name}: {len(trials)} of {mounts} mounts calibrated")
    figures = {
        "mean miss, panel px": [trial.mean_miss_px for trial in trials],
        "worst pixel's miss": [trial.worst_miss_px for trial in trials],
        "colour error of 255": [trial.colour_error for trial in trials],
        "calibrate, CPU s": [trial.calibrate_s for trial in trials],
        "rectify, CPU ms": [trial.rectify_ms for trial in trials],
    }
    for figure, values in figures.items():
        print(f"  {figure:<22}median {np.median(values):6.2f}   worst {max(values):6.2f}")
    frames = len(trials) * len(TRIED_ON)
    print(f"  sound frames that differ  {sum(each.false_alarms for each in trials)} of {frames}")
    print(f"  one wrong pixel noticed   {sum(each.pips_noticed for each in trials)} of {frames}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mounts", type=int, default=40, help="for each camera model")
    parser.add_argument("--seed", type=int, default=1000, help="of the first mount")
    parser.add_argument("--recordings", type=Path, default=RECORDINGS)
    arguments = parser.parse_args()
    if not arguments.recordings.is_dir():
        parser.error(f"the recordings are not in {arguments.recordings}")
    cv2.setNumThreads(1)
    screens = load_screens(arguments.recordings)
    for name, make_model in MODELS.items():
        trials = []
        for seed in range(arguments.seed, arguments.seed + arguments.mounts):
            try:
                trials.append(run_trial(make_model(seed), screens, seed))
            except RigProblem as problem:
                print(f"mount {seed}: {problem}")
        report(name, trials, arguments.mounts)


if __name__ == "__main__":
    main()
