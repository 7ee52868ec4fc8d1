import argparse
import random
from pathlib import Path

import cv2
import torch

from rig.games.chyacht.vision.networks import MODELS
from tools.train.batches import batches, face_examples, finder_examples
from tools.train.fit import export, fit
from tools.train.networks import FaceReader, Finder

# Network, its examples, batch size, steps.
RECIPES = {
    "finder": (Finder, finder_examples, 16, 5_000),
    "faces": (FaceReader, face_examples, 128, 6_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m tools.train",
        description="Train the dice reader's finder and face network on drawings alone.",
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=RECIPES, help="train one of the two networks")
    parser.add_argument("--effort", type=float, default=1, help="share of the usual steps to take")
    parser.add_argument("--out", type=Path, default=MODELS, help="folder for the ONNX files")
    parser.add_argument("--weights", type=Path, help="folder to keep weights in, and go on from")
    options = parser.parse_args()

    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    for name in [options.only] if options.only else RECIPES:
        make_network, make_examples, size, steps = RECIPES[name]
        torch.manual_seed(options.seed)
        network = make_network()
        kept = options.weights and options.weights / f"{name}.pt"
        if kept and kept.exists():
            network.load_state_dict(torch.load(kept))
        examples = batches(make_examples, random.Random(f"{name} {options.seed}"), size)
        fit(network, examples, max(1, round(steps * options.effort)))
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            torch.save(network.state_dict(), kept)
        export(network, options.out / f"{name}.onnx")
        print(f"wrote {options.out / name}.onnx", flush=True)


if __name__ == "__main__":
    main()
