"""Muon: Jordan et al. 2024. PyTorch's own orthogonalises in bfloat16, which most CPUs only emulate."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor


def _orthogonalise(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps, with the paper's coefficients, on (count, rows, columns)."""
    tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if tall else matrices
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.mT if tall else x


class Muon(torch.optim.Optimizer):
    """Steps are scaled to the size of AdamW's (Liu et al. 2025), so the two share a learning rate."""

    def __init__(self, matrices: list[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay, "momentum": 0.95})

    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        by_shape = defaultdict(list)
        for matrix in group["params"]:
            if matrix.grad is not None:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix.data))
                momentum.lerp_(matrix.grad, 1 - group["momentum"])
                by_shape[matrix.shape].append((matrix.data, matrix.grad.lerp(momentum, group["momentum"])))
        for shape, pairs in by_shape.items():
            steps = _orthogonalise(torch.stack([ahead for _, ahead in pairs]))
            for (values, _), step in zip(pairs, steps, strict=True):
                values.mul_(1 - group["lr"] * group["weight_decay"])
                values.add_(step, alpha=-0.2 * max(shape) ** 0.5 * group["lr"])
