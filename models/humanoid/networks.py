"""The cascade's three networks, after Make-It-Animatable (Guo et al. 2025).

Unlike the paper they are not pretrained, and patches vote for joints in place of global queries: every patch
is then supervised, which is what lets them learn on a CPU.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.common.layers import Attention, FeedForward, Places
from models.humanoid.labels import HAND_PARENTS, HAND_VOTES, JOINT_PARENTS, KINDS, PART_NAMES

_HEADS = 4
_PATCH_SCALE = 8  # brings a patch's offsets near to one


class Encoder(nn.Module):
    """A token for each patch. Each head's attention fades with distance through the body, at its own rate."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.point = nn.Linear(6, 40)
        self.patch = nn.Linear(40 + 15, width)
        self.place = Places(width)
        self.fades = nn.Buffer(-torch.tensor([9, 4, 1.5, 0]).view(1, _HEADS, 1, 1))
        self.feeds = nn.ModuleList(FeedForward(width, 2 * width) for _ in range(depth + 1))
        self.attentions = nn.ModuleList(Attention(width, _HEADS) for _ in range(depth))
        self.norm = nn.LayerNorm(width)

    def forward(self, patches: Tensor, girths: Tensor, paths: Tensor) -> Tensor:
        points, normals = patches[..., :3], patches[..., 3:]  # (batch, patches, 8, 3)
        centres, radius = points[:, :, 0], girths[..., :1]
        offsets = (points - centres[:, :, None]) * _PATCH_SCALE
        shape = self.point(torch.cat([offsets, normals], -1)).relu().mean(2)
        # How remote a patch is tells hands and feet from the trunk, in any pose.
        remoteness = [paths.mean(2, keepdim=True) - 1.5, paths.amax(2, keepdim=True) - 3]
        crowding = [
            (30 * (reach - paths).relu().mean(2, keepdim=True) / reach**3).log() for reach in (0.4, 1)
        ]
        axis = centres - radius * normals[:, :, 0]
        features = [2 * shape, normals[:, :, 0], normals.mean(2), axis, (girths + 0.02).log() + 1.5]
        tokens = self.patch(torch.cat([*features, *remoteness, *crowding], -1)) + self.place(centres)
        bias = self.fades * paths[:, None]
        tokens = self.feeds[0](tokens)
        for attend, feed in zip(self.attentions, self.feeds[1:], strict=True):
            tokens = feed(attend(tokens, bias))
        normalised: Tensor = self.norm(tokens)
        return normalised


class Ballot(nn.Module):
    """Every patch says where each joint is, and how sure it is."""

    def __init__(self, width: int, joints: int) -> None:
        super().__init__()
        self.offsets = nn.Linear(width, 3 * joints)
        self.sureness = nn.Linear(width, joints)
        nn.init.zeros_(self.offsets.weight)

    def forward(self, tokens: Tensor, patches: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        votes = patches[:, :, :1, :3] + 0.2 * self.offsets(tokens).unflatten(
            2, (-1, 3)
        )  # (batch, patches, joints, 3)
        shares = self.sureness(tokens).softmax(1)
        return (shares[..., None] * votes).sum(1), votes, shares


def _ancestry(parents: list[int]) -> Tensor:
    mask = torch.full((len(parents), len(parents)), -1e4)
    for joint, parent in enumerate(parents):
        mask[joint] = mask[parent] if parent >= 0 else mask[joint]
        mask[joint, joint] = 0
    return mask


class Refiner(nn.Module):
    """Joints attend to their ancestors and to the patches near them, then move."""

    def __init__(self, width: int, parents: list[int], outputs: int) -> None:
        super().__init__()
        self.ancestry = nn.Buffer(_ancestry(parents))
        self.fades = nn.Buffer(-torch.tensor([30.0, 8, 2, 0]).view(1, _HEADS, 1, 1))
        self.identity = nn.Parameter(0.5 * torch.randn(len(parents), width))
        self.place = Places(width)
        self.to_ancestors, self.to_patches = Attention(width, _HEADS), Attention(width, _HEADS)
        self.feeds = nn.ModuleList(FeedForward(width, 2 * width) for _ in range(2))
        self.out = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 + outputs))

    def forward(
        self, tokens: Tensor, patches: Tensor, joints: Tensor, shares: Tensor
    ) -> tuple[Tensor, Tensor]:
        own = shares.detach().transpose(1, 2) @ tokens + self.identity + self.place(joints.detach())
        apart = (joints.detach()[:, :, None] - patches[:, None, :, 0, :3]).square().sum(3)
        own = self.feeds[0](self.to_patches(own, self.fades * apart[:, None], tokens))
        out = self.out(self.feeds[1](self.to_ancestors(own, self.ancestry)))
        return joints + 0.05 * out[..., :3], out[..., 3:]


