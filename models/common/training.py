"""The seeded, resumable loop that every model trains in."""

import argparse
import multiprocessing.pool
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from models.common.core import ROOT, SHIPPED
from models.common.muon import Muon
from models.common.rig import Random

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

_STEPS_A_REPORT = 1000
_STEPS_A_SAVE = _STEPS_A_REPORT if DEVICE.type == "cuda" else 250
_WARM_UP_STEPS = 60
_DECAY_SHARE = 0.6  # of the steps, at the end, over which the rate falls to zero


def arguments(description: str | None, steps: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("rigs", type=Path, help="a folder of rigged GLBs")
    parser.add_argument("--work", type=Path, default=ROOT / "build/training", help="examples and checkpoints")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="where the model is written")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument(
        "--name", default="", help="before the checkpoints' names, for runs that share examples"
    )
    parser.add_argument("--seconds", type=float, default=0, help="end by then, for a machine on hire")
    parser.add_argument("--seed", type=int, default=0)
    return parser


def workers() -> multiprocessing.pool.Pool:
    """A process on each core, for making examples. They yield to the training."""
    return multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0)), os.nice, (10,))


def load_earlier(checkpoint: Path, command: str) -> Any:
    """What an earlier step of training saved."""
    if not checkpoint.exists():
        raise SystemExit(f"{checkpoint} is missing: run {command} first, with the same --work.")
    return torch.load(checkpoint, map_location="cpu")


@contextmanager
def mixed_precision() -> Iterator[None]:
    """Uses bfloat16 where that is not emulated."""
    is_gpu = DEVICE.type == "cuda"
    is_cpu_half = not is_gpu and torch.cpu._is_avx512_bf16_supported()
    # On a CPU, plain matrix products in bfloat16 take a third of the time of fused attention.
    torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(True)
    with (
        torch.autocast(DEVICE.type, torch.bfloat16, enabled=is_gpu or is_cpu_half),
        sdpa_kernel(SDPBackend.MATH) if is_cpu_half else nullcontext(),
    ):
        yield


def _resume(checkpoint: Path, configuration: dict[str, Any]) -> Any:
    saved = torch.load(checkpoint, map_location=DEVICE)
    was = saved["configuration"]
    if changed := [
        f"{name} {was.get(name)}, not {now}" for name, now in configuration.items() if was.get(name) != now
    ]:
        raise SystemExit(
            f"{checkpoint} was trained with {'; '.join(changed)}. Delete it, or give another --work."
        )
    return saved


def train(
    network: nn.Module,
    losses: Callable[[int, Random], dict[str, Tensor]],
    validate: Callable[[], dict[str, float]],
    checkpoint: Path,
    options: argparse.Namespace,
    *,
    rate: float = 4e-3,
    weight_decay: float = 0.05,
) -> None:
    """Minimises the sum of `losses`, which draws a step's batch, for `options.steps` from `options.seed`.

    A run resumes only with the options that it began with. On a CPU it then ends with the same weights,
    unless `options.seconds` lets the clock end it.
    """
    steps, seed = options.steps, options.seed
    configuration = {name: value for name, value in vars(options).items() if isinstance(value, int | float)}
    configuration |= {"rate": rate, "weight_decay": weight_decay}
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Linear)]
    hidden = [layer.weight for layer in layers if min(layer.weight.shape) >= 32]
    rest = [values for values in network.parameters() if all(values is not matrix for matrix in hidden)]
    optimisers = [
        Muon(hidden, rate, weight_decay),
        torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]
    first, seconds = 0, 0.0
    if checkpoint.exists():
        saved = _resume(checkpoint, configuration)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        first, seconds = saved["step"], saved["seconds"]

    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high" if DEVICE.type == "cuda" else "highest")
    started = time.monotonic() - seconds
    history = []
    network.train()
    for step in range(first, steps):
        torch.manual_seed(seed << 32 | step)
        for optimiser in optimisers:
            optimiser.zero_grad()
        terms = losses(step, np.random.default_rng([seed, step]))
        values = torch.stack(list(terms.values()))
        values.sum().backward()
        nn.utils.clip_grad_norm_([*hidden, *rest], 1)
        seconds = time.monotonic() - started
        left = max(0, min(1 - step / steps, 1 - seconds / (options.seconds or np.inf)))
        is_last = step + 1 == steps or left == 0
        for optimiser in optimisers:
            share = min(1, (step + 1) / _WARM_UP_STEPS, left / _DECAY_SHARE)
            optimiser.param_groups[0]["lr"] = rate * share
            optimiser.step()
        history.append(values.detach())
        if (step + 1) % _STEPS_A_SAVE and not is_last:
            continue

        states = {"network": network.state_dict(), "optimisers": [each.state_dict() for each in optimisers]}
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        partial = checkpoint.with_suffix(".partial")
        torch.save(states | {"configuration": configuration, "step": step + 1, "seconds": seconds}, partial)
        partial.replace(checkpoint)
        if (step + 1) % _STEPS_A_REPORT and not is_last:
            continue
        with torch.no_grad(), torch.compiler.set_stance("force_eager"):
            network.eval()
            figures = dict(zip(terms, torch.stack(history).mean(0).tolist(), strict=True)) | validate()
        print(f"step {step + 1}, {seconds:.0f} s:", *(f"{n} {v:.4g}" for n, v in figures.items()), flush=True)
        history.clear()
        network.train()
        if is_last:
            break
    network.eval()
