"""Trains and exports the coarse pass, which finds up, front and the kind of body."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.common.core import Array
from models.common.export import export
from models.common.rig import Random, turn
from models.common.training import train
from models.humanoid.batches import jitter, part_loss, tensor, view_bodies
from models.humanoid.examples import Examples, arguments, load_examples
from models.humanoid.labels import KINDS, PART_TWINS
from models.humanoid.networks import OrientNetwork

PATCHES = 128
VIEWS = 8
_BATCH = 20
# Which way round a figure is seen is for the network to find, so it is not asked for left and right.
_SIDELESS = np.minimum(PART_TWINS, range(len(PART_TWINS)))


def _frames(examples: Examples, rows: Array, rng: Random) -> Array:
    """Principal axes, as in the first look, or a first look's answer: near, or with an axis reversed."""
    principal = np.asarray(examples["any_axes"][rows], float).mT
    # Where two spreads are alike, principal axes may lie at any angle.
    spun = turn(rng.normal(0, 60, (len(rows), 1)) * np.eye(3)[rng.integers(3, size=len(rows))])
    principal = np.where(rng.random((len(rows), 1, 1)) < 0.25, principal @ spun, principal)
    frames = np.where(rng.random((len(rows), 1, 1)) < 0.55, principal, np.eye(3))
    signed: Array = (
        frames @ jitter(rng, len(rows), [7, 12, 7], squash=0.08) * rng.choice([-1, 1], (len(rows), 1, 3))
    )
    return signed


def _look(
    network: OrientNetwork, examples: Examples, rows: Array, rng: Random
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    frames = _frames(examples, rows, rng)
    axes, kinds, parts = network.details(**view_bodies(examples, rows, PATCHES, frames))
    return axes, functional.normalize(tensor(frames[:, 1:]), dim=2), kinds, parts


def losses(network: OrientNetwork, examples: Examples, rng: Random) -> dict[str, Tensor]:
    odds = np.take([1, 1.25, 1], examples["any_kind"].astype(int))
    rows = rng.choice(len(odds), _BATCH, p=odds / odds.sum())
    axes, true_axes, kinds, parts = _look(network, examples, rows, rng)
    true_kinds = tensor(examples["any_kind"][rows]).long()
    is_figure = examples["any_is_figure"] > 0
    true_parts = _SIDELESS[examples["body_parts"][np.cumsum(is_figure)[rows] - 1, :PATCHES].astype(int)]
    true_parts[~is_figure[rows]] = -100  # ignored by the loss
    misses = (axes - true_axes).square().sum(2)
    return {
        # The square makes an unsure arrow short, and the root makes a sure one exact.
        "axes": (
            (misses + 0.5 * (misses + 1e-3).sqrt()) * (true_kinds != KINDS.index("object"))[:, None]
        ).mean(),
        "kinds": 0.7 * functional.cross_entropy(kinds, true_kinds, label_smoothing=0.02),
        "parts": 0.4 * part_loss(parts, torch.from_numpy(true_parts)).nan_to_num(),
    }


def validate(network: OrientNetwork, examples: Examples) -> dict[str, float]:
    """Percent right from a single view: within 45 degrees, for an axis."""
    rows = np.arange(min(240, len(examples["any_kind"])))
    looks = [
        _look(network, examples, some, np.random.default_rng(some[0])) for some in np.array_split(rows, 12)
    ]
    axes, true_axes, kinds, _ = (torch.cat(column) for column in zip(*looks, strict=True))
    true_kinds = tensor(examples["any_kind"][rows])
    right = (functional.cosine_similarity(axes, true_axes, 2) > 0.5**0.5).float()
    figures = {"held-out kind": (kinds.argmax(1) == true_kinds).float().mean()}
    for kind, name in enumerate(KINDS[:2]):
        figures[f"{name} up"], figures[f"{name} front"] = right[true_kinds == kind].mean(0)
    return {name: 100 * float(share) for name, share in figures.items()}


def main() -> None:
    options = arguments(__doc__, steps=8000)
    examples, held_out = load_examples(options, other_shards=options.shards // 3)
    torch.manual_seed(options.seed)
    network = OrientNetwork()
    train(
        network,
        lambda rng: losses(network, examples, rng),
        lambda: validate(network, held_out),
        options.work / "orient.pt",
        steps=options.steps,
        seed=options.seed,
    )
    inputs = view_bodies(examples, np.arange(VIEWS), PATCHES, np.eye(3))
    export(network, inputs, ["axes", "kinds"], options.out / "orient.onnx")


if __name__ == "__main__":
    main()