class OrientNetwork(nn.Module):
    """The coarse pass: up, front and the kind of body, from any frame."""

    def __init__(self, width: int = 64, depth: int = 4) -> None:
        super().__init__()
        self.encoder = Encoder(width, depth)
        self.parts = nn.Linear(width, len(PART_NAMES))
        self.votes = nn.Linear(width, 2 * 6)
        self.kinds = nn.Sequential(FeedForward(width, width), nn.Linear(width, len(KINDS)))

    def details(self, patches: Tensor, girths: Tensor, paths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        tokens = self.encoder(patches, girths, paths)
        votes = self.votes(tokens).unflatten(2, (2, 6))
        # A head says that up is its way from the middle, whatever the frame; likewise toes, of front.
        places, normals = patches[:, :, None, 0, :3], patches[:, :, None, 0, 3:]
        arrows = votes[..., :3] + votes[..., 3:4] * places + votes[..., 4:5] * normals
        axes = (votes[..., 5:6].softmax(1) * arrows).sum(1)
        return axes, self.kinds(tokens.mean(1)), self.parts(tokens)

    def forward(self, patches: Tensor, girths: Tensor, paths: Tensor) -> tuple[Tensor, Tensor]:
        """`axes` holds up and front, each shorter the less sure it is."""
        axes, kinds, _ = self.details(patches, girths, paths)
        return axes, kinds.softmax(1)


class JointNetwork(nn.Module):
    """Encodes, votes and refines. Each joint also gets `extras` numbers, for the subclass to name."""

    def __init__(self, width: int, depth: int, parents: list[int], parts: int, extras: int) -> None:
        super().__init__()
        self.encoder = Encoder(width, depth)
        self.parts = nn.Linear(width, parts)
        self.ballot = Ballot(width, len(parents))
        self.refiner = Refiner(width, parents, outputs=extras + 1)

    def details(self, patches: Tensor, girths: Tensor, paths: Tensor) -> dict[str, Tensor]:
        """`doubts` is how far off each joint is expected to be."""
        tokens = self.encoder(patches, girths, paths)
        voted, votes, shares = self.ballot(tokens, patches)
        joints, rest = self.refiner(tokens, patches, voted, shares)
        doubts = 0.1 * functional.softplus(rest[..., -1])
        common = {"joints": joints, "voted": voted, "votes": votes, "parts": self.parts(tokens)}
        return common | {"doubts": doubts} | self.own_details(tokens, rest[..., :-1])

    def own_details(self, tokens: Tensor, extras: Tensor) -> dict[str, Tensor]:
        raise NotImplementedError


class BodyNetwork(JointNetwork):
    """The fine pass, on a humanoid that stands on Y and faces +Z."""

    def __init__(self, width: int = 96, depth: int = 5) -> None:
        super().__init__(width, depth, JOINT_PARENTS, len(PART_NAMES), extras=3)

    def own_details(self, tokens: Tensor, extras: Tensor) -> dict[str, Tensor]:
        return {"facings": extras}

    def forward(
        self, patches: Tensor, girths: Tensor, paths: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        out = self.details(patches, girths, paths)
        return out["joints"], out["facings"], out["doubts"], out["parts"].softmax(2)


class HandNetwork(JointNetwork):
    """Five finger chains, and how many digits the mesh shows. It serves either hand, either way up."""

    def __init__(self, width: int = 64, depth: int = 3) -> None:
        super().__init__(width, depth, HAND_PARENTS, len(HAND_VOTES), extras=0)
        self.digits = nn.Sequential(FeedForward(width, width), nn.Linear(width, 6))

    def own_details(self, tokens: Tensor, extras: Tensor) -> dict[str, Tensor]:
        return {"digits": self.digits(tokens.mean(1))}

    def forward(self, patches: Tensor, girths: Tensor, paths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        out = self.details(patches, girths, paths)
        return out["joints"], out["doubts"], out["digits"].softmax(1)
