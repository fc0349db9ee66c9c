"""Shows a batch of clouds turned, stretched and mirrored. Matrices are for row vectors."""

from argparse import Namespace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.bodies.labels import MIRRORED
from models.clouds.examples import PATH_STEP
from models.clouds.shards import Batch
from models.common.core import Array
from models.common.rig import Random, turn
from models.common.training import DEVICE

_COARSE_PATCHES = (128, 192)
_MIRRORED = torch.from_numpy(MIRRORED).to(DEVICE)


def tensor(values: Array) -> Tensor:
    copy = torch.from_numpy(np.array(values, np.float32))
    # A copy from pageable memory would wait for the GPU.
    return copy.pin_memory().to(DEVICE, non_blocking=True) if DEVICE.type == "cuda" else copy


def jitter(rng: Random, count: int, degrees: list[float], squash: float) -> Array:
    """(count, 3, 3) matrices that turn and stretch a little. Half of them also mirror x."""
    scales = np.exp(rng.normal(0, squash, (count, 3, 1)))
    scales[:, 0] *= rng.choice([-1, 1], (count, 1))
    matrices: Array = scales * turn(rng.normal(0, degrees, (count, 3)))
    return matrices


def move(points: Tensor, matrices: Array) -> Tensor:
    """Applies each example's matrix to all of its vectors."""
    return (points.float().flatten(1, -2)[..., None] * tensor(matrices)[:, None]).sum(2).view(points.shape)


def _roughened(patches: Tensor, rng: Random) -> Tensor:
    """With noise in the normals, such as fur, folds and carving leave."""
    spreads = np.repeat(rng.uniform(0, [0.004, 0.25], (len(patches), 2)), 3, 1)
    return patches + torch.randn_like(patches) * tensor(spreads).view(-1, *[1] * (patches.dim() - 2), 6)


def varied(batch: Batch, rng: Random) -> Batch:
    """A rougher surface, and other proportions by a warp that keeps the floor flat and the body even."""
    count = len(batch["patches"])
    sizes = tensor(rng.normal(0, [0.08, 0.05, 0.08, 0.05], (count, 1, 4)))
    rates, phases = (tensor(rng.uniform(low, high, (count, 1, 4))) for low, high in ((1, 3), (0, 2 * np.pi)))

    def warped(points: Tensor) -> Tensor:
        x, y, z = points.flatten(1, -2).unbind(2)
        wide, rise, deep, ahead = (sizes * (rates * torch.stack([y, y, y, z], 2) + phases).sin()).unbind(2)
        return torch.stack([x * wide.exp(), y + rise, z * deep.exp() + ahead], 2).view(points.shape)

    patches = _roughened(batch["patches"].float(), rng)
    changed = {"patches": torch.cat([warped(patches[..., :3]), patches[..., 3:]], -1)}
    changed |= {name: warped(batch[name]) for name in ("joints", "animal_joints") if name in batch}
    if "hand_patches" in batch:
        changed["hand_patches"] = _roughened(batch["hand_patches"].float(), rng)
    return batch | changed


def draw_patches(rng: Random, options: Namespace, full: int) -> int:
    return int(rng.choice(_COARSE_PATCHES)) if rng.random() < options.coarse else full


def first_patches(batch: Batch, count: int) -> Batch:
    """A coarser and cheaper look at the same bodies."""
    cut = {name: batch[name][:, :count] for name in ("patches", "girths", "labels") if name in batch}
    return batch | cut | {"paths": batch["paths"][:, :count, :count]}


def view(patches: Tensor, girths: Tensor, matrices: Array) -> dict[str, Tensor]:
    normals = functional.normalize(move(patches[..., 3:], np.linalg.inv(matrices).mT), dim=-1)
    return {"patches": torch.cat([move(patches[..., :3], matrices), normals], -1), "girths": girths.float()}


def view_bodies(batch: Batch, matrices: Array) -> dict[str, Tensor]:
    return view(batch["patches"], batch["girths"], matrices) | {"paths": batch["paths"] * PATH_STEP}


def where_mirrored(matrices: Array, mirrored: Tensor, plain: Tensor) -> Tensor:
    is_mirrored = tensor(np.linalg.det(matrices)) < 0
    return torch.where(is_mirrored.view(-1, *[1] * (plain.dim() - 1)), mirrored, plain)


def view_labels(batch: Batch, matrices: Array) -> Tensor:
    labels = batch["labels"].long()
    return where_mirrored(matrices, _MIRRORED[labels], labels)
