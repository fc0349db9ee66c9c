"""Examples on disk: made by every core while training runs, and read back a batch at a time."""

import argparse
import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from models.bodies.generator import Generator
from models.bodies.sources import add_sources, read_generators, retried
from models.clouds.examples import make_example
from models.common import training
from models.common.core import Array
from models.common.rig import Random
from models.common.training import DEVICE

Batch = dict[str, Tensor]  # by the fields of EXAMPLE, with `numbers` to tell the examples apart

SHARD = 100
_GROWING = 0.75  # the share of the steps over which shards join
_READ_AHEAD = 3  # batches
_generators: list[Generator] = []  # to learn from and held out; forked workers inherit them


def arguments(description: str | None, steps: int, batch: int) -> argparse.ArgumentParser:
    parser = training.arguments(description, steps)
    add_sources(parser)
    parser.add_argument("--shards", type=int, default=200, help=f"of {SHARD} examples each")
    parser.add_argument("--first-shards", type=int, default=20, help="that are made before the first step")
    parser.add_argument("--held-out-shards", type=int, default=8)
    parser.add_argument("--batch", type=int, default=batch)
    parser.add_argument("--scale", type=float, default=1, help="of the networks' widths")
    parser.add_argument("--rate", type=float, default=3e-3, help="of learning")
    parser.add_argument(
        "--coarse", type=float, default=0, help="the share of steps on fewer patches, for a CPU"
    )
    parser.add_argument("--start", type=Path, help="a folder of exported models whose weights to go on from")
    return parser


def _draw_example(generator: Generator, rng: Random) -> Array:
    return retried(lambda: make_example(generator.draw(rng), rng))


def _make_shard(path: Path, seed: int, number: int, is_held_out: bool) -> None:
    generator = _generators[is_held_out]
    rngs = (np.random.default_rng([seed, is_held_out, number, row]) for row in range(SHARD))
    partial = path.with_suffix(f".{os.getpid()}.npy")
    np.save(partial, np.stack([_draw_example(generator, rng) for rng in rngs]))
    partial.replace(path)


class Shards:
    """A step draws from the first few shards, and from more as training goes on. So training starts early,
    and yet what it learns does not depend on how fast they are made. A run that the clock ends takes
    all that there are.
    """

    def __init__(self, options: argparse.Namespace, fields: Sequence[str], only: str = "") -> None:
        """`only` names a field that must be true."""
        self._options, self._fields, self._only = options, fields, only
        folder = options.work / f"clouds-{options.seed}"
        folder.mkdir(parents=True, exist_ok=True)
        self._held_out: int = options.held_out_shards
        jobs = [(folder / f"held-out-{n}.npy", options.seed, n, True) for n in range(self._held_out)]
        jobs += [(folder / f"{n}.npy", options.seed, n, False) for n in range(options.shards)]
        self._paths = [job[0] for job in jobs]
        missing = [at for at, path in enumerate(self._paths) if not path.exists()]
        _generators[:] = read_generators(options) if missing else []
        self._workers = training.workers()
        self._making = {at: self._workers.apply_async(_make_shard, jobs[at]) for at in missing}
        self._rows: list[Array] = []  # views into the files, of one example each
        self._ends = [0]  # in `_rows`, after each shard that is open
        self._readers = ThreadPoolExecutor(_READ_AHEAD)
        self._reading: dict[int, Future[Batch]] = {}

    def close(self) -> None:
        self._workers.terminate()

    def held_out(self, batch: int = 50) -> list[Batch]:
        rows = np.arange(self._open(self._held_out))
        return [_on_device(self._read(rows[first : first + batch])) for first in range(0, len(rows), batch)]

    def batch(self, step: int) -> Batch:
        options = self._options
        for ahead in range(step, step + _READ_AHEAD + 1):
            if ahead not in self._reading:
                grown = (options.shards - options.first_shards) * ahead / (_GROWING * options.steps)
                if options.seconds:
                    grown = self._count_made() - self._held_out - options.first_shards
                end = self._open(
                    self._held_out + min(options.first_shards + max(int(grown), 0), options.shards)
                )
                drawn = np.random.default_rng([options.seed, ahead, 1]).integers(
                    self._ends[self._held_out], end, options.batch
                )
                self._reading[ahead] = self._readers.submit(self._read, drawn)
        return _on_device(self._reading.pop(step).result())

    def _count_made(self) -> int:
        unopened = range(len(self._ends) - 1, len(self._paths))
        return next((at for at in unopened if not self._paths[at].exists()), len(self._paths))

    def _open(self, count: int) -> int:
        """Waits for the first `count` shards, and says how many rows they have."""
        for number in range(len(self._ends) - 1, count):
            if number in self._making:
                self._making[number].get()
            shard = np.asarray(np.load(self._paths[number], mmap_mode="r"))
            wanted = np.flatnonzero(shard[self._only]) if self._only else range(len(shard))
            self._rows += [shard[row : row + 1] for row in wanted]
            self._ends.append(len(self._rows))
        return self._ends[count]

    def _read(self, numbers: Array) -> Batch:
        rows, batch = [self._rows[number] for number in numbers], {"numbers": torch.from_numpy(numbers)}
        for name in self._fields:
            first = torch.from_numpy(rows[0][name].copy())
            batch[name] = torch.empty(
                (len(rows), *first.shape[1:]), dtype=first.dtype, pin_memory=DEVICE.type == "cuda"
            )
            np.concatenate([row[name] for row in rows], out=batch[name].numpy())
        return batch


def _on_device(batch: Batch) -> Batch:
    return {name: values.to(DEVICE, non_blocking=True) for name, values in batch.items()}
