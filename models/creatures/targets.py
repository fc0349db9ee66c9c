"""Turns stored examples into batches of sequences, and scores a network on them."""

import numpy as np
import torch
from scipy.spatial import cKDTree
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from models.common.core import Array, call
from models.common.rig import Random
from models.creatures.native import SHAPE, Arrays, Slot, offsets, vocabularies
from models.creatures.network import RigTransformer
from models.creatures.organs import UNKNOWN, Organ

Batch = dict[str, Tensor]

_POINTER_BLUR = 0.012  # in body space, like the next
_OFFSET_BLUR = 0.004
_FORBIDDEN = -1e4
_UNTOLD = 0.2  # the share of sequences that are not told their anatomy, as an object's are not
_MOST_UNKNOWN = 0.25  # of a rig's organs, for its anatomy to be known


def _hints(example: Arrays, joints: Array, candidates: Array) -> Arrays:
    bones = np.linspace(joints[example["parents"][1:]], joints[1:], 6)[1:-1]
    nearest_bone = cKDTree(bones.reshape(-1, 3)).query(candidates)[1] % bones.shape[1]
    own, above = example["organs"][1:], example["organs"][example["parents"][1:]]
    deforming = joints[~example["tips"]]
    return {
        "hint_organs": np.where(own == above, own, UNKNOWN)[nearest_bone],
        "hint_offsets": deforming[cKDTree(deforming).query(candidates)[1]] - candidates,
    }


def make_targets(example: Arrays, rng: Random, noise: float = 1) -> Arrays:
    """One of the many sequences that encode an example's rig, on a body stretched a little."""
    scale = np.exp(noise * rng.normal(0, 0.08, 3)).astype(np.float32)
    joints, candidates, features = (
        example["joints"] * scale,
        example["candidates"] * scale,
        example["features"].copy(),
    )
    patches = example["patches"].copy()
    features[:, :3] *= scale
    patches[:, :3] *= scale
    # Noise that a whole body shares keeps the network from memorising a rig by its exact proportions.
    features[:, 3:] += noise * (
        rng.normal(0, 0.12, features.shape[1] - 3) + rng.normal(0, 0.06, features[:, 3:].shape)
    )
    stray = noise * rng.random() ** 2
    sequence = call(
        "rig_targets",
        **{name: example[name] for name in ("paths", "mirrored", "parents", "tips")},
        guessed=example["guessed"] * np.exp(noise * rng.normal(0, 0.1)) + 0.5,
        candidates=candidates,
        joints=joints,
        organs=np.where(example["organs"] == UNKNOWN, Organ.LIMB, example["organs"]),
        skin=np.maximum(example["skin"], 0),
        wanted=[np.count_nonzero(~example["tips"]) * np.exp(noise * rng.normal(0, 0.1))],
        tells_anatomy=[
            (example["organs"] == UNKNOWN).mean() < _MOST_UNKNOWN and rng.random() >= noise * _UNTOLD
        ],
        seed=[rng.integers(1 << 24)],
        order=[0.5 * noise],
        choice=[0.004 * noise],
        jitter=[0.012 * stray],
    )
    sources = sequence.pop("sources").astype(int)
    joint = sources[np.minimum(sequence.pop("written").astype(int), len(sources) - 1)]
    chosen = sequence["chosen"]
    chosen[(example["organs"][joint] == UNKNOWN) | example["tips"][joint], Slot.ORGAN] = UNKNOWN
    chosen[example["skin"][joint] == UNKNOWN, Slot.SKIN :] = UNKNOWN
    sequence["goals"] = joints[joint]
    length = np.flatnonzero(chosen.max(1) >= 0)[-1] + 1
    rows = {name: values[:length] for name, values in sequence.items()} | {"wishes": sequence["wishes"][0]}
    return (
        rows
        | {"features": features, "paths": example["paths"], "patches": patches, "candidates": candidates}
        | _hints(example, joints, candidates)
    )


def collate(sequences: list[Arrays]) -> Batch:
    return {
        name: pad_sequence(
            [torch.from_numpy(sequence[name]) for sequence in sequences],
            True,
            UNKNOWN if name == "chosen" else 0,
        )
        for name in sequences[0]
    }


def log_probabilities(
    transformer: RigTransformer, kept: dict[str, Tensor], batch: Batch
) -> dict[int, tuple[Tensor, Tensor]]:
    """By slot: which steps fill it, and their log-probabilities over its vocabulary, under the grammar."""
    states, _ = transformer.decode(kept, batch["steps"], batch["anchors"], batch["pairs"])
    details, fills = transformer.details(states), batch["chosen"] >= 0
    first_detail = vocabularies()[Slot.TIP].start - 1  # the end token's
    pointers = transformer.point(states, kept["keys"][:, None], batch["pairs"])
    found = {}
    for slot, words in enumerate(vocabularies()):
        rows = fills[..., slot]
        if slot <= Slot.PARENT:
            logits = torch.cat([pointers, details[..., :1]], 2)[rows]
        else:
            logits = details[..., words.start - first_detail : words.stop - first_detail][rows]
        found[slot] = (
            rows,
            logits.masked_fill(batch["allowed"][..., words][rows] == 0, _FORBIDDEN).log_softmax(1),
        )
    return found


def _target(slot: int, rows: Tensor, chances: Tensor, batch: Batch) -> Tensor:
    """A soft label: candidates and bins share it by their distance to the true joint."""
    exact = functional.one_hot(batch["chosen"][..., slot][rows].long(), chances.shape[1]).float()
    goals = batch["goals"][rows]
    if slot == Slot.CANDIDATE:
        gaps = (batch["candidates"][rows.nonzero()[:, 0]] - goals[:, None]).norm(dim=2)
        gaps = gaps.masked_fill(chances[:, :-1] < _FORBIDDEN / 2, 9)
        near = (-(gaps - gaps.amin(1, keepdim=True)) / _POINTER_BLUR * 2).softmax(1)
        return torch.cat([near * (1 - exact[:, -1:]), exact[:, -1:]], 1)
    if Slot.X <= slot < Slot.SKIN:
        offset = (goals - batch["steps"][rows][:, :3])[:, slot - Slot.X, None]
        gaps = (offset - offset.new_tensor(offsets())).abs()
        return (-gaps / (_OFFSET_BLUR + 0.1 * offset.abs())).softmax(1)
    return exact


def losses(transformer: RigTransformer, batch: Batch) -> dict[str, Tensor]:
    """Each is a mean for one joint."""
    kept = transformer.encode(*(batch[name] for name in (*SHAPE, "wishes")))
    joints = (batch["chosen"][..., Slot.TIP] >= 0).sum()
    terms: dict[str, Tensor] = {}
    for slot, (rows, chances) in log_probabilities(transformer, kept, batch).items():
        name, weight = {Slot.X: ("offset", 0.5), Slot.SKIN: ("skin", 0.1)}.get(
            Slot(slot if slot < Slot.X else Slot.X if slot < Slot.SKIN else Slot.SKIN), ("", 1)
        )
        name = name or Slot(slot).name.lower()
        loss = -weight * (_target(slot, rows, chances, batch) * chances.clamp(min=-50)).sum() / joints
        terms[name] = terms.get(name, 0) + loss
    hints = transformer.hints(kept["memory"]).flatten(0, 1)
    organs = functional.cross_entropy(hints[:, 3:], batch["hint_organs"].flatten(), ignore_index=UNKNOWN)
    errors = (hints[:, :3] - 20 * batch["hint_offsets"].flatten(0, 1)).abs().mean()
    return terms | {"hints": 0.5 * organs.nan_to_num() + errors}
