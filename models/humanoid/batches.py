"""Draws examples, and shows them from new angles."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.common.core import Array
from models.common.rig import Random, turn
from models.humanoid.examples import PATH_STEP, Examples


def tensor(values: Array) -> Tensor:
    return torch.from_numpy(np.asarray(values, np.float32))


def jitter(rng: Random, count: int, degrees: list[float], squash: float) -> Array:
    """(count, 3, 3) matrices for row vectors, which turn and stretch a little."""
    matrices: Array = np.exp(rng.normal(0, squash, (count, 3, 1))) * turn(rng.normal(0, degrees, (count, 3)))
    return matrices


def move(points: Tensor, matrices: Tensor) -> Tensor:
    """Applies each example's matrix to all of its vectors."""
    return (points.flatten(1, -2) @ matrices).view_as(points)


def view(patches: Array, girths: Array, matrices: Tensor) -> dict[str, Tensor]:
    points, normals = tensor(patches).split(3, -1)
    normals = functional.normalize(move(normals, matrices.inverse().mT), dim=-1)
    return {"patches": torch.cat([move(points, matrices), normals], -1), "girths": tensor(girths)}


def view_bodies(examples: Examples, rows: Array, count: int, matrices: Array) -> dict[str, Tensor]:
    """The first `count` patches, turned upright and then by `matrices`."""
    whole = tensor(examples["any_axes"][rows] @ matrices)
    inputs = view(examples["any_patches"][rows, :count], examples["any_girths"][rows, :count], whole)
    return inputs | {"paths": tensor(examples["any_paths"][rows, :count, :count]) * PATH_STEP}


def part_loss(logits: Tensor, parts: Tensor) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, 1), parts.flatten())


def joint_losses(
    out: dict[str, Tensor], joints: Tensor, weights: Tensor, parts: Tensor, voters: Array
) -> dict[str, Tensor]:
    """`weights` is (batch, joints), and `voters` says which parts vote for which joints."""
    weights = weights / weights.sum()
    misses = (out["joints"] - joints).norm(dim=2)
    example, patch, joint = torch.from_numpy(voters)[parts].nonzero(as_tuple=True)
    vote_misses = (out["votes"][example, patch, joint] - joints[example, joint]).norm(dim=1)
    return {
        "joints": 10 * (weights * misses).sum(),
        "voted": 4 * (weights * (out["voted"] - joints).norm(dim=2)).sum(),
        "votes": 4 * (weights[example, joint] * vote_misses).sum() / weights[example, joint].sum(),
        "parts": 0.5 * part_loss(out["parts"], parts),
        "doubts": (weights * (out["doubts"] - misses.detach()).abs()).sum(),
    }
