"""Training examples: sites of varied rigs, described by the core, and batches of them."""

from argparse import Namespace
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from models.bodies.generator import Generator
from models.bodies.sources import read_generators, retried
from models.common.core import SHIPPED, Array
from models.common.corpus import Entry, chances
from models.common.glb import Glb
from models.common.rig import Random, Rig, turn
from models.common.training import workers
from models.skin.native import prepare
from models.skin.network import LABELS, Neighbourhood, Skeletons, with_labels
from models.skin.variants import generated_rig, vary_mesh, vary_skeleton

Example = dict[str, Array]

_SITES = 768  # kept of each example
_SKELETONS_A_MESH = 2  # the solid is half the cost of an example
_POSES = 3
_BEND_DEGREES = 25
_EVEN_SHARE = 0.25
_HUMANOID_SHARE = 0.5
_BY_SITE = ("points", "candidates", "pairs", "labels", "shares", "drifts")
_BONE_GROUPS = 3
_generators: list[Generator] = []  # forked workers inherit it


def importance[T: (Array, Tensor)](areas: T) -> T:
    """How much each site counts: mostly by area, but partly alike, or fingers would count for nothing."""
    shares: T = (1 - _EVEN_SHARE) * areas / areas.sum() + _EVEN_SHARE / areas.shape[0]
    return shares


def _drifts(rig: Rig, example: Example, rng: Random) -> Array:
    """(sites, candidates, poses * 3): how far each bone alone misplaces a site, in body sizes."""
    joints = example["bone_joints"].astype(int)[example["candidates"].astype(int)]
    bare = replace(rig, positions=rig.positions[:0], weights=rig.weights[:0])
    arms = example["site_positions"][:, None] - rig.joints[joints]
    drifts = []
    for _ in range(_POSES):
        world = rig.inherited(turn(rng.normal(0, _BEND_DEGREES / np.sqrt(3), rig.joints.shape)))
        moved = np.einsum("skab,skb->ska", world[joints], arms) + bare.moved(world).joints[joints]
        drifts.append(moved - np.einsum("sk,ska->sa", example["shares"], moved)[:, None])
    return np.concatenate(drifts, 2) / rig.size


def make_example(rig: Rig, rng: Random, models: Path = SHIPPED) -> Example:
    example = prepare(rig, models)
    # Where most of the artist's weight is on no candidate, there is nothing to learn.
    covered = example["shares"].sum(1)
    odds = importance(example["areas"].astype(float)) * np.where(covered > 0.5, 1, 1e-9)
    example["shares"] /= np.maximum(covered, 1e-6)[:, None]
    drawn = rng.choice(len(odds), _SITES, p=odds / odds.sum())
    for name in ("points", "candidates", "pairs", "labels", "shares", "site_positions"):
        example[name] = example[name][drawn]
    example["drifts"] = _drifts(rig, example, rng)
    return {
        name: example[name].astype(np.float16)
        for name in (*_BY_SITE, "bones", "bone_labels", "parents", "relations")
    }


def _odds(entries: list[Entry]) -> Array:
    """By author and pack, with humanoids and creatures in balance."""
    odds = chances(entries)
    humanoid = np.array([entry.kind == "humanoid" for entry in entries])
    if 0 < humanoid.sum() < len(entries):
        odds *= np.where(
            humanoid, _HUMANOID_SHARE / odds[humanoid].sum(), (1 - _HUMANOID_SHARE) / odds[~humanoid].sum()
        )
    return odds / float(odds.sum())


def _store_examples(rig: Rig, paths: list[Path], rng: Random, models: Path) -> None:
    for path in paths:
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, allow_pickle=False, **make_example(vary_skeleton(rig, rng), rng, models))
        partial.replace(path)


def _store_artists(entry: Entry, paths: list[Path], rng: Random, models: Path) -> None:
    _store_examples(vary_mesh(entry.rig, Glb(entry.path).poses(), rng), paths, rng, models)


