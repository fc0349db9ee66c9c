"""Finite scalar quantisation: Mentzer et al. 2023. wasm/tokens/fsq.cpp is the same, without gradients."""

import torch
from torch import Tensor

LEVELS = (8, 5, 5, 5)
MAX_TOKENS = 6  # per bone


def quantise(latents: Tensor) -> Tensor:
    """Codes from -1 to 1, with a straight-through gradient. Doubles make the core round alike."""
    levels = torch.tensor(LEVELS, dtype=torch.float64)
    half, offset = 1.001 * (levels - 1) / 2, (1 - levels % 2) / 2
    bounded = half * torch.tanh(latents.double() + torch.atanh(offset / half)) - offset
    return ((bounded.detach().round() + (bounded - bounded.detach())) / (levels // 2)).float()


def tokens_of(codes: Tensor) -> Tensor:
    levels = torch.tensor(LEVELS)
    digits = (codes * (levels // 2)).round().long() + levels // 2
    return (digits * (levels.cumprod(0) // levels)).sum(-1)


def first_codes(codes: Tensor, counts: Tensor) -> Tensor:
    """The decoder's input: each bone's first `counts` codes, each with a one, then zeros."""
    kept = (torch.arange(MAX_TOKENS) < counts[:, None]).float()[..., None]
    return torch.cat([codes * kept, kept], 2)
