"""Fine-tunes the rig writer on the core's rewards, by GRPO (Shao et al. 2024) as in TokenRig.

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
from models.creatures.lessons import Batch, collate, log_chances
from models.creatures.native import Slot
from models.creatures.network import Writer
from models.creatures.sampling import from_writer, sample
from models.creatures.train import arguments, export_writer

_GROUP = 12
_DRIFT_COST = 0.1  # the weight of the KL divergence from the imitating network


def group_losses(writer: Writer, reference: Writer, group: Batch, rewards: Tensor) -> dict[str, Tensor]:
    """`group` holds sequences about one shape. Only the slots that are drawn at random are rewarded."""
    advantages = (rewards - rewards.mean()) / (rewards.std() + 1e-4)
    shape = group["features"], group["paths"], group["wishes"][:, 0]
    ours = log_chances(writer, writer.read(*shape), group)
    with torch.no_grad():
        theirs = log_chances(reference, reference.read(*shape), group)
    gain = drift = torch.zeros(())
    for slot, (rows, chances) in ours.items():
        drift = drift + (chances.exp() * (chances - theirs[slot][1])).sum()
        if slot <= Slot.PAIRED:
            taken = chances.gather(1, group["chosen"][..., slot][rows].long()[:, None])[:, 0]
            gain = gain + (advantages[rows.nonzero()[:, 0]] * taken).sum()
    joints = ours[Slot.TIP][0].sum()
    return {"policy": -gain / joints, "drift": _DRIFT_COST * drift / joints}


def main() -> None:
    options = arguments(__doc__, steps=120)
    writer = Writer()
    imitated = training.load_earlier(options.work / f"rig-{options.seed}.pt", "models.creatures.train")
    writer.load_state_dict(imitated["network"])
    reference = copy.deepcopy(writer).eval()
    sources = Sources(read_corpus(options.rigs))
    totals: list[float] = []

    def draw(rng: Random) -> dict[str, Tensor]:
        subject = sources.draw(rng)
        body = subject.body(subject.varied(rng))
        rewards = sample(
            from_writer(writer), int(rng.integers(1 << 24)), count=_GROUP, temperature=1, advised=False
        )["total"]
        totals.append(rewards.mean())
        group = collate([call("rig_replay", index=[index]) for index in range(_GROUP)])
        group |= {name: torch.from_numpy(body[name])[None] for name in ("features", "paths")}
        return group_losses(writer, reference, group, torch.from_numpy(rewards))

    def progress() -> dict[str, float]:
        return {"reward": sum(totals[-100:]) / len(totals[-100:])}

    checkpoint = options.work / f"rig-{options.seed}-reinforced.pt"
    training.train(
        writer, draw, progress, checkpoint, steps=options.steps, seed=options.seed, rate=3e-4, weight_decay=0
    )
    export_writer(writer, load_examples(options)[1][0], options.out)


if __name__ == "__main__":
    main()
