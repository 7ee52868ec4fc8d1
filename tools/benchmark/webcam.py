"""The whole dice check, through cheap webcams with their automatics on, on sound and faulty panels.

The rig's own runner plays on the board. Only the camera is a model, and its clock is simulated.
"""

import argparse
import json
import math
import os
import random
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Generator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from rig.camera.camera import Camera
from rig.camera.pictures import Picture
from rig.games.chyacht.player.player import Player
from rig.runner.runner import Case, run_test
from rig.shelf.board import Board
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import Needs, Result, Verdict
from tools.benchmark.webcam_model import Traits, Webcam, decode

Show = Callable[[Picture], Picture]

SOURCE = "model://webcam"
FRAME_S = 0.25
FELTS = ("green", "blue", "red", "purple")


class ModelledCamera(Camera):
    """A stream, so that nothing can be locked. It looks at the board only when it is asked to."""

    def __init__(self, webcam: Webcam, screen: Callable[[], Picture]) -> None:
        super().__init__(SOURCE)
        self.show: Show = np.copy
        self._webcam, self._screen = webcam, screen
        self._now_s = 0.0
        self._coming: deque[tuple[float, Picture]] = deque()
        self._aim(screen())
        self._gains = self._wanted
        self._latest = screen()

    def clock(self) -> float:
        return self._now_s

    def frames(self) -> Generator[Picture, None, None]:
        shown = np.ascontiguousarray(self.show(self._screen()))
        if not np.array_equal(shown, self._latest):
            self._latest = shown
            self._coming.append((self._now_s + self._webcam.traits.late_s, shown))
        while True:
            self._now_s += FRAME_S
            while self._coming and self._coming[0][0] < self._now_s:
                self._aim(self._coming.popleft()[1])
            yield self._frame()

    def _aim(self, shown: Picture) -> None:
        self._light = self._webcam.light(shown)
        self._wanted = self._webcam.gains(self._light)
        self._shots: deque[Picture] = deque()

    def _frame(self) -> Picture:
        webcam = self._webcam
        if self._gains is not self._wanted:
            left = (self._gains / self._wanted) ** math.exp(
                -FRAME_S / (webcam.traits.adapting_s + 1e-9)
            )
            is_there = np.abs(np.log(left)).max() < 0.1
            self._gains = self._wanted if is_there else self._wanted * left
            self._shots.clear()
        if not self._shots:
            self._levels = webcam.expose(self._light, self._gains)
        if len(self._shots) < (1 if webcam.traits.denoising == "still" else 2):
            self._shots.append(decode(webcam.encode(self._levels)))
        else:
            self._shots.rotate(-1)
        return self._shots[-1]


def panel_faults(chance: random.Random) -> dict[str, Show]:
    pixels, axis = chance.choice([-3, -2, -1, 1, 2, 3]), chance.randrange(2)
    blank = chance.choice([0, 0, 255])
    return {
        "dead": lambda picture: np.full_like(picture, blank),
        "shifted": lambda picture: np.roll(picture, pixels, axis),
        "swapped": lambda picture: picture[..., ::-1],
    }


class Mount:
    """One camera in front of the board."""

    def __init__(self, shelf: Shelf, board: Board, traits: Traits) -> None:
        self._shelf, self._chance = shelf, random.Random(traits.seed)
        self.camera = ModelledCamera(Webcam(traits), lambda: board.connection.screenshot().picture)
        board.open_camera = lambda: self.camera
        board.camera_is_missing = lambda: False

    def throw(self, fault_in_the_throw: Show | None = None) -> Result:
        """One test: a throw of some of the dice, by any seat on any felt."""
        chance = self._chance
        seed, felt, seat = chance.randrange(1, 10**6), chance.choice(FELTS), chance.randrange(4)
        shake_ticks = chance.randrange(5, 60)
        held = chance.sample(range(1, 6), chance.choice([0, 0, 1, 2, 3, 4]))

        def test(player: Player) -> None:
            player.new_game("party4", seed=seed, felt=felt)
            for _ in range(seat):
                player.roll()
                player.score("chance")
            if held:
                player.roll()
                player.hold(held)
            show = self.camera.show
            self.camera.show = fault_in_the_throw or show
            try:
                player.roll(see=True, shake_ticks=shake_ticks)
            finally:
                self.camera.show = show

        return run_test(self._shelf, test, Case("throw", "throw", needs=Needs(camera=True)))

    def throw_uncalibrated(self, fault: Show) -> Result:
        """The panel was faulty before the camera ever saw it."""
        self.camera.calibration, self.camera.calibrated = None, False
        self.camera.show = fault
        return self.throw()


def try_mount(mount: Mount, seed: int, throws: int, with_faults: bool) -> Counter[str]:
    tally: Counter[str] = Counter()
    for _ in range(throws):
        result = mount.throw()
        tally.update(["sound throws", f"sound throws {result.verdict}"])
        tally.update(f"not checked: {each.check}" for each in result.findings.not_checked)
        tally["retries"] += len(result.findings.retries)
        for trouble in [retry.cause for retry in result.findings.retries] + [result.summary]:
            if trouble:
                print(f"    {trouble}")
        if mount.camera.calibration is None:
            return tally
    faults = panel_faults(random.Random(seed)) if with_faults else {}
    results = {f"{name} in a throw": mount.throw(show) for name, show in faults.items()}
    for name in list(faults)[1 + seed % 2 :][:1]:
        results[f"{name} from the start"] = mount.throw_uncalibrated(faults[name])
    for name, result in results.items():
        tally[f"{name}: {result.verdict}"] += 1
        if result.verdict is not Verdict.FAILED or name.split()[0] not in _words(result):
            print(f"    {name}: {result.verdict}, {result.summary}")
    return tally


def _words(result: Result) -> str:
    return result.summary.replace("miscoloured", "swapped")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmark.webcam", description=__doc__)
    parser.add_argument("--sim", type=Path, help="the game's PC build, instead of a virtual board")
    parser.add_argument("--mounts", type=int, default=20)
    parser.add_argument("--throws", type=int, default=20, help="on each mount's sound panel")
    parser.add_argument("--panel", type=float, nargs=2, default=(280, 650), metavar="PX")
    parser.add_argument("--blur", type=float, help="in panel pixels, instead of 0.3 to 0.6")
    parser.add_argument("--seed", type=int, default=100, help="of the first mount")
    parser.add_argument("--no-faults", action="store_true")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as home:
        os.environ["RIG_HOME"] = home
        way = {"sim": [str(options.sim.resolve())]} if options.sim else {"virtual": True}
        boards = [{"name": "board", "camera": SOURCE, **way}]
        shelf_file = Path(home, "shelf.yaml")
        shelf_file.write_text(json.dumps({"boards": boards}), encoding="utf-8")
        with open_shelf(ShelfRequest(shelf_file=str(shelf_file))) as shelf:
            for n, panel_px in enumerate(np.geomspace(*options.panel, options.mounts)):
                traits = Traits.drawn(options.seed + n, panel_px)
                traits = replace(traits, blur=options.blur or traits.blur)
                print(f"mount {traits.seed}: {traits}", flush=True)
                with shelf.lease() as board:
                    mount = Mount(shelf, board, traits)
                total += try_mount(mount, traits.seed, options.throws, not options.no_faults)
    for name, count in sorted(total.items()):
        print(f"{name:<40}{count:5}")


if __name__ == "__main__":
    main()
