"""Transformer parts that the networks share."""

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
        context = own if context is None else context
        query, key, value = (
            part.unflatten(2, (self.heads, -1)).transpose(1, 2)
            for part in (self.query(own), self.key(context), self.value(context))
        )
        mixed = functional.scaled_dot_product_attention(query, key, value, bias)
        change: Tensor = self.out(mixed.transpose(1, 2).flatten(2))
        return tokens + change


class FeedForward(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, width)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        change: Tensor = self.layers(tokens)
        return tokens + change
