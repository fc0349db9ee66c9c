"""Trains the rig transformer to imitate artists and the generator."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from models.common import training
from models.common.export import export
from models.common.rig import Random
from models.creatures.examples import SHARD, load_examples
from models.creatures.native import SHAPE, Arrays
from models.creatures.network import RigTransformer, ShippedDecoder, ShippedEncoder
from models.creatures.targets import Batch, collate, losses, make_targets

_GPU_WORKERS = 5  # processes that write sequences, to keep a GPU busy


class _Lessons(Dataset[Batch]):
    """A batch for each step. Sequences of about one length share it, so that little is spent on padding."""

    def __init__(self, examples: list[Arrays], options: argparse.Namespace) -> None:
        self._examples, self._options = examples, options
        self._lengths = np.array(
            [
                min(len(each["tips"]) * (0.65 if each["mirrored"] else 1), 96)
                * (1.3 if each["skin"].max() >= 0 else 1)
                for each in examples
            ]
        )

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self._options.seed, step])
        pool = rng.choice(len(self._examples), 4 * self._options.batch)
        chosen = pool[np.argsort(self._lengths[pool])].reshape(4, -1)[rng.integers(4)]
        return collate([make_targets(self._examples[index], rng) for index in chosen])


def arguments(description: str | None, steps: int) -> argparse.Namespace:
    parser = training.arguments(description, steps)
    parser.add_argument("--shards", type=int, default=32, help=f"of {SHARD} examples each")
    parser.add_argument("--batch", type=int, default=12)
    return parser.parse_args()


def export_transformer(transformer: RigTransformer, example: Arrays, folder: Path) -> None:
    batch = collate([make_targets(example, np.random.default_rng(seed)) for seed in range(3)])
    rows = {0: "sequences"}
    shape = {name: batch[name][:1] for name in SHAPE} | {"wishes": batch["wishes"]}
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
    lessons = _Lessons(examples, options)
    torch.manual_seed(options.seed)
    transformer = RigTransformer()
    check = collate([make_targets(example, np.random.default_rng(0), noise=0) for example in checks])
    batches: list[Iterator[Batch]] = []

    def measure(batch: Batch) -> dict[str, Tensor]:
        return losses(transformer, {name: values.to(training.DEVICE) for name, values in batch.items()})

    def draw(step: int, _rng: Random) -> dict[str, Tensor]:
        if not batches:  # a run may resume at any step
            workers = _GPU_WORKERS if training.DEVICE.type == "cuda" else 0
            steps = range(step, options.steps)
            batches.append(iter(DataLoader(lessons, batch_size=None, sampler=steps, num_workers=workers)))
        return measure(next(batches[0]))

    def validate() -> dict[str, float]:
        return {f"held-out {name}": loss.item() for name, loss in measure(check).items()}

    checkpoint = options.work / f"{options.name}rig.pt"
    training.train(transformer.to(training.DEVICE), draw, validate, checkpoint, options, weight_decay=0.1)
    export_transformer(transformer.cpu(), checks[0], options.out)


if __name__ == "__main__":
    main()
