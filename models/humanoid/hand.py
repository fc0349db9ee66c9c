"""Trains and exports the pass that places the wrist and fingers, from a cloud of the hand alone."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.common.core import Array
from models.common.export import export
from models.common.rig import Random
from models.common.training import train
from models.humanoid.batches import jitter, joint_losses, move, tensor, view
from models.humanoid.examples import Examples, arguments, load_examples
from models.humanoid.labels import HAND_VOTES
from models.humanoid.networks import HandNetwork

VIEWS = 8
_BATCH = 16
_IMPORTANCE = np.r_[4, np.ones(20)]


def batch(examples: Examples, rows: Array, matrices: Array) -> tuple[dict[str, Tensor], Tensor]:
    inputs = view(examples["hand_patches"][rows], examples["hand_girths"][rows], tensor(matrices))
    centres = inputs["patches"][:, :, 0, :3]
    return inputs | {"paths": torch.cdist(centres, centres)}, move(
        tensor(examples["hand_joints"][rows]), tensor(matrices)
    )


def losses(network: HandNetwork, examples: Examples, rng: Random) -> dict[str, Tensor]:
    rows = rng.integers(len(examples["hand_joints"]), size=_BATCH)
    matrices = jitter(rng, _BATCH, [6, 15, 6], squash=0.1)
    matrices[:, :, ::2] *= rng.choice([-1, 1], (_BATCH, 1, 2))
    inputs, joints = batch(examples, rows, matrices)
    out = network.details(**inputs)
    digits = tensor(examples["hand_fingers"][rows]).long()
    # A stump has no thumb to find.
    weights = tensor(_IMPORTANCE).repeat(_BATCH, 1)
    weights[digits == 0, 1:] = 0.2
    terms = joint_losses(out, joints, weights, tensor(examples["hand_parts"][rows]).long(), HAND_VOTES)
    return terms | {"digits": functional.cross_entropy(out["digits"], digits, ignore_index=-1).nan_to_num()}


def validate(network: HandNetwork, examples: Examples) -> dict[str, float]:
    """The joints' error in percent of the body's longest side, and the percent of counts that are right."""
    rows = np.arange(min(64, len(examples["hand_joints"])))
    inputs, joints = batch(examples, rows, np.tile(np.eye(3), (len(rows), 1, 1)))
    found, _, digits = network(**inputs)
    return {
        "held-out fingers": 100
        * float(((found - joints).norm(dim=2) / tensor(examples["hand_size"][rows, None])).mean()),
        "count": 100 * float((digits.argmax(1) == tensor(examples["hand_fingers"][rows])).float().mean()),
    }


def main() -> None:
    options = arguments(__doc__, steps=6000)
    examples, held_out = load_examples(options)
    torch.manual_seed(options.seed)
    network = HandNetwork()
    train(
        network,
        lambda rng: losses(network, examples, rng),
        lambda: validate(network, held_out),
        options.work / "hand.pt",
        steps=options.steps,
        seed=options.seed,
    )
    inputs, _ = batch(examples, np.arange(VIEWS), np.tile(np.eye(3), (VIEWS, 1, 1)))
    export(network, inputs, ["joints", "doubts", "digits"], options.out / "hand.onnx")


if __name__ == "__main__":
    main()
