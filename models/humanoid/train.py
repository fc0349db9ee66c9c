"""Trains and exports the body and hand networks, on the labels that the exported surface network gives."""

from contextlib import closing

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.bodies.labels import UNLABELLED, Label
from models.clouds.encoder import compile_blocks
from models.clouds.examples import EXAMPLE
from models.clouds.shards import Batch, Shards
from models.clouds.views import draw_patches, jitter, move, tensor, varied, view, where_mirrored
from models.clouds.voting import (
    VOTING_PATCHES,
    Tensors,
    cross_entropy,
    hide_labels,
    joint_losses,
    labelled_view,
    shift,
)
from models.common.core import Array
from models.common.export import export, load_exported
from models.common.rig import Random
from models.common.training import DEVICE, mixed_precision, train
from models.humanoid.labels import HAND_VOTES, JOINT_TWINS, JOINTS, LIMBS, PART_TWINS, VOTES
from models.humanoid.networks import BodyNetwork, HandNetwork
from models.surface.teacher import Teacher, labelled_arguments

_FIELDS = [name for name in EXAMPLE.names or () if name not in ("labels", "kinds") and "animal" not in name]
_BODY_IMPORTANCE = tensor(np.where(np.isin(range(len(JOINTS)), LIMBS), 1, 0.4))
_HAND_IMPORTANCE = tensor(np.r_[4, np.ones(20)])
_JOINT_TWINS, _PART_TWINS = (
    tensor(np.array(twins)).long() for twins in (JOINT_TWINS, [*PART_TWINS, UNLABELLED])
)
_VOTES, _HAND_VOTES = (tensor(np.r_[votes, 0 * votes[:1]]) for votes in (VOTES, HAND_VOTES))


def _bodies(batch: Batch, matrices: Array, count: int = VOTING_PATCHES) -> tuple[Tensors, Tensors]:
    """Inputs and targets."""
    inputs = labelled_view(batch, matrices, count)
    targets = {
        name: where_mirrored(matrices, batch[name][:, _JOINT_TWINS], batch[name])
        for name in ("joints", "facings", "known")
    }
    parts = batch["parts"][:, :count].long()
    return (
        inputs,
        {
            "joints": move(targets["joints"], matrices),
            "facings": functional.normalize(move(targets["facings"], matrices), dim=2),
            "weights": targets["known"] * _BODY_IMPORTANCE,
            "parts": where_mirrored(matrices, _PART_TWINS[parts], parts),
        },
    )


def _hands(batch: Batch, matrices: Array) -> tuple[Tensors, Tensors]:
    """Two rows for each body. A patch is told its chance of being the hand's own arm, and a prop."""
    inputs = view(batch["hand_patches"].flatten(0, 1), batch["hand_girths"].flatten(0, 1), matrices)
    centres = inputs["patches"][:, :, 0, :3]
    rows = torch.arange(len(batch["chances"]), device=DEVICE)[:, None, None]
    near = batch["chances"].flatten(1, 2)[rows, batch["hand_sources"].long()].float()
    arms = near[..., Label.ARM_L : Label.ARM_R + 1]  # (bodies, hands, patches, sides)
    labels = torch.stack(
        [torch.stack([arms[:, 0, :, 0], arms[:, 1, :, 1]], 1), near[..., Label.PROP_L :].sum(3)], 3
    )
    has_hands, digits = (batch[name].repeat_interleave(2) for name in ("has_hands", "digits"))
    # A stump has no thumb to find.
    weights = torch.where((digits[:, None] == 0) & (_HAND_IMPORTANCE == 1), 0.2, _HAND_IMPORTANCE)
    return inputs | {
        "paths": torch.cdist(centres, centres, compute_mode="donot_use_mm_for_euclid_dist"),
        "labels": labels.flatten(0, 1),
    }, {
        "joints": move(batch["hand_joints"].flatten(0, 1), matrices),
        "weights": weights * has_hands[:, None],
        "parts": torch.where(has_hands[:, None], batch["hand_parts"].flatten(0, 1).long(), UNLABELLED),
        "digits": torch.where(has_hands, digits.long(), UNLABELLED),
    }


class Cascade(nn.Module):
    """Both networks learn from one batch."""

    def __init__(self, scale: float) -> None:
        super().__init__()
        self.body, self.hand = BodyNetwork(scale), HandNetwork(scale)


