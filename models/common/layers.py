"""Transformer parts that the networks share."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Attention(nn.Module):
    """A residual, pre-normalised attention step. `bias` is added to the logits of each head."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.out = (nn.Linear(width, width, bias=False) for _ in range(4))

    def forward(self, tokens: Tensor, bias: Tensor | None = None, context: Tensor | None = None) -> Tensor:
        own = self.norm(tokens)  # (batch, tokens, width)
        keys, values = self.remember(own if context is None else context)
        return tokens + self.recall(own, keys, values, bias)

    def remember(self, context: Tensor) -> tuple[Tensor, Tensor]:
        """Keys and values, (batch, heads, tokens, width / heads), which a decoder may keep."""
        return self._split(self.key(context)), self._split(self.value(context))

    def recall(self, own: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None) -> Tensor:
        """The change to tokens that are normalised already."""
        mixed = functional.scaled_dot_product_attention(self._split(self.query(own)), keys, values, bias)
        change: Tensor = self.out(mixed.transpose(1, 2).flatten(2))
        return change

    def resume(self, own: Tensor, past: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
        """Causal attention after the `past` keys and values. Returns the change, and the new ones stacked.

        The past is neither joined to the new nor transposed: in a decoder's step, copies of it cost the most.
        """
        keys, values = self.remember(own)
        queries = self._split(self.query(own)).mT * keys.shape[-1] ** -0.5
        causal = own.new_full((own.shape[1],) * 2, -torch.inf).tril(-1)
        shares = torch.cat([past[0] @ queries, keys @ queries + causal], 2).softmax(2).mT
        mixed = shares[..., : -own.shape[1]] @ past[1] + shares[..., -own.shape[1] :] @ values
        return self.out(mixed.transpose(1, 2).flatten(2)), torch.stack([keys, values])

    def _split(self, tokens: Tensor) -> Tensor:
        heads: Tensor = tokens.unflatten(2, (self.heads, -1)).transpose(1, 2)
        return heads


class FeedForward(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, width)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        change: Tensor = self.layers(tokens)
        return tokens + change


class Places(nn.Module):
    """Fourier features of a position."""

    def __init__(self, width: int, octaves: int = 3) -> None:
        super().__init__()
        self.waves = nn.Buffer(1.5 * 2.0 ** torch.arange(octaves)[:, None], persistent=False)
        self.mix = nn.Linear(3 + 6 * octaves, width)

    def forward(self, points: Tensor) -> Tensor:
        phases = (points[..., None, :] * self.waves).flatten(-2)
        embedded: Tensor = self.mix(torch.cat([points, phases.sin(), phases.cos()], -1))
        return embedded
