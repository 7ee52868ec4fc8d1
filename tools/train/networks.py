"""The two networks and their losses. Both take BGR values from 0 to 255."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rig.games.chyacht.vision.networks import PATCH_PX
from tools.train.batches import FAR_PX, NEAR_PX


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _centred(pictures: Tensor) -> Tensor:
    return pictures * (1 / 64) - 1.5


class Finder(nn.Module):
    """Finds the top faces, counts the dice on the plate, and tells whether the cam is at rest."""

    input_px = 128
    outputs = ("cells", "at_rest", "held")

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_layer(3, 16, 2, 4), _layer(16, 32, 2), _layer(32, 32))
        self.cells = nn.Sequential(_layer(32, 32), _layer(32, 32), nn.Conv2d(32, 3, 1))
        self.at_rest = nn.Sequential(
            _layer(32, 16, 2), _layer(16, 16, 2), _layer(16, 32, 2), nn.Flatten(), nn.Linear(512, 1)
        )
        self.held = nn.Sequential(_layer(32, 8, 1, 1), nn.Flatten(), nn.Linear(8 * 6 * 11, 5))
        nn.init.constant_(self.cells[-1].bias[:1], -5)  # Nearly every cell is empty.

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        features = self.stem(_centred(pictures))
        return self.cells(features), self.at_rest(features), self.held(features[:, :, :6, :11])

    @staticmethod
    def loss(answers: tuple[Tensor, ...], ways: Tensor, at_rest: Tensor, held: Tensor) -> Tensor:
        cells, ways = answers[0][at_rest], ways[at_rest]
        distance = ways.square().sum(dim=1).sqrt()
        near, far = distance < NEAR_PX, distance > FAR_PX
        found = functional.binary_cross_entropy_with_logits(
            cells[:, 0], near.float(), (near | far).float(), reduction="sum"
        )
        placed = functional.smooth_l1_loss(cells[:, 1:], ways, reduction="none", beta=0.3)
        return (
            (found + placed.sum(dim=1)[~far].sum() / 4) / near.sum().clamp(min=1)
            + functional.binary_cross_entropy_with_logits(answers[1][:, 0], at_rest.float())
            + functional.cross_entropy(answers[2][at_rest], held[at_rest]) / 2
        )


class FaceReader(nn.Module):
    """Reads the top face in the middle of a patch."""

    input_px = PATCH_PX
    outputs = ("faces",)

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_layer(3, 32), _layer(32, 48, 2))
        self.fine = nn.Sequential(_layer(48, 48), _layer(48, 48))
        self.shrink = _layer(48, 64, 2)
        self.coarse = nn.Sequential(_layer(64, 64), _layer(64, 64))
        self.faces = nn.Sequential(_layer(64, 32, 2), nn.Flatten(), nn.Linear(32 * 3 * 3, 7))

    def forward(self, patches: Tensor) -> tuple[Tensor, ...]:
        features = self.stem(_centred(patches))
        features = self.shrink(features + self.fine(features))
        return (self.faces(features + self.coarse(features)),)

    @staticmethod
    def loss(answers: tuple[Tensor, ...], faces: Tensor) -> Tensor:
        return functional.cross_entropy(answers[0], faces)


Network = Finder | FaceReader


def example_input(network: Network) -> Tensor:
    return torch.zeros(1, 3, network.input_px, network.input_px)
