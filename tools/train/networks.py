"""The two networks and their losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rig.games.chyacht.vision.networks import NO_DIE, PATCH_PX
from tools.train.batches import FAR_PX, NEAR_PX


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Finder(nn.Module):
    """Finds and sizes the thrown dice and the held ones, and tells whether the cam is at rest."""

    input_px = 128
    outputs = ("cells", "at_rest")

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_layer(3, 16, 2, 4), _layer(16, 32, 2), _layer(32, 32))
        self.coarse = nn.Sequential(_layer(32, 48, 2), _layer(48, 48))
        self.enlarge = nn.Sequential(_layer(48, 32), nn.Upsample(scale_factor=2))
        self.cells = nn.Sequential(_layer(32, 32), nn.Conv2d(32, 5, 1))
        self.at_rest = nn.Sequential(
            _layer(48, 32, 2), _layer(32, 32, 2), nn.MaxPool2d(4), nn.Flatten(), nn.Linear(32, 1)
        )
        # Nearly every cell is empty, and an edge is about e to the 2.5 pixels.
        self.cells[-1].bias.data = torch.tensor([-5, -5, 0, 0, 2.5])

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        fine = self.stem(pictures * (1 / 64) - 1.5)
        coarse = self.coarse(fine)
        return self.cells(fine + self.enlarge(coarse)), self.at_rest(coarse)

    @staticmethod
    def loss(answers: tuple[Tensor, ...], nearest: Tensor, at_rest: Tensor) -> Tensor:
        cells, nearest = answers[0][at_rest], nearest[at_rest]
        kinds, geometry = nearest[:, :2], nearest[:, 2:]
        distance = geometry[:, :2].square().sum(dim=1, keepdim=True).sqrt()
        near, far = distance < NEAR_PX, distance > (geometry[:, 2:].exp() * 0.4).clamp(min=FAR_PX)
        found = functional.binary_cross_entropy_with_logits(
            cells[:, :2], near * kinds, (near | far | (kinds == 0)).float(), reduction="sum"
        )
        placed = functional.smooth_l1_loss(cells[:, 2:], geometry, reduction="none", beta=0.3)
        placed = (placed * torch.tensor([1, 1, 4]).view(3, 1, 1) * ~far).sum()
        rested = functional.binary_cross_entropy_with_logits(answers[1][:, 0], at_rest.float())
        return (found + placed / 6) / near.sum().clamp(min=1) + rested / 2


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
        self.faces = nn.Sequential(_layer(64, 32, 2), nn.Flatten(), nn.Linear(32 * 3 * 3, 8))
        # Being asked where the top and its pips are teaches far faster than the face alone.
        self.maps = nn.Sequential(nn.Conv2d(48, 8, 1), nn.PixelShuffle(2))
        self.coarse_maps = nn.Sequential(nn.Conv2d(64, 32, 1), nn.PixelShuffle(4))
        nn.init.constant_(self.coarse_maps[0].bias[:16], -4)

    def forward(self, patches: Tensor) -> tuple[Tensor, ...]:
        features = self.stem(patches)
        fine = features + self.fine(features)
        coarse = self.shrink(fine)
        coarse = coarse + self.coarse(coarse)
        if self.training:
            return self.faces(coarse), self.maps(fine) + self.coarse_maps(coarse)
        return (self.faces(coarse),)

    @staticmethod
    def loss(answers: tuple[Tensor, ...], faces: Tensor, marks: Tensor) -> Tensor:
        steps = torch.arange(PATCH_PX) + 0.5
        across, down = (steps - marks[:, :, axis, None] for axis in (0, 1))
        spots = [torch.exp(-(way[:, 4:].square() / 1.3).clamp(max=20)) for way in (down, across)]
        pips = (spots[0].transpose(1, 2) @ spots[1]).clamp(max=1)
        sides = functional.normalize(marks[:, :4].roll(-1, 1) - marks[:, :4], dim=2)[
            ..., None, None
        ]
        inward = sides[:, :, 0] * down[:, :4, :, None] - sides[:, :, 1] * across[:, :4, None]
        depth = torch.maximum(inward.amin(dim=1), -inward.amax(dim=1))
        top = (depth + 0.5).clamp(0, 1) * (faces != NO_DIE).view(-1, 1, 1)
        pips_loss, top_loss = (
            functional.binary_cross_entropy_with_logits(answers[1][:, layer], truth)
            for layer, truth in enumerate((pips, top))
        )
        return functional.cross_entropy(answers[0], faces) + 40 * pips_loss + 10 * top_loss


Network = Finder | FaceReader


def example_input(network: Network) -> Tensor:
    return torch.zeros(1, 3, network.input_px, network.input_px)
