"""The exported surface network, for the trainings that take its labels as inputs."""

import argparse

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.bodies.labels import Label
from models.clouds.encoder import Encoder
from models.clouds.shards import Batch, arguments
from models.clouds.views import view_bodies
from models.common.export import load_exported
from models.common.training import DEVICE, mixed_precision
from models.surface.network import SurfaceNetwork


def labelled_arguments(description: str | None, steps: int) -> argparse.ArgumentParser:
    parser = arguments(description, steps, batch=128)
    parser.add_argument("--surface-scale", type=float, default=1, help="the --scale of surface.onnx")
    return parser


class Teacher:
    """Labels each example once, since that costs as much as learning from it."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._surface = SurfaceNetwork(options.surface_scale).eval()
        load_exported(self._surface, options.out / "surface.onnx")
        self._surface.to(DEVICE)
        self._known: dict[int, Tensor] = {}

    def lend(self, encoder: Encoder) -> None:
        """Starts an encoder of the same width from the surface network's. Its labels start unheard."""
        weights = self._surface.encoder.state_dict()
        weights["patch.weight"] = functional.pad(weights["patch.weight"], (0, len(Label)))
        encoder.load_state_dict({name: weights[name] for name in encoder.state_dict()})

    def labelled(self, batch: Batch) -> Batch:
        """With `chances` of every point's labels."""
        numbers = batch["numbers"].tolist()
        if new := [row for row, number in enumerate(numbers) if number not in self._known]:
            clouds = {name: batch[name][new] for name in ("patches", "girths", "paths")}
            with torch.no_grad(), mixed_precision():
                chances = self._surface(**view_bodies(clouds, np.tile(np.eye(3), (len(new), 1, 1))))[0]
            self._known |= dict(zip((numbers[row] for row in new), chances.half(), strict=True))
        return batch | {"chances": torch.stack([self._known[number] for number in numbers])}
