"""A bone's weights as a few FSQ tokens, given the shape: after SkinTokens.

Unlike the paper's, the tokens only say how the weights differ from the skin network's, whose states stand for
the shape. A vocabulary for whole weight fields cannot be learned from a few thousand bones.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.common.layers import FeedForward
from models.skin.examples import importance
from models.skin.fsq import LEVELS, MAX_TOKENS
from models.skin.network import MEMBERS, WIDTH, Neighbourhood, PairBlock, SkinNetwork, with_labels

_CODES = MAX_TOKENS * (len(LEVELS) + 1)
_STATES = MEMBERS * WIDTH
_MODES = 32


class Encoder(nn.Module):
    """Projects the gap between a bone's weights and the network's onto learned fields."""

    def __init__(self) -> None:
        super().__init__()
        self.fields = nn.Sequential(
            nn.Linear(_STATES, WIDTH), nn.LayerNorm(WIDTH), nn.ReLU(), nn.Linear(WIDTH, _MODES)
        )
        self.mix = nn.Sequential(
            nn.Linear(2 * _MODES + 2, WIDTH),
            FeedForward(WIDTH, 2 * WIDTH),
            nn.Linear(WIDTH, MAX_TOKENS * len(LEVELS)),
        )

    def forward(
        self, guess: Tensor, states: Tensor, shares: Tensor, counts: Tensor, around: Neighbourhood
    ) -> Tensor:
        """Latents (bones, tokens, levels). `counts` weigh the sites."""
        guess, shares = guess[..., None], shares[..., None]
        fields, mass = self.fields(states), guess + shares
        terms = torch.cat(
            [4 * (shares - guess) * fields, mass * fields, shares - guess, (shares - guess).abs(), mass], 2
        )
        terms = (terms * counts[:, None, None]).flatten(0, 1)
        sums = terms.new_zeros(around.bone_count, terms.shape[1]).scatter_add(
            0, around.bones.flatten()[:, None].expand_as(terms), terms
        )
        latents: Tensor = self.mix(sums[:, :-1] / (sums[:, -1:] + 1e-4))
        return torch.unflatten(latents, 1, (MAX_TOKENS, len(LEVELS)))


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Sequential(
            nn.Linear(_CODES, WIDTH), FeedForward(WIDTH, 2 * WIDTH), nn.Linear(WIDTH, 2 * WIDTH + 1)
        )
        self.shape = nn.Sequential(nn.Linear(_STATES, WIDTH), nn.LayerNorm(WIDTH))
        self.block = PairBlock()
        self.out = nn.Linear(WIDTH, 1)
        nn.init.zeros_(self.out.weight)

    def forward(self, guess: Tensor, states: Tensor, codes: Tensor, around: Neighbourhood) -> Tensor:
        scale, shift, sharpness = functional.embedding(around.bones, self.embed(codes.flatten(1))).split(
            [WIDTH, WIDTH, 1], 2
        )
        states = self.block(self.shape(states) * (1 + scale) + shift, around)
        logits: Tensor = (1 + 0.3 * sharpness[..., 0]) * (guess + 1e-3).log() + self.out(states)[..., 0]
        return logits + around.absent


class Autoencoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.decoder = Encoder(), Decoder()


class ShippedEncoder(nn.Module):
    def __init__(self, skin: SkinNetwork, encoder: Encoder) -> None:
        super().__init__()
        self.skin, self.encoder = skin, encoder

    def forward(
        self,
        points: Tensor,
        candidates: Tensor,
        pairs: Tensor,
        bones: Tensor,
        parents: Tensor,
        relations: Tensor,
        labels: Tensor,
        bone_labels: Tensor,
        shares: Tensor,
        areas: Tensor,
    ) -> Tensor:
        around = Neighbourhood(candidates, parents)
        skeletons = [(with_labels(bones, bone_labels)[None], relations[None])]
        guess, states = self.skin.weigh(with_labels(points, labels), pairs, skeletons, around)
        # As in training, a site counts only if most of its weight is on its candidates.
        covered = shares.sum(1, keepdim=True)
        counts = importance(areas) * (covered[:, 0] > 0.5)
        latents: Tensor = self.encoder(guess, states, shares / covered.clamp(min=1e-6), counts, around)
        return latents


class ShippedDecoder(nn.Module):
    def __init__(self, skin: SkinNetwork, decoder: Decoder) -> None:
        super().__init__()
        self.skin, self.decoder = skin, decoder

    def forward(
        self,
        points: Tensor,
        candidates: Tensor,
        pairs: Tensor,
        bones: Tensor,
        parents: Tensor,
        relations: Tensor,
        labels: Tensor,
        bone_labels: Tensor,
        codes: Tensor,
    ) -> Tensor:
        around = Neighbourhood(candidates, parents)
        skeletons = [(with_labels(bones, bone_labels)[None], relations[None])]
        guess, states = self.skin.weigh(with_labels(points, labels), pairs, skeletons, around)
        shares: Tensor = self.decoder(guess, states, codes, around).softmax(1)
        return shares
