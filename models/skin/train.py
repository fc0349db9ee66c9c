"""Trains the skin network on a folder of artists' rigs and writes skin.onnx."""

from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from models.common.rig import Random
from models.common.training import train
from models.skin.examples import Example, draw_batch
from models.skin.fitting import errors, export_skin, load_examples, losses_of, skin_arguments
from models.skin.native import INPUTS
from models.skin.network import MEMBERS, NAME_FEATURES, SkinNetwork

_RIGS, _SITES = 18, 40  # per batch
_NAMELESS = 0.4  # the share of rigs whose joints' names are hidden
_NOISE = 0.15  # makes it harder to recognise a rig, and so its artist


def _blur(bones: Tensor) -> Tensor:
    shapes, names = bones[..., :-NAME_FEATURES], bones[..., -NAME_FEATURES:]
    shown = (torch.rand(len(bones), 1, 1) > _NAMELESS) & (torch.rand(*bones.shape[:2], 1) > 0.1)
    return torch.cat([shapes + _NOISE * torch.randn_like(shapes), names * shown], 2)


def _losses(member: nn.Module, examples: list[Example], rng: Random) -> dict[str, Tensor]:
    batch = draw_batch(examples, rng, _RIGS, _SITES)
    points = batch.sites["points"] + _NOISE * torch.randn_like(batch.sites["points"])
    skeletons = [(_blur(bones), relations) for bones, relations in batch.skeletons]
    return losses_of(member(points, batch.sites["pairs"], skeletons, batch.around)[0], batch.sites)


def _validate(member: nn.Module, examples: list[Example]) -> dict[str, float]:
    if not examples:
        return {}
    batch = draw_batch(examples, np.random.default_rng(0), 150, _SITES)
    logits = member(batch.sites["points"], batch.sites["pairs"], batch.skeletons, batch.around)[0]
    return {
        f"held-out-{name}": value.item() for name, value in errors(logits.softmax(1), batch.sites).items()
    }


def main() -> None:
    options = skin_arguments(__doc__, steps=900).parse_args()
    learned, held_out = load_examples(options)
    torch.manual_seed(options.seed)
    network = SkinNetwork()
    for index, member in enumerate(network.members):
        train(
            member,
            partial(_losses, member, learned),
            partial(_validate, member, held_out),
            options.work / f"skin-member-{index}.pt",
            steps=options.steps,
            seed=options.seed * MEMBERS + index,
            weight_decay=0.1,
        )
    torch.save(network.state_dict(), options.work / "skin.pt")
    inputs = {name: torch.from_numpy(learned[0][name]).float() for name in INPUTS}
    export_skin(network, inputs, "shares", options.out / "skin.onnx")


if __name__ == "__main__":
    main()