def losses(cascade: Cascade, batch: Batch, rng: Random, patches: int = VOTING_PATCHES) -> Tensors:
    count, batch = len(batch["joints"]), varied(batch, rng)
    matrices = jitter(rng, count, [4, 9, 3], squash=0.08)
    inputs, targets = _bodies(batch, matrices, patches)
    shift(inputs, targets, rng)
    hand_matrices = jitter(rng, 2 * count, [6, 15, 6], squash=0.1)
    hand_matrices[:, :, 2] *= rng.choice([-1, 1], (2 * count, 1))
    hand_inputs, hand_targets = _hands(batch, hand_matrices)
    for each in (inputs, hand_inputs):
        hide_labels(each, rng)
    with mixed_precision():
        body, hand = cascade.body.details(**inputs), cascade.hand.details(**hand_inputs)
    terms = joint_losses(body, targets, _VOTES)
    terms["facings"] = 0.7 * (body["facings"] - targets["facings"]).norm(dim=2).mean()
    hand_terms = joint_losses(hand, hand_targets, _HAND_VOTES) | {
        "digits": cross_entropy(hand["digits"], hand_targets["digits"])
    }
    return terms | {f"hand {name}": 0.3 * term for name, term in hand_terms.items()}


def _plain_view(batch: Batch) -> tuple[Tensors, Tensors, Tensors, Tensors]:
    matrices = np.tile(np.eye(3), (len(batch["joints"]), 1, 1))
    return *_bodies(batch, matrices), *_hands(batch, matrices.repeat(2, 0))


def validate(cascade: Cascade, batches: list[Batch]) -> dict[str, float]:
    """Errors in percent of the longest side, and percents of the figures."""
    found: dict[str, list[Tensor]] = {
        name: [] for name in ("limbs", "artists' limbs", "usable", "fingers", "digits")
    }
    for batch in batches:
        inputs, targets, hand_inputs, hand_targets = _plain_view(batch)
        known = batch["known"][:, LIMBS]
        misses = (
            (cascade.body(**inputs)[0] - targets["joints"]).norm(dim=2)[:, LIMBS]
            * known
            / batch["size"][:, None]
        )
        found["limbs"].append(misses.sum(1) / known.sum(1))
        found["artists' limbs"].append(found["limbs"][-1][batch["is_artists"]])
        found["usable"].append(misses.amax(1) < 0.06)
        joints, _, digits = cascade.hand(**hand_inputs)
        is_clear = hand_targets["digits"] >= 0
        found["fingers"].append(
            ((joints - hand_targets["joints"]).norm(dim=2).mean(1) / batch["hand_size"].flatten())[is_clear]
        )
        found["digits"].append((digits.argmax(1) == hand_targets["digits"])[is_clear])
    return {
        f"held-out {name}": 100 * float(torch.cat(values).float().mean()) for name, values in found.items()
    }


def main() -> None:
    options = labelled_arguments(__doc__, steps=12000).parse_args()
    with closing(Shards(options, _FIELDS, only="is_figure")) as shards:
        torch.manual_seed(options.seed)
        cascade, teacher = Cascade(options.scale), Teacher(options)
        for name, network in cascade.named_children() if options.start else ():
            load_exported(network, options.start / f"{name}.onnx")
        compile_blocks(cascade.to(DEVICE))
        held_out = [teacher.labelled(batch) for batch in shards.held_out()]
        train(
            cascade,
            lambda step, rng: losses(
                cascade, teacher.labelled(shards.batch(step)), rng, draw_patches(rng, options, VOTING_PATCHES)
            ),
            lambda: validate(cascade, held_out),
            options.work / f"{options.name}humanoid.pt",
            options,
            rate=options.rate,
        )
    inputs, _, hand_inputs, _ = _plain_view(held_out[0])
    bodies, hands = (
        {name: values[:views] for name, values in each.items()}
        for each, views in ((inputs, 2), (hand_inputs, 8))
    )
    export(cascade.body, bodies, ["joints", "facings", "uncertainties", "parts"], options.out / "body.onnx")
    export(cascade.hand, hands, ["joints", "uncertainties", "digits"], options.out / "hand.onnx")


if __name__ == "__main__":
    main()
