"""Samples rigs for the body that the core last opened, through the core's own sampler."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from models.common.core import Array, call
from models.common.rig import Rig
from models.common.runtime import run_model
from models.creatures.native import Arrays
from models.creatures.network import RigTransformer, ShippedDecoder, ShippedEncoder

Networks = Callable[[str, Arrays], Arrays]  # from a model's name and its inputs to its outputs
REWARDS = (
    "coverage",
    "containment",
    "sparsity",
    "smoothness",
    "count",
    "symmetry",
    "labels",
    "wholeness",
    "total",
    "disagreement",
    "score",
)


def from_files(folder: Path) -> Networks:
    return lambda model, inputs: run_model(folder / f"{model}.onnx", inputs)


def from_transformer(transformer: RigTransformer) -> Networks:
    encoder, decoder = ShippedEncoder(transformer), ShippedDecoder(transformer)

    @torch.no_grad()
    def run(model: str, inputs: Arrays) -> Arrays:
        network = encoder if model == "rig-encoder" else decoder
        outputs = network(**{name: torch.from_numpy(values) for name, values in inputs.items()})
        return {name: values.numpy() for name, values in zip(network.OUTPUTS, outputs, strict=True)}

    return run


def sample(networks: Networks, seed: int, **settings: float) -> Arrays:
    """Each of `REWARDS` for every sequence. `settings` replace the product's."""
    request = call("rig_start", seed=[seed], **{name: [value] for name, value in settings.items()})
    model = "rig-encoder"
    kept: Arrays = {}
    while request:
        outputs = networks(model, kept | request)
        kept |= {name[5:]: outputs.pop(name) for name in list(outputs) if name.startswith("keep_")}
        model, request = "rig-decoder", call("rig_advance", **outputs)
    return dict(zip(REWARDS, call("rig_score")["rewards"].T, strict=True))


def ranked_rigs(mesh: Rig) -> dict[str, tuple[Rig, Array | None]]:
    """The mesh with no weights and each skeleton, and its skin tokens: `guess`, then "0" for the best."""
    reply, rigs = call("rig_rank"), {}
    for key in (name.removesuffix("_names") for name in reply if name.endswith("_names")):
        names = reply[f"{key}_names"].astype(np.uint8).tobytes().decode().split("\0")[:-1]
        weights = np.zeros((len(mesh.positions), len(names)), np.float32)
        parents, joints = reply[f"{key}_parents"].astype(int), reply[f"{key}_joints"]
        rigs[key] = (
            replace(mesh, names=names, parents=parents, joints=joints, weights=weights),
            reply.get(f"{key}_skin"),
        )
    return rigs
