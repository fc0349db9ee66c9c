"""The seeded, resumable loop that every model trains in."""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from models.common.core import ROOT
from models.common.muon import Muon
from models.common.rig import Random

_STEPS_A_SAVE = 250
_WARM_UP_STEPS = 60
_DECAY_SHARE = 0.6  # of the steps, at the end, over which the rate falls to zero


def arguments(description: str | None, steps: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("rigs", type=Path, help="a folder of rigged GLBs")
    parser.add_argument("--work", type=Path, default=ROOT / "build/training", help="examples and checkpoints")
    parser.add_argument(
        "--out", type=Path, default=ROOT / "models/shipped", help="where the model is written"
    )
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--seed", type=int, default=0)
    return parser


def load_earlier(checkpoint: Path, command: str) -> Any:
    """What an earlier step of training saved."""
    if not checkpoint.exists():
        raise SystemExit(f"{checkpoint} is missing: run {command} first, with the same --work.")
    return torch.load(checkpoint)


def train(
    network: nn.Module,
    losses: Callable[[Random], dict[str, Tensor]],
    validate: Callable[[], dict[str, float]],
    checkpoint: Path,
    *,
    steps: int,
    seed: int,
    rate: float = 4e-3,
    weight_decay: float = 0.05,
) -> None:
    """Minimises the sum of `losses`, which draws a batch. A resumed run ends with the same weights."""
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Linear)]
    hidden = [layer.weight for layer in layers if min(layer.weight.shape) >= 32]
    rest = [values for values in network.parameters() if all(values is not matrix for matrix in hidden)]
    optimisers = [
        Muon(hidden, rate, weight_decay),
        torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]
    first, seconds = 0, 0.0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        first, seconds = saved["step"], saved["seconds"]

    torch.set_flush_denormal(True)
    started = time.process_time() - seconds
    history = defaultdict(list)
    for step in range(first, steps):
        torch.manual_seed(seed << 32 | step)
        network.train().zero_grad()
        terms = losses(np.random.default_rng([seed, step]))
        torch.stack(list(terms.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser in optimisers:
            share = min(1, (step + 1) / _WARM_UP_STEPS, (steps - step) / (_DECAY_SHARE * steps))
            optimiser.param_groups[0]["lr"] = rate * share
            optimiser.step()
        for name, term in terms.items():
            history[name].append(term.item())
        if (step + 1) % _STEPS_A_SAVE and step + 1 < steps:
            continue

        seconds = time.process_time() - started
        states = [optimiser.state_dict() for optimiser in optimisers]
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        partial = checkpoint.with_suffix(".partial")
        torch.save(
            {"network": network.state_dict(), "optimisers": states, "step": step + 1, "seconds": seconds},
            partial,
        )
        partial.replace(checkpoint)
        network.eval()
        with torch.no_grad():
            figures = {name: float(np.mean(values)) for name, values in history.items()} | validate()
        print(f"step {step + 1}, {seconds:.0f} s:", *(f"{n} {v:.4g}" for n, v in figures.items()), flush=True)
        history.clear()
    network.eval()
