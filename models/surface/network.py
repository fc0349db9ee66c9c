"""The network that labels a body's surface, and tells its kind, its up and its front."""

import torch
from torch import Tensor, nn

from models.bodies.labels import Kind, Label
from models.clouds.encoder import Encoder, point_features, scaled
from models.common.layers import FeedForward

_POINT_WIDTH = 64
_VECTORS = 3  # for each axis
_SHARPNESS = 4


def direction_scores(axes: Tensor, directions: Tensor) -> Tensor:
    """Log-odds, up to a constant, of (batch, 2, count, 3) unit directions being up and front.

    They follow a Fisher-Bingham distribution (Kent 1982): a . d + (b . d)^2 - (c . d)^2, for the vectors
    a, b and c of `axes`. It can be sure of a line and yet unsure which way along it, as one arrow cannot.
    """
    dots = (axes[:, :, None] * directions[:, :, :, None]).sum(-1)
    return dots[..., 0] + dots[..., 1] ** 2 - dots[..., 2] ** 2


class SurfaceNetwork(nn.Module):
    def __init__(self, scale: float = 1, depth: int = 7) -> None:
        super().__init__()
        width = scaled(128, scale)
        self.encoder = Encoder(width, depth)
        self.from_patch, self.from_point = (
            nn.Linear(width, _POINT_WIDTH),
            nn.Linear(6, _POINT_WIDTH, bias=False),
        )
        self.labels = nn.Sequential(
            nn.ReLU(), nn.Linear(_POINT_WIDTH, _POINT_WIDTH), nn.ReLU(), nn.Linear(_POINT_WIDTH, len(Label))
        )
        self.votes = nn.Linear(width, 2 * _VECTORS * 6)
        self.kind_shares = nn.Linear(width, 1)
        self.kinds = nn.Sequential(FeedForward(width, width), nn.Linear(width, len(Kind)))

    def logits(self, patches: Tensor, girths: Tensor, paths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        tokens = self.encoder(patches, girths, paths)  # (batch, patches, width)
        labels = self.labels(self.from_patch(tokens)[:, :, None] + self.from_point(point_features(patches)))
        votes = self.votes(tokens).float().unflatten(2, (2 * _VECTORS, 6))
        # A head says that up is its way from the middle, whatever the frame; likewise toes, of front.
        positions, normals = patches[:, :, None, 0, :3], patches[:, :, None, 0, 3:]
        arrows = votes[..., :3] + votes[..., 3:4] * positions + votes[..., 4:5] * normals
        axes = (votes[..., 5:6].softmax(1) * arrows).sum(1).unflatten(1, (2, _VECTORS))
        axes = torch.cat([_SHARPNESS * axes[:, :, :1], axes[:, :, 1:]], 2)
        return labels, self.kinds((self.kind_shares(tokens).softmax(1) * tokens).sum(1)), axes

    def forward(self, patches: Tensor, girths: Tensor, paths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The chances of each point's labels and of the body's kinds, and `axes` for `direction_scores`."""
        labels, kinds, axes = self.logits(patches, girths, paths)
        return labels.softmax(3), kinds.softmax(1), axes
