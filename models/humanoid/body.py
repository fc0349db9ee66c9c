"""Trains and exports the fine pass, which places a humanoid's joints."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.common.core import Array
from models.common.export import export
from models.common.rig import Random
from models.common.training import train
from models.humanoid.batches import jitter, joint_losses, move, tensor, view_bodies
from models.humanoid.examples import Examples, arguments, load_examples
from models.humanoid.labels import JOINT_TWINS, JOINTS, LIMBS, PART_TWINS, VOTES
from models.humanoid.networks import BodyNetwork

PATCHES = 256
_BATCH = 10
_IMPORTANCE = np.where(np.isin(range(len(JOINTS)), LIMBS), 1, 0.4)


def batch(
    examples: Examples, figures: Array, matrices: Array, patches: int
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    rows = np.flatnonzero(examples["any_is_figure"])[figures]
    labels = {name: examples[f"body_{name}"][figures] for name in ("joints", "facing", "known", "parts")}
    labels["parts"] = labels["parts"][:, :patches].astype(int)
    for mirrored in np.flatnonzero(np.linalg.det(matrices) < 0):
        labels["parts"][mirrored] = np.take(PART_TWINS, labels["parts"][mirrored])
        for name in ("joints", "facing", "known"):
            labels[name][mirrored] = labels[name][mirrored, JOINT_TWINS]
    whole = tensor(examples["any_axes"][rows] @ matrices)
    return view_bodies(examples, rows, patches, matrices), {
        "joints": move(tensor(labels["joints"]), whole),
        "facing": functional.normalize(move(tensor(labels["facing"]), whole), dim=2),
        "known": tensor(labels["known"]),
        "parts": torch.from_numpy(labels["parts"]),
    }


def losses(network: BodyNetwork, examples: Examples, rng: Random) -> dict[str, Tensor]:
    matrices = jitter(rng, _BATCH, [5, 9, 3], squash=0.07)
    matrices[:, :, 0] *= rng.choice([-1, 1], (_BATCH, 1))
    # Fewer patches are a coarser look at the same body, and cheaper.
    patches = int(rng.choice([144, 192, PATCHES], p=[0.4, 0.3, 0.3]))
    inputs, labels = batch(
        examples, rng.integers(len(examples["body_joints"]), size=_BATCH), matrices, patches
    )
    # A big head or a wing moves the middle, and with it the whole frame.
    shift = tensor(rng.normal(0, 0.04, (_BATCH, 1, 3)))
    inputs["patches"][..., :3] += shift[:, None]
    out = network.details(**inputs)
    terms = joint_losses(
        out, labels["joints"] + shift, labels["known"] * tensor(_IMPORTANCE), labels["parts"], VOTES
    )
    return terms | {"facing": 0.7 * (out["facings"] - labels["facing"]).norm(dim=2).mean()}


def validate(network: BodyNetwork, examples: Examples) -> dict[str, float]:
    """Errors of the limb joints, in percent of the longest side."""
    means, worsts = [], []
    for figures in np.array_split(np.arange(min(96, len(examples["body_joints"]))), 8):
        inputs, labels = batch(examples, figures, np.tile(np.eye(3), (len(figures), 1, 1)), PATCHES)
        misses = 100 * (network(**inputs)[0] - labels["joints"]).norm(dim=2) * labels["known"]
        misses = misses[:, LIMBS] / tensor(examples["body_size"][figures, None])
        means += (misses.sum(1) / labels["known"][:, LIMBS].sum(1)).tolist()
        worsts += misses.amax(1).tolist()
    return {"held-out limbs": float(np.mean(means)), "usable": 100 * float(np.mean(np.less(worsts, 6)))}


def main() -> None:
    options = arguments(__doc__, steps=7500)
    examples, held_out = load_examples(options)
    torch.manual_seed(options.seed)
    network = BodyNetwork()
    train(
        network,
        lambda rng: losses(network, examples, rng),
        lambda: validate(network, held_out),
        options.work / "body.pt",
        steps=options.steps,
        seed=options.seed,
        rate=2.5e-3,
    )
    inputs, _ = batch(examples, np.arange(2), np.tile(np.eye(3), (2, 1, 1)), PATCHES)
    export(network, inputs, ["joints", "facings", "doubts", "parts"], options.out / "body.onnx")


if __name__ == "__main__":
    main()
