"""Trains and exports the animal network, on the labels that the exported surface network gives."""

from contextlib import closing

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.animal.network import AnimalNetwork
from models.animal.standard import COUNT, SLOTS, TWINS, VOTES
from models.bodies.labels import UNLABELLED
from models.clouds.encoder import compile_blocks
from models.clouds.shards import Batch, Shards
from models.clouds.views import draw_patches, jitter, move, tensor, varied, where_mirrored
from models.clouds.voting import VOTING_PATCHES, Tensors, hide_labels, joint_losses, labelled_view, shift
from models.common.core import Array
from models.common.export import export, load_exported
from models.common.rig import Random
from models.common.training import DEVICE, mixed_precision, train
from models.surface.teacher import Teacher, labelled_arguments

_FIELDS = ("patches", "girths", "paths", "is_artists", "size", "animal_joints", "animal_has", "animal_parts")
_TWINS, _PART_TWINS = (tensor(twins).long() for twins in (TWINS, np.r_[TWINS, COUNT, UNLABELLED]))
_VOTES = tensor(np.r_[VOTES, 0 * VOTES[:1]])
_LEG_ROOTS = [int(SLOTS[f"{name}_L"][0]) for name in ("hind", "fore", "second", "third")]


def _view(batch: Batch, matrices: Array, count: int = VOTING_PATCHES) -> tuple[Tensors, Tensors]:
    joints, has = (
        where_mirrored(matrices, batch[name][:, _TWINS], batch[name])
        for name in ("animal_joints", "animal_has")
    )
    parts = batch["animal_parts"][:, :count].long()
    return labelled_view(batch, matrices, count), {
        "joints": move(joints, matrices),
        "weights": has.float(),
        "parts": where_mirrored(matrices, _PART_TWINS[parts], parts),
    }


def losses(network: AnimalNetwork, batch: Batch, rng: Random, patches: int = VOTING_PATCHES) -> Tensors:
    inputs, targets = _view(varied(batch, rng), jitter(rng, len(batch["size"]), [5, 12, 3], 0.1), patches)
    shift(inputs, targets, rng)
    hide_labels(inputs, rng)
    with mixed_precision():
        out = network.details(**inputs)
    presence = functional.binary_cross_entropy_with_logits(out["presence"], targets["weights"])
    return joint_losses(out, targets, _VOTES) | {"presence": 2 * presence}


def validate(network: AnimalNetwork, batches: list[Batch]) -> dict[str, float]:
    """The joints' error in percent of the longest side, and the percent with the right legs."""
    found: dict[str, list[Tensor]] = {name: [] for name in ("joints", "artists' joints", "legs")}
    for batch in batches:
        inputs, targets = _view(batch, np.tile(np.eye(3), (len(batch["size"]), 1, 1)))
        joints, _, presence = network(**inputs)
        has = targets["weights"]
        misses = ((joints - targets["joints"]).norm(dim=2) * has).sum(1) / has.sum(1) / batch["size"]
        found["joints"].append(misses)
        found["artists' joints"].append(misses[batch["is_artists"]])
        found["legs"].append(((presence > 0.5) == has)[:, _LEG_ROOTS].all(1))
    return {
        f"held-out {name}": 100 * float(torch.cat(values).float().mean()) for name, values in found.items()
    }


def main() -> None:
    options = labelled_arguments(__doc__, steps=8000).parse_args()
    with closing(Shards(options, _FIELDS, only="is_animal")) as shards:
        torch.manual_seed(options.seed)
        network, teacher = AnimalNetwork(options.scale), Teacher(options)
        if options.start:
            load_exported(network, options.start / "animal.onnx")
        elif options.scale == options.surface_scale:
            teacher.lend(network.encoder)
        compile_blocks(network.to(DEVICE))
        held_out = [teacher.labelled(batch) for batch in shards.held_out()]
        train(
            network,
            lambda step, rng: losses(
                network, teacher.labelled(shards.batch(step)), rng, draw_patches(rng, options, VOTING_PATCHES)
            ),
            lambda: validate(network, held_out),
            options.work / f"{options.name}animal.pt",
            options,
            rate=options.rate,
        )
    first = {name: values[:2] for name, values in held_out[0].items()}
    inputs = _view(first, np.tile(np.eye(3), (2, 1, 1)))[0]
    export(network, inputs, ["joints", "uncertainties", "presence"], options.out / "animal.onnx")


if __name__ == "__main__":
    main()
