"""Trains and exports the network that labels the surface."""

from contextlib import closing

import numpy as np
import torch
from scipy.spatial.transform import Rotation
from torch import Tensor

from models.bodies.labels import Kind, Label
from models.clouds.encoder import compile_blocks
from models.clouds.examples import PATCHES
from models.clouds.shards import Batch, Shards, arguments
from models.clouds.views import draw_patches, first_patches, jitter, tensor, varied, view_bodies, view_labels
from models.common.core import Array
from models.common.export import export, load_exported
from models.common.rig import Random, turn, unit
from models.common.training import DEVICE, mixed_precision, train
from models.surface.network import SurfaceNetwork, direction_scores

_FIELDS = ("patches", "girths", "paths", "labels", "kinds", "is_artists")
_CUBE = Rotation.create_group("O").as_matrix()
_RIVALS = 255  # random directions that the true one must outscore


def _credits() -> Tensor:
    """[is_artists, true label, answer]. An artist's weights do not tell clothes, packs or hair from flesh."""
    credits = np.tile(np.eye(len(Label)), (2, 1, 1))
    credits[1, Label.TRUNK, [Label.CLOTH, Label.LOAD, Label.HAIR, Label.FIN]] = 0.5
    credits[1, Label.HEAD, [Label.EAR, Label.HORN, Label.HAIR]] = 0.6
    credits[1, [Label.LEG_L, Label.LEG_R], Label.CLOTH] = 0.4
    credits[1, Label.TAIL, Label.FIN] = 0.6
    return tensor(credits)


_CREDITS = _credits()
# What decides the skeleton is small, and what covers a floor is easy.
_IMPORTANCE = tensor(
    np.array([0.3 if label == Label.BASE else 1 if label <= Label.HEAD else 1.5 for label in Label])
)


def _frames(rng: Random, count: int) -> tuple[Array, Array]:
    """Matrices, and whether each is a fair draw of up and of front.

    Most show the body upright, or also facing +Z, since labels are read from such a view. They would teach
    the network to agree with any frame that it is shown, so the axes are learned only from the rest.
    """
    choice = rng.random(count)
    is_fair = np.c_[choice > 0.6, choice > 0.35]
    yaw = np.where(rng.random(count) < 0.5, 90 * rng.integers(4, size=count), rng.uniform(0, 360, count))
    tilt = np.where(
        rng.random((count, 1, 1)) < 0.12,
        Rotation.random(count, rng=rng).as_matrix(),
        rng.choice(_CUBE, count),
    )
    frames = jitter(rng, count, [2.5, 8, 2], squash=0.09) @ turn(np.outer(yaw * is_fair[:, 1], [0, 1, 0]))
    return np.where(is_fair[:, :1, None], frames @ tilt, frames), is_fair


def losses(network: SurfaceNetwork, batch: Batch, rng: Random) -> dict[str, Tensor]:
    frames, is_fair = _frames(rng, len(batch["kinds"]))
    inputs, truth = view_bodies(varied(batch, rng), frames), view_labels(batch, frames)
    with mixed_precision():
        labels, kinds, axes = network.logits(**inputs)
    is_body = ~batch["kinds"][:, Kind.OBJECT]
    credit = (labels.float().softmax(3) * _CREDITS[batch["is_artists"].long()[:, None, None], truth]).sum(3)
    counts = _IMPORTANCE[truth] * (truth >= 0) * is_body[:, None, None]
    rivals = np.broadcast_to(unit(rng.normal(size=(_RIVALS, 3))), (len(frames), 2, _RIVALS, 3))
    directions = tensor(np.concatenate([unit(frames[:, 1:, None]), rivals], 2))
    surprise = -direction_scores(axes, directions).log_softmax(2)[..., 0]
    counted = tensor(is_fair) * is_body[:, None]
    up, front = (surprise * counted).sum(0) / counted.sum(0).clamp(min=1)
    chances = kinds.float().log_softmax(1)
    return {
        "labels": 2 * -(counts * (credit + 1e-6).log()).sum() / counts.sum(),
        "kinds": 0.3
        * -(chances.masked_fill(~batch["kinds"], -1e4).logsumexp(1) + 0.01 * chances.mean(1)).mean(),
        "up": 0.12 * up,
        "front": 0.15 * front,
    }


def validate(network: SurfaceNetwork, batches: list[Batch]) -> dict[str, float]:
    """Percent right: labels and kinds upright, and each axis among six from one turned view."""
    rights: dict[str, list[Tensor]] = {name: [] for name in ("labels", "body", "kind", "up", "front")}
    for number, batch in enumerate(batches):
        count, is_body = len(batch["kinds"]), ~batch["kinds"][:, Kind.OBJECT]
        labels, kinds, _ = network(**view_bodies(batch, np.tile(np.eye(3), (count, 1, 1))))
        rights["labels"].append(
            (labels.argmax(3) == batch["labels"])[is_body[:, None, None] & (batch["labels"] >= 0)]
        )
        rights["body"].append((kinds[:, Kind.HUMANOID] > 0.5) == batch["kinds"][:, Kind.HUMANOID])
        rights["kind"].append(batch["kinds"].gather(1, kinds.argmax(1, keepdim=True))[:, 0])
        frames = np.random.default_rng(number).choice(_CUBE, count)
        directions = tensor(np.concatenate([frames, -frames], 1))[:, None].expand(-1, 2, -1, -1)
        best = direction_scores(network(**view_bodies(batch, frames))[2], directions).argmax(2)[is_body]
        rights["up"].append(best[:, 0] == 1)
        rights["front"].append(best[:, 1] == 2)
    return {
        f"held-out {name}": 100 * float(torch.cat(values).float().mean()) for name, values in rights.items()
    }


def main() -> None:
    options = arguments(__doc__, steps=20000, batch=128).parse_args()
    with closing(Shards(options, _FIELDS)) as shards:
        torch.manual_seed(options.seed)
        network = SurfaceNetwork(options.scale)
        if options.start:
            load_exported(network, options.start / "surface.onnx")
        compile_blocks(network.to(DEVICE))
        held_out = shards.held_out()

        def draw(step: int, rng: Random) -> dict[str, Tensor]:
            count = draw_patches(rng, options, PATCHES)
            return losses(network, first_patches(shards.batch(step), count), rng)

        train(
            network,
            draw,
            lambda: validate(network, held_out),
            options.work / f"{options.name}surface.pt",
            options,
            rate=options.rate,
        )
    inputs = view_bodies({name: values[:1] for name, values in held_out[0].items()}, np.eye(3)[None])
    export(network, inputs, ["labels", "kinds", "axes"], options.out / "surface.onnx")


if __name__ == "__main__":
    main()
