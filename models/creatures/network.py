"""One transformer writes a rig as a sequence: after TokenRig, with Puppeteer's joint tokens.

Unlike either it points at candidates, since a few hundred rigs cannot teach free coordinates.
"""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.common.layers import Attention, FeedForward, Places
from models.creatures.native import Slot, vocabularies
from models.creatures.organs import Organ

WIDTH = 96
_HEADS = 4
# See candidates.cpp, sampler.cpp and decoder_prompt.cpp.
_FEATURES, _PATCH_FEATURES, _WISHES, _STEP_FEATURES, _PAIR_FEATURES = 73, 28, 7, 21, 14
_PAIR_WIDTH = 24
_PLACE_SCALE = 4  # body space to the range that `Places` resolves


def _fades() -> Tensor:
    """Each head's attention fades with distance through the body, at its own rate."""
    return nn.Buffer(-torch.tensor([30, 12, 4, 0.0]).view(1, _HEADS, 1, 1))


def _attentions(layers: nn.ModuleList) -> list[Attention]:
    return cast(list[Attention], list(layers))


class Encoder(nn.Module):
    def __init__(self, depth: int) -> None:
        super().__init__()
        self.embed, self.place = nn.Linear(_FEATURES + 3, WIDTH), Places(WIDTH)
        self.fades = _fades()
        self.feeds = nn.ModuleList(FeedForward(WIDTH, 2 * WIDTH) for _ in range(depth + 1))
        self.attentions = nn.ModuleList(Attention(WIDTH, _HEADS) for _ in range(depth))
        self.patch = nn.Sequential(
            nn.Linear(_PATCH_FEATURES, WIDTH), FeedForward(WIDTH, WIDTH), nn.LayerNorm(WIDTH)
        )
        self.to_patches = Attention(WIDTH, _HEADS)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, features: Tensor, paths: Tensor, patches: Tensor) -> Tensor:
        """Each candidate first attends to the surface around it."""
        remoteness = [4 * paths.mean(2, keepdim=True) - 2, 3 * paths.amax(2, keepdim=True) - 3]
        crowding = ((0.15 - paths).relu().mean(2, keepdim=True) * 200).log()
        tokens = self.embed(torch.cat([features, *remoteness, crowding], 2)) + self.place(features[..., :3])
        apart = (features[:, :, None, :3] - patches[:, None, :, :3]).square().sum(3).sqrt() / _PLACE_SCALE
        tokens = self.to_patches(tokens, self.fades * (2 * apart)[:, None], self.patch(patches))
        tokens, bias = self.feeds[0](tokens), self.fades * paths[:, None]
        for attend, feed in zip(self.attentions, self.feeds[1:], strict=True):
            tokens = feed(attend(tokens, bias))
        memory: Tensor = self.norm(tokens)
        return memory


