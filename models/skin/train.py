"""Trains the skin network on a folder of artists' rigs and writes skin.onnx."""

from argparse import Namespace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.common.export import load_exported
from models.common.rig import Random
from models.common.training import DEVICE, train
from models.skin.examples import Example, draw_batch
from models.skin.fitting import errors, export_skin, load_examples, losses_of, skin_arguments
from models.skin.native import INPUTS
from models.skin.network import LABELS, MEMBERS, NAME_FEATURES, SkinNetwork

_SITES = 40  # of each rig in a batch
_NAMELESS = 0.4  # the share of rigs whose joints' names are hidden
_NOISE = 0.15  # makes it harder to recognise a rig, and so its artist


def _noisy(features: Tensor) -> Tensor:
    """But for the labels, whose errors are real."""
    return features + functional.pad(_NOISE * torch.randn_like(features[..., LABELS:]), (LABELS, 0))


def _blur(bones: Tensor) -> Tensor:
    shapes, names = bones[..., :-NAME_FEATURES], bones[..., -NAME_FEATURES:]
    shown = (torch.rand_like(bones[:, :1, :1]) > _NAMELESS) & (torch.rand_like(bones[..., :1]) > 0.1)
    return torch.cat([_noisy(shapes), names * shown], 2)


def _losses(
    member: nn.Module, examples: list[Example], rigs: int, _step: int, rng: Random
) -> dict[str, Tensor]:
    batch = draw_batch(examples, rng, rigs, _SITES, DEVICE)
    skeletons = [(_blur(bones), relations) for bones, relations in batch.skeletons]
    logits = member(_noisy(batch.sites["points"]), batch.sites["pairs"], skeletons, batch.around)[0]
    return losses_of(logits, batch.sites)


def _validate(member: nn.Module, examples: list[Example]) -> dict[str, float]:
    if not examples:
        return {}
    batch = draw_batch(examples, np.random.default_rng(0), 300, _SITES, DEVICE)
    logits = member(batch.sites["points"], batch.sites["pairs"], batch.skeletons, batch.around)[0]
    return {
        f"held-out-{name}": value.item() for name, value in errors(logits.softmax(1), batch.sites).items()
    }


def main() -> None:
    parser = skin_arguments(__doc__, steps=900)
    parser.add_argument("--batch", type=int, default=18, help="rigs a step")
    parser.add_argument("--rate", type=float, default=4e-3, help="of learning")
    parser.add_argument("--start", type=Path, help="a folder with a skin.onnx whose weights to go on from")
    options = parser.parse_args()
    learned, held_out = load_examples(options)
    torch.manual_seed(options.seed)
    network = SkinNetwork()
    if options.start:
        load_exported(network, options.start / "skin.onnx")
    for index, member in enumerate(network.to(DEVICE).members):
        train(
            member,
            partial(_losses, member, learned, options.batch),
            partial(_validate, member, held_out),
            options.work / f"{options.name}skin-member-{index}.pt",
            Namespace(**vars(options) | {"seed": options.seed * MEMBERS + index}),
            rate=options.rate,
            weight_decay=0.1,
        )
    torch.save(network.cpu().state_dict(), options.work / f"{options.name}skin.pt")
    inputs = {name: torch.from_numpy(learned[0][name]).float() for name in INPUTS}
    export_skin(network, inputs, "shares", options.out / "skin.onnx")


if __name__ == "__main__":
    main()
