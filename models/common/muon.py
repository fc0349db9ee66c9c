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
                by_shape[matrix.shape].append(matrix)
        for shape, matrices in by_shape.items():
            # Matrices of one shape are stepped as one tensor, whose momentum is kept under the first.
            gradients = torch.stack([matrix.grad for matrix in matrices])
            momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradients))
            momentum.lerp_(gradients, 1 - group["momentum"])
            steps = _orthogonalise(gradients.lerp(momentum, group["momentum"])).contiguous()
            values = [matrix.data for matrix in matrices]
            torch._foreach_mul_(values, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_add_(values, steps.unbind(), alpha=-0.2 * max(shape) ** 0.5 * group["lr"])
