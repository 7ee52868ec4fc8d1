import argparse
import random
from pathlib import Path

import cv2
import torch

from rig.games.chyacht.vision.networks import MODELS
from tools.train.batches import face_batches, finder_batches
from tools.train.fit import export, fit
from tools.train.networks import FaceReader, Finder

# Network, its examples, batch size, steps.
RECIPES = {
    "finder": (Finder, finder_batches, 16, 5_000),
    "faces": (FaceReader, face_batches, 128, 6_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tools.train",
        description="Train the dice reader on drawings alone. The defaults make the shipped model.",
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=RECIPES, help="train one of the two networks")
    parser.add_argument("--effort", type=float, default=1, help="share of the usual steps to take")
    parser.add_argument("--out", type=Path, default=MODELS, help="folder for the ONNX files")
    options = parser.parse_args()

    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for name in [options.only] if options.only else RECIPES:
        make_network, make_batches, size, steps = RECIPES[name]
        torch.manual_seed(options.seed)
        network = make_network()
        batches = make_batches(random.Random(f"{name} {options.seed}"), size)
        fit(network, batches, max(1, round(steps * options.effort)))
        export(network, options.out / f"{name}.onnx")
        print(f"wrote {options.out / name}.onnx", flush=True)


if __name__ == "__main__":
    main()
