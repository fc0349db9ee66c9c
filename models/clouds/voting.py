"""Networks that place joints, after Make-It-Animatable (Guo et al. 2025), and their inputs and losses.

Unlike the paper they are not pretrained, and patches vote for joints in place of global queries: every patch
is then supervised, which lets small networks learn from few rigs.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.bodies.labels import MIRRORED, UNLABELLED
from models.clouds.encoder import Encoder
from models.clouds.shards import Batch
from models.clouds.views import first_patches, tensor, view_bodies, where_mirrored
from models.common.core import Array
from models.common.layers import Attention, FeedForward, Places
from models.common.rig import Random

Tensors = dict[str, Tensor]

VOTING_PATCHES = 256  # as in wasm/skeleton/landmarks.h
_HEADS = 4
_MIRRORED = tensor(MIRRORED[:-1]).long()
_UNTOLD = 0.3  # the share of bodies shown without labels, which are surer on these examples than in use


class VotingHead(nn.Module):
    """Every patch says where each joint is, and how sure it is."""

    def __init__(self, width: int, joints: int) -> None:
        super().__init__()
        self.offsets = nn.Linear(width, 3 * joints)
        self.confidence = nn.Linear(width, joints)
        nn.init.zeros_(self.offsets.weight)

    def forward(self, tokens: Tensor, patches: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        votes = patches[:, :, :1, :3] + 0.2 * self.offsets(tokens).float().unflatten(
            2, (-1, 3)
        )  # (batch, patches, joints, 3)
        shares = self.confidence(tokens).softmax(1)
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
        self.ancestry = nn.Buffer(_ancestry(parents), persistent=False)
        self.fades = nn.Buffer(-torch.tensor([30.0, 8, 2, 0]).view(1, _HEADS, 1, 1), persistent=False)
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
        out = self.out(self.feeds[1](self.to_ancestors(own, self.ancestry))).float()
        return joints + 0.05 * out[..., :3], out[..., 3:]


class JointNetwork(nn.Module):
    """Encodes, votes and refines. Each joint also gets `extras` numbers, for the subclass to name."""

    def __init__(
        self, width: int, depth: int, labels: int, parents: list[int], parts: int, extras: int
    ) -> None:
        super().__init__()
        self.encoder = Encoder(width, depth, labels)
        self.parts = nn.Linear(width, parts)
        self.voting_head = VotingHead(width, len(parents))
        self.refiner = Refiner(width, parents, outputs=extras + 1)

    def details(self, patches: Tensor, girths: Tensor, paths: Tensor, labels: Tensor) -> dict[str, Tensor]:
        """`uncertainties` is how far off each joint is expected to be."""
        tokens = self.encoder(patches, girths, paths, labels)
        voted, votes, shares = self.voting_head(tokens, patches)
        joints, rest = self.refiner(tokens, patches, voted, shares)
        uncertainties = 0.1 * functional.softplus(rest[..., -1])
        common = {"joints": joints, "voted": voted, "votes": votes, "parts": self.parts(tokens)}
        return common | {"uncertainties": uncertainties} | self.own_details(tokens, rest[..., :-1])

    def own_details(self, tokens: Tensor, extras: Tensor) -> dict[str, Tensor]:
        raise NotImplementedError


def view_chances(chances: Tensor, matrices: Array) -> Tensor:
    return where_mirrored(matrices, chances[..., _MIRRORED], chances).float()


def labelled_view(batch: Batch, matrices: Array, count: int = VOTING_PATCHES) -> Tensors:
    """A network's inputs, from the first `count` patches of a batch that a `Teacher` has labelled."""
    labels = view_chances(batch["chances"][:, :count].mean(2), matrices)
    return view_bodies(first_patches(batch, count), matrices) | {"labels": labels}


def shift(inputs: Tensors, targets: Tensors, rng: Random) -> None:
    """A big head or a wing moves the middle, and with it the whole frame."""
    offsets = tensor(rng.normal(0, 0.04, (len(targets["joints"]), 1, 3)))
    inputs["patches"] = inputs["patches"] + functional.pad(offsets, (0, 3))[:, None]
    targets["joints"] = targets["joints"] + offsets


def hide_labels(inputs: Tensors, rng: Random) -> None:
    inputs["labels"] = inputs["labels"] * tensor(rng.random((len(inputs["labels"]), 1, 1)) > _UNTOLD)


def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    total = functional.cross_entropy(
        logits.float().flatten(0, -2), targets.flatten(), ignore_index=UNLABELLED, reduction="sum"
    )
    return total / (targets >= 0).sum().clamp(min=1)


def joint_losses(out: Tensors, targets: Tensors, voters: Tensor) -> Tensors:
    """`voters` says which parts vote for which joints."""
    joints, weights = targets["joints"], targets["weights"] / targets["weights"].sum().clamp(min=1)
    misses = (out["joints"] - joints).norm(dim=2)
    voting = voters[targets["parts"]] * weights[:, None]
    return {
        "joints": 10 * (weights * misses).sum(),
        "voted": 4 * (weights * (out["voted"] - joints).norm(dim=2)).sum(),
        "votes": 4 * (voting * (out["votes"] - joints[:, None]).norm(dim=3)).sum() / (voting.sum() + 1e-6),
        "parts": 0.5 * cross_entropy(out["parts"], targets["parts"]),
        "uncertainties": (weights * (out["uncertainties"] - misses.detach()).abs()).sum(),
    }