def _store_generated(path: Path, rng: Random, models: Path, only_animals: bool) -> None:
    retried(lambda: _store_examples(generated_rig(_generators[0], rng, only_animals), [path], rng, models))


def gather_examples(entries: list[Entry], folder: Path, options: Namespace) -> list[tuple[Entry, Example]]:
    """Of artists' rigs. Makes those that `folder` lacks, on every core."""
    odds, jobs = _odds(entries), []
    for index in range(options.meshes):
        rng = np.random.default_rng([options.seed, index])
        entry = entries[rng.choice(len(entries), p=odds)]
        paths = [
            folder / f"{options.seed}-{index}-{entry.path.stem}-{n}.npz" for n in range(_SKELETONS_A_MESH)
        ]
        jobs.append((entry, paths, rng, options.out))
    with workers() as pool:
        pool.starmap(_store_artists, [job for job in jobs if not job[1][-1].exists()], chunksize=4)
    return [(entry, dict(np.load(path))) for entry, paths, *_ in jobs for path in paths]


def gather_generated(folder: Path, options: Namespace) -> list[Example]:
    """Likewise, of the generator's bodies."""
    jobs = [
        (
            folder / f"{options.seed}-{'animal' if options.only_animals else 'generated'}-{n}.npz",
            np.random.default_rng([options.seed, n, 1]),
            options.out,
            options.only_animals,
        )
        for n in range(options.generated)
    ]
    if missing := [job for job in jobs if not job[0].exists()]:
        _generators[:] = read_generators(options)
        with workers() as pool:
            pool.starmap(_store_generated, missing, chunksize=4)
    return [dict(np.load(path)) for path, *_ in jobs]


@dataclass(frozen=True)
class Batch:
    """Several rigs as one. Their skeletons are padded in a few groups of like size, and numbered through."""

    sites: dict[str, Tensor]
    skeletons: Skeletons  # padding has the relation -1
    around: Neighbourhood
    bone_counts: list[int]  # of each rig, with its padding


def draw_batch(
    examples: list[Example], rng: Random, rigs: int, sites: int, device: str | torch.device = "cpu"
) -> Batch:
    chosen = sorted(
        (examples[at] for at in rng.integers(len(examples), size=rigs)), key=lambda e: len(e["bones"])
    )
    rows: dict[str, list[Array]] = {name: [] for name in _BY_SITE}
    bones, relations, parents, first = [], [], [], 0
    for group in np.array_split(np.arange(rigs), min(rigs, _BONE_GROUPS)):
        most, width = chosen[group[-1]]["bones"].shape
        bones.append(np.zeros((len(group), most, LABELS + width), np.float32))
        relations.append(np.full((len(group), most, most), -1, np.float32))
        for row, example in enumerate(chosen[at] for at in group):
            count = len(example["bones"])
            bones[-1][row, :count] = np.c_[example["bone_labels"], example["bones"]]
            relations[-1][row, :, :count] = 0
            relations[-1][row, :count, :count] = example["relations"]
            parents.append(np.pad(_shifted(example["parents"], first), (0, most - count), constant_values=-1))
            start = rng.integers(_SITES - sites + 1)
            for name in _BY_SITE:
                rows[name].append(example[name][start : start + sites])
            rows["candidates"][-1] = _shifted(rows["candidates"][-1], first)
            first += most
    joined = {
        name: torch.from_numpy(np.concatenate(parts)).to(device).float() for name, parts in rows.items()
    }
    joined["points"] = with_labels(joined["points"], joined["labels"])
    return Batch(
        joined,
        [
            (torch.from_numpy(a).to(device), torch.from_numpy(b).to(device))
            for a, b in zip(bones, relations, strict=True)
        ],
        Neighbourhood(joined["candidates"], torch.from_numpy(np.concatenate(parents)).to(device)),
        [len(rig) for rig in parents],
    )


def _shifted(indices: Array, by: int) -> Array:
    return np.where(indices < 0, np.float32(-1), indices.astype(np.float32) + by)
