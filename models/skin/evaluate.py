"""Prints how far the skin models, with the core's clean-up, are from the weights of some rigs."""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from models.common.core import ROOT, call
from models.common.corpus import read_corpus
from models.common.rig import Rig
from models.common.runtime import run_model
from models.skin.native import finish, prepare

_TOKENS = (0, 1, 2, 3, 4, 6)  # per bone


def measure(rig: Rig, models: Path, tokens: tuple[int, ...] = _TOKENS) -> dict[str, float]:
    """The mean L1 over the surface, from 0 to 2, of each way to weigh a rig."""
    tensors = prepare(rig, models)
    answers = {"geometric": None, "network": run_model(models / "skin.onnx", tensors)["shares"]}
    latents = run_model(models / "skin-encoder.onnx", tensors)["latents"]
    for count in tokens:
        codes = call("skin_tokenise", latents=latents, per_bone=[count])
        answers[f"{count} tokens"] = run_model(models / "skin-decoder.onnx", tensors | codes)["shares"]
    found = {}
    for name, shares in answers.items():
        gaps = replace(rig, weights=finish(rig, shares) - rig.weights).sample(np.random.default_rng(0), 4000)[
            1
        ]
        found[name] = float(np.abs(gaps).sum(1).mean())
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rigs", type=Path, help="a folder of rigged GLBs")
    parser.add_argument("--models", type=Path, default=ROOT / "models/shipped")
    options = parser.parse_args()
    rows: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for entry in read_corpus(options.rigs):
        for name, l1 in measure(entry.rig, options.models).items():
            for group in ("all", "humanoids" if entry.kind == "humanoid" else "creatures"):
                rows[name][group].append(l1)
    for name, groups in rows.items():
        print(f"{name:10}", *(f"{group} {np.mean(values):.3f}" for group, values in sorted(groups.items())))


if __name__ == "__main__":
    main()
