"""The transformer over a cloud's patches that the surface, body and hand networks begin with."""

import torch
from torch import Tensor, nn

from models.common.layers import Attention, FeedForward, Places

PATCH_SCALE = 8  # brings a patch's offsets near to one
_HEADS = 4
_WIDTH_STEP = 32
_POINT_WIDTH = 48


def scaled(width: int, scale: float) -> int:
    return _WIDTH_STEP * max(2, round(scale * width / _WIDTH_STEP))


def point_features(patches: Tensor) -> Tensor:
    """(batch, patches, 8, 6): each point's offset from its patch's centre, and its normal."""
    return torch.cat([(patches[..., :3] - patches[:, :, :1, :3]) * PATCH_SCALE, patches[..., 3:]], -1)


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend, self.feed = Attention(width, _HEADS), FeedForward(width, 2 * width)

    def forward(self, tokens: Tensor, bias: Tensor) -> Tensor:
        changed: Tensor = self.feed(self.attend(tokens, bias))
        return changed


class Encoder(nn.Module):
    """A token for each patch. Each head's attention fades with distance through the body, at its own rate."""

    def __init__(self, width: int, depth: int, labels: int = 0) -> None:
        super().__init__()
        self.point = nn.Linear(6, _POINT_WIDTH)
        self.patch = nn.Linear(2 * _POINT_WIDTH + 15 + labels, width)
        self.place = Places(width, octaves=4)
        self.fades = nn.Buffer(-torch.tensor([9, 4, 1.5, 0]).view(1, _HEADS, 1, 1), persistent=False)
        self.feed = FeedForward(width, 2 * width)
        self.blocks = nn.ModuleList(Block(width) for _ in range(depth))
        self.norm = nn.LayerNorm(width)

    def forward(self, patches: Tensor, girths: Tensor, paths: Tensor, *labels: Tensor) -> Tensor:
        centres, normals = (
            patches[:, :, 0, :3],
            patches[..., 3:],
        )  # (batch, patches, 3), (batch, patches, 8, 3)
        shape = self.point(point_features(patches)).relu()
        # How remote a patch is tells hands and feet from the trunk, in any pose.
        remoteness = [paths.mean(2, keepdim=True) - 1.5, paths.amax(2, keepdim=True) - 3]
        crowding = [
            (30 * (reach - paths).relu().mean(2, keepdim=True) / reach**3).log() for reach in (0.4, 1)
        ]
        axis = centres - girths[..., :1] * normals[:, :, 0]
        features = [
            2 * shape.mean(2),
            shape.amax(2),
            normals[:, :, 0],
            normals.mean(2),
            axis,
            (girths + 0.02).log() + 1.5,
        ]
        tokens = self.patch(torch.cat([*features, *remoteness, *crowding, *labels], -1))
        bias = self.fades.to(tokens.dtype) * paths[:, None].to(tokens.dtype)
        tokens = self.feed(tokens.float() + self.place(centres))
        for block in self.blocks:
            tokens = block(tokens, bias)
        normalised: Tensor = self.norm(tokens)
        return normalised


def compile_blocks(network: nn.Module) -> None:
    """On a GPU, fuses each block's kernels. Blocks of one shape share the result."""
    for module in network.modules():
        if isinstance(module, Block) and next(module.parameters()).is_cuda:
            module.compile(dynamic=False)