class RigTransformer(nn.Module):
    """`encode` runs once for a shape. `decode` then takes any number of steps: all in training, one in use.

    `wishes` are the number of joints and the anatomy that each sequence should have.
    """

    def __init__(self, encoder_depth: int = 3, depth: int = 2) -> None:
        super().__init__()
        self.encoder = Encoder(encoder_depth)
        self.condition = nn.Linear(_WISHES, WIDTH)
        self.step, self.place = nn.Linear(_STEP_FEATURES, WIDTH), Places(WIDTH)
        self.fades = _fades()
        self.to_past, self.to_shape = (
            nn.ModuleList(Attention(WIDTH, _HEADS) for _ in range(depth)) for _ in range(2)
        )
        self.feeds = nn.ModuleList(FeedForward(WIDTH, 2 * WIDTH) for _ in range(depth + 1))
        self.norm = nn.LayerNorm(WIDTH)
        self.keys, self.queries = (nn.Linear(WIDTH, 3 * _PAIR_WIDTH) for _ in range(2))
        self.pair, self.score = (
            nn.Linear(_PAIR_FEATURES, _PAIR_WIDTH, bias=False),
            nn.Linear(WIDTH, _PAIR_WIDTH),
        )
        self.details = nn.Linear(WIDTH, vocabularies()[-1].stop - vocabularies()[Slot.TIP].start + 1)
        # Only for training: every candidate predicts its organ and its offset to the nearest joint.
        self.hints = nn.Linear(WIDTH, len(Organ) + 3)

    def encode(self, features: Tensor, paths: Tensor, patches: Tensor, wishes: Tensor) -> dict[str, Tensor]:
        """The `past` starts with a key and value of zeros, as an attention sink."""
        memory = self.encoder(features, paths, patches)
        shape = torch.stack(
            [part for attend in _attentions(self.to_shape) for part in attend.remember(memory)]
        )
        condition = self.condition(2 * wishes)[:, None]
        past = memory.new_zeros(len(shape), wishes.shape[0], _HEADS, 1, WIDTH // _HEADS)
        return {"memory": memory, "keys": self.keys(memory), "shape": shape, "wish": condition, "past": past}

    def decode(
        self, kept: dict[str, Tensor], steps: Tensor, anchors: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The state after each step, and the longer past. `pairs` is (batch, steps, candidates, features)."""
        memory, past = kept["memory"], kept["past"]
        anchor = (anchors == torch.arange(memory.shape[1], device=memory.device)).float() @ memory
        tokens = self.step(steps) + self.place(_PLACE_SCALE * steps[..., :3]) + anchor + kept["wish"]
        tokens, near, grown = self.feeds[0](tokens), self.fades * pairs[:, None, :, :, 0], []
        # Sequences for one shape attend to it in one batch, which spares a copy of it for each.
        shapes = memory.shape[0]
        near = near.unflatten(0, (shapes, -1)).transpose(1, 2).flatten(2, 3)
        for layer, (to_past, to_shape) in enumerate(
            zip(_attentions(self.to_past), _attentions(self.to_shape), strict=True)
        ):
            change, new = to_past.resume(to_past.norm(tokens), (past[2 * layer], past[2 * layer + 1]))
            tokens = tokens + change
            grown.append(new)
            own = to_shape.norm(tokens).reshape(shapes, -1, WIDTH)
            keys, values = kept["shape"][2 * layer], kept["shape"][2 * layer + 1]
            tokens = tokens + to_shape.recall(own, keys, values, near).reshape(tokens.shape)
            tokens = self.feeds[layer + 1](tokens)
        return self.norm(tokens), torch.cat([past, torch.cat(grown)], 3)

    def point(self, states: Tensor, keys: Tensor, pairs: Tensor) -> Tensor:
        """A logit for each candidate, from states (…, width), keys (…, candidates, width) and `pairs`."""
        query = self.queries(states)[..., None, :]
        hidden = functional.relu(self.pair(pairs) + keys[..., :_PAIR_WIDTH] + query[..., :_PAIR_WIDTH])
        matched = keys[..., _PAIR_WIDTH:] @ query[..., _PAIR_WIDTH:].mT * 0.15
        logits: Tensor = hidden @ self.score(states)[..., None] + matched
        return logits[..., 0]


class ShippedEncoder(nn.Module):
    """models/shipped/rig-encoder.onnx."""

    OUTPUTS = ("keep_memory", "keep_keys", "keep_shape", "keep_wish", "keep_past")

    def __init__(self, transformer: RigTransformer) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, features: Tensor, paths: Tensor, patches: Tensor, wishes: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.transformer.encode(features, paths, patches, wishes).values())


class ShippedDecoder(nn.Module):
    """models/shipped/rig-decoder.onnx: one step for each of several sequences about one shape."""

    OUTPUTS = ("logits", "keep_past")

    def __init__(self, transformer: RigTransformer) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(
        self,
        steps: Tensor,
        anchors: Tensor,
        pairs: Tensor,
        memory: Tensor,
        keys: Tensor,
        shape: Tensor,
        wish: Tensor,
        past: Tensor,
    ) -> tuple[Tensor, Tensor]:
        kept = {"memory": memory, "shape": shape, "wish": wish, "past": past}
        states, past = self.transformer.decode(kept, steps[:, None], anchors[:, None], pairs[:, None])
        pointer = self.transformer.point(states[:, 0], keys, pairs)
        return torch.cat([pointer, self.transformer.details(states[:, 0])], 1), past
