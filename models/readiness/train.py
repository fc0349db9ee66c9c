"""Fits the confidence on bodies that the networks have not seen, and writes its weights as C++."""

import argparse
import pickle
import tempfile
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from models.bodies.generator import Generator
from models.bodies.sources import add_sources, read_generators, retried
from models.common.core import ROOT, SHIPPED, Array
from models.common.training import workers
from models.readiness.trials import Trial, animate, is_whole, run_trial

_SHARD = 50
_DECAY = 1.0  # of each weight's square, beside the sum of the log-losses
_FOLDS = 5
_KIND_SIGNS = {"skeleton": 2, "skin": 1}  # the last signs, which may count either way
_HEADER = """#pragma once

#include <array>

// Written by models/readiness/train.py, for the signs of readiness.cpp in their order.
namespace marrow {{

struct SignWeight {{
  float weight;  // log-odds against the rig, for each unit
  float usual;   // the sign's mean over good rigs
}};

// NOLINTBEGIN(modernize-use-std-numbers): a weight may look like a constant.
// clang-format off
{tables}// clang-format on
// NOLINTEND(modernize-use-std-numbers)

}}  // namespace marrow
"""
_generators: list[Generator] = []  # to learn from and held out; forked workers inherit them


def _store_shard(path: Path, number: int, models: Path) -> None:
    """The held-out families are few, so every third body is a new draw from the others."""
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name, f"{row}.glb") for row in range(_SHARD)]

        def run(row: int) -> Trial:
            rng = np.random.default_rng([2, number, row])
            return retried(lambda: run_trial(_generators[row % 3 > 0], rng, models, files[row]))

        trials = [run(row) for row in range(_SHARD)]
        for motions in {trial.motions for trial in trials}:
            own = [file for file, trial in zip(files, trials, strict=True) if trial.motions == motions]
            animate(own, motions, Path(name, "moved"))
        wholes = [is_whole(Path(name, "moved", file.name)) for file in files]
    path.write_bytes(pickle.dumps(list(zip(trials, wholes, strict=True))))


def fit(signs: Array, is_good: Array, free: int) -> tuple[float, Array, Array]:
    """A bias, weights and usual values. No sign but the last `free` may count in a rig's favour."""
    usual = signs[is_good].mean(0)
    rows = np.c_[np.ones(len(signs)), usual - signs]

    def loss(weights: Array) -> float:
        odds = rows @ weights * np.where(is_good, 1, -1)
        return float(np.logaddexp(0, -odds).sum() + _DECAY * (weights[1:] ** 2).sum() / 2)

    bounds = [(None, None), *[(0, None)] * (len(usual) - free), *[(None, None)] * free]
    found = minimize(loss, np.zeros(rows.shape[1]), bounds=bounds).x
    return float(found[0]), found[1:], usual


def ranking(chances: Array, is_good: Array) -> float:
    """The percent of pairs in which the good one has the higher chance."""
    return float(100 * (np.sign(chances[is_good, None] - chances[~is_good]).mean() + 1) / 2)


def _table(name: str, bias: float, weights: Array, usual: Array) -> str:
    rows = "".join(
        f"    {{{weight:.3f}f, {mean:.3f}f}},\n" for weight, mean in zip(weights, usual, strict=True)
    )
    return (
        f"constexpr float k{name}Bias = {bias:.3f}f;\n"
        f"constexpr std::array<SignWeight, {len(weights)}> k{name}Weights{{{{\n{rows}}}}};\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigs", type=Path, help="a folder of rigged GLBs")
    add_sources(parser)
    parser.add_argument("--shards", type=int, default=12, help=f"of {_SHARD} bodies each")
    parser.add_argument("--models", type=Path, default=SHIPPED)
    parser.add_argument("--work", type=Path, default=ROOT / "build/training")
    parser.add_argument("--out", type=Path, default=ROOT / "wasm/pipeline/readiness/weights.h")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    jobs = [(options.work / f"readiness-{n}.pickle", n, options.models) for n in range(options.shards)]
    if missing := [job for job in jobs if not job[0].exists()]:
        _generators[:] = read_generators(options)
        with workers() as pool:
            pool.starmap(_store_shard, missing, chunksize=1)
    rows: list[tuple[Trial, bool]] = [row for path, *_ in jobs for row in pickle.loads(path.read_bytes())]

    is_right = np.array([trial.is_right for trial, _ in rows])
    is_sound = np.array([trial.holds_rigid and is_whole for trial, is_whole in rows])
    tables, chances, folds = "", np.ones(len(rows)), np.arange(len(rows)) % _FOLDS
    for name, is_good, among in (
        ("skeleton", is_right, np.ones_like(is_right)),
        ("skin", is_sound, is_right),
    ):
        signs = np.array([trial.signs[name] for trial, _ in rows], float)
        tables += _table(name.title(), *fit(signs[among], is_good[among], _KIND_SIGNS[name]))
        for fold in range(_FOLDS):
            learned = among & (folds != fold)
            bias, weights, usual = fit(signs[learned], is_good[learned], _KIND_SIGNS[name])
            chances[folds == fold] *= expit(bias + (usual - signs[folds == fold]) @ weights)
    options.out.write_text(_HEADER.format(tables=tables))

    is_ready = is_right & is_sound
    print(f"ready {100 * is_ready.mean():.0f}, ranking {ranking(chances, is_ready):.0f}, by cross-validation")
    for low in np.arange(0, 1, 0.25):
        own = (low <= chances) & (chances < low + 0.25)
        print(f"from {low:.2f}: {own.sum()} bodies, {is_ready[own].sum()} ready")


if __name__ == "__main__":
    main()
