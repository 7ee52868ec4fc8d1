"""The training loop, and writing its result as ONNX."""

import io
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import nn

from rig.files.storage import write_atomically
from tools.train.batches import Batch
from tools.train.networks import Network, example_input

MUON_RATE = 0.02
ADAM_RATE = 0.004
WARM_UP_STEPS = 50
REPORTS = 20


def fit(network: Network, batches: Iterator[Batch], steps: int) -> None:
    """Muon trains the inner convolutions, in far fewer steps than Adam needs; Adam has the rest."""
    network.to(memory_format=torch.channels_last)
    kernels = [
        layer.weight
        for layer in network.modules()
        if isinstance(layer, nn.Conv2d) and layer.in_channels > 3 and layer.kernel_size[0] > 1
    ]
    matrices = [nn.Parameter(_as_matrix(kernel.data)) for kernel in kernels]
    others = [p for p in network.parameters() if all(p is not kernel for kernel in kernels)]
    optimisers = (
        torch.optim.Muon(matrices, lr=MUON_RATE, weight_decay=0.02, momentum=0.9),
        torch.optim.AdamW(others, lr=ADAM_RATE, weight_decay=0.01),
    )
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
        )
        for optimiser in optimisers
    ]
    losses = []
    for step in range(1, steps + 1):
        pictures, *labels = map(torch.from_numpy, next(batches))
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            answers = network(pictures.permute(0, 3, 1, 2).float())
        loss = network.loss(tuple(answer.float() for answer in answers), *labels)
        network.zero_grad()
        loss.backward()
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = _as_matrix(kernel.grad)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        losses.append(loss.item())
        if step % max(steps // REPORTS, 1) == 0:
            mean, minutes = sum(losses) / len(losses), time.process_time() / 60
            print(f"step {step}/{steps}  loss {mean:.4f}  {minutes:.1f} core-minutes", flush=True)
            losses.clear()


def export(network: Network, path: Path) -> None:
    file = io.BytesIO()
    torch.onnx.export(
        network.eval().to(memory_format=torch.contiguous_format),
        (example_input(network),),
        file,
        input_names=["pictures"],
        output_names=list(network.outputs),
        dynamic_axes={name: {0: "batch"} for name in ("pictures", *network.outputs)},
        opset_version=13,
        dynamo=False,
    )
    write_atomically(path, file.getvalue())


def _as_matrix(kernel: torch.Tensor) -> torch.Tensor:
    """A view of the same memory, since Muon takes only matrices."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)
