"""Trains the rig transformer to imitate artists and the generator."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from models.common import training
from models.common.export import export
from models.common.rig import Random
from models.creatures.examples import SHARD, load_examples
from models.creatures.native import Arrays
from models.creatures.network import RigTransformer, ShippedDecoder, ShippedEncoder
from models.creatures.targets import collate, losses, make_targets

_BATCH = 12


def arguments(description: str | None, steps: int) -> argparse.Namespace:
    parser = training.arguments(description, steps)
    parser.add_argument("--shards", type=int, default=32, help=f"of {SHARD} examples each")
    return parser.parse_args()


def export_transformer(transformer: RigTransformer, example: Arrays, folder: Path) -> None:
    batch = collate([make_targets(example, np.random.default_rng(seed)) for seed in range(3)])
    rows = {0: "sequences"}
    shape = {"features": batch["features"][:1], "paths": batch["paths"][:1], "wishes": batch["wishes"]}
    sizes = {name: rows if name == "wishes" else {} for name in shape}
    export(
        ShippedEncoder(transformer), shape, list(ShippedEncoder.OUTPUTS), folder / "rig-encoder.onnx", sizes
    )

    with torch.no_grad():
        kept = transformer.encode(**shape)
    kept["past"] = torch.randn(kept["past"].repeat(1, 1, 1, 5, 1).shape)
    inputs = {name: batch[name][:, 4].contiguous() for name in ("steps", "anchors", "pairs")} | kept
    sizes = {name: {} if name in ("memory", "keys", "shape") else rows for name in inputs}
    sizes["past"] = {1: "sequences", 3: "length"}
    export(
        ShippedDecoder(transformer), inputs, list(ShippedDecoder.OUTPUTS), folder / "rig-decoder.onnx", sizes
    )


def main() -> None:
    options = arguments(__doc__, steps=2500)
    examples, checks = load_examples(options)
    # Sequences of about one length share a batch, so that little is spent on padding.
    lengths = np.array(
        [
            min(len(each["tips"]) * (0.65 if each["mirrored"] else 1), 96)
            * (1.3 if each["skin"].max() >= 0 else 1)
            for each in examples
        ]
    )
    torch.manual_seed(options.seed)
    transformer = RigTransformer()
    check = collate([make_targets(example, np.random.default_rng(0), noise=0) for example in checks])

    def draw(_step: int, rng: Random) -> dict[str, Tensor]:
        pool = rng.choice(len(examples), 4 * _BATCH)
        chosen = pool[np.argsort(lengths[pool])].reshape(4, _BATCH)[rng.integers(4)]
        return losses(transformer, collate([make_targets(examples[index], rng) for index in chosen]))

    def validate() -> dict[str, float]:
        return {f"held-out {name}": loss.item() for name, loss in losses(transformer, check).items()}

    checkpoint = options.work / f"{options.name}rig.pt"
    training.train(transformer, draw, validate, checkpoint, options, weight_decay=0.1)
    export_transformer(transformer, checks[0], options.out)


if __name__ == "__main__":
    main()
