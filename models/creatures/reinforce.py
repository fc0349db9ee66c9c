"""Fine-tunes the rig transformer on the core's rewards, by GRPO (Shao et al. 2024) as in TokenRig.

Each group serves one update, so the policy never strays from the one that sampled it and needs no clipping.
"""

import copy

import torch
from torch import Tensor

from models.common import training
from models.common.core import call
from models.common.corpus import read_corpus
from models.common.rig import Random
from models.creatures.examples import Sources, load_examples
from models.creatures.native import SHAPE, Slot
from models.creatures.network import RigTransformer
from models.creatures.sampling import from_transformer, sample
from models.creatures.targets import Batch, collate, log_probabilities
from models.creatures.train import arguments, export_transformer

_GROUP = 12
_DRIFT_COST = 0.1  # the weight of the KL divergence from the imitating network


def group_losses(
    transformer: RigTransformer, reference: RigTransformer, group: Batch, rewards: Tensor
) -> dict[str, Tensor]:
    """`group` holds sequences about one shape. Only the slots that are drawn at random are rewarded."""
    advantages = (rewards - rewards.mean()) / (rewards.std() + 1e-4)
    shape = *(group[name] for name in SHAPE), group["wishes"][:, 0]
    ours = log_probabilities(transformer, transformer.encode(*shape), group)
    with torch.no_grad():
        theirs = log_probabilities(reference, reference.encode(*shape), group)
    gain = drift = torch.zeros(())
    for slot, (rows, chances) in ours.items():
        drift = drift + (chances.exp() * (chances - theirs[slot][1])).sum()
        if slot <= Slot.PAIRED:
            taken = chances.gather(1, group["chosen"][..., slot][rows].long()[:, None])[:, 0]
            gain = gain + (advantages[rows.nonzero()[:, 0]] * taken).sum()
    joints = ours[Slot.TIP][0].sum()
    return {"policy": -gain / joints, "drift": _DRIFT_COST * drift / joints}


def main() -> None:
    options = arguments(__doc__, steps=300)
    transformer = RigTransformer()
    imitated = training.load_earlier(options.work / f"{options.name}rig.pt", "models.creatures.train")
    transformer.load_state_dict(imitated["network"])
    reference = copy.deepcopy(transformer).eval()
    sources = Sources(read_corpus(options.rigs), options.out)
    totals: list[float] = []

    def draw(_step: int, rng: Random) -> dict[str, Tensor]:
        creature = sources.draw(rng)
        body = creature.body(creature.varied(rng))
        rewards = sample(
            from_transformer(transformer),
            int(rng.integers(1 << 24)),
            count=_GROUP,
            temperature=1,
            advised=False,
        )["total"]
        totals.append(rewards.mean())
        group = collate([call("rig_replay", index=[index]) for index in range(_GROUP)])
        group |= {name: torch.from_numpy(body[name])[None] for name in SHAPE}
        return group_losses(transformer, reference, group, torch.from_numpy(rewards))

    def progress() -> dict[str, float]:
        return {"reward": sum(totals[-100:]) / len(totals[-100:])}

    checkpoint = options.work / f"{options.name}rig-reinforced.pt"
    training.train(
        transformer,
        draw,
        progress,
        checkpoint,
        options,
        rate=3e-4,
        weight_decay=0,
    )
    export_transformer(transformer, load_examples(options)[1][0], options.out)


if __name__ == "__main__":
    main()
