"""The skin network, after Puppeteer's, but over each site's nearest bones and on top of a geometric prior."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.bodies.labels import Label
from models.common.layers import Attention, FeedForward

# Widths of the tensors of wasm/skin/features.h.
POINT_FEATURES = 12
PAIR_FEATURES = 36
BONE_FEATURES = 37
NAME_FEATURES = 17
LABELS = len(Label)  # `with_labels` puts them before the features of points and bones
_CARRIED = LABELS + 8  # the bone feature that is half the logarithm of the area it carries
_RELATIONS = 24

WIDTH = 64
MEMBERS = 2
_BLOCKS = 3
_HEADS = 4
_MESSAGE = 16
_PRIOR_FLOOR = 0.01  # keeps a bone with no heat within the network's reach
_PRIOR_SHARE = 0.15  # of the answer: a hedge against a kind of body that no member has seen
_TRUNK_BIAS = 0.4  # on unseen rigs, the members give limbs too much of the trunk
_SHARPNESS = 1.1  # makes up for the blur of a mean
_NEVER = -1e4  # a logit

Skeletons = list[tuple[Tensor, Tensor]]  # `bones` and `relations`, each with a first axis of rigs


def with_labels(features: Tensor, labels: Tensor) -> Tensor:
    return torch.cat([labels, features], -1)


class BoneEncoder(nn.Module):
    """Bones attend to each other, with a learned bias for how they are related in the tree."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(LABELS + BONE_FEATURES, WIDTH)
        hops = (torch.arange(_RELATIONS) % 8).float()
        self.bias = nn.Parameter(-hops[:, None] * torch.logspace(1, -2, _HEADS, base=2))
        self.attend = Attention(WIDTH, _HEADS)
        self.feed = FeedForward(WIDTH, 2 * WIDTH)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, bones: Tensor, relations: Tensor) -> Tensor:
        bias = functional.embedding(relations.clamp(min=0).long(), self.bias)  # (rigs, bones, bones, heads)
        bias = bias + (relations.clamp(max=0) * -_NEVER)[..., None]
        tokens: Tensor = self.norm(self.feed(self.attend(self.embed(bones), bias.permute(0, 3, 1, 2))))
        return tokens.flatten(0, 1)


class Neighbourhood:
    """The candidates of each site, and how they are related."""

    def __init__(self, candidates: Tensor, parents: Tensor) -> None:
        self.bones = candidates.clamp(min=0).long()  # (sites, candidates)
        self.bone_count = parents.shape[0]
        self.absent = candidates.clamp(max=0) * -_NEVER  # added to logits
        above = parents[self.bones] + self.absent
        # [site, a, b]: whether candidate b is the parent of candidate a. No -1 may match another.
        self.child_of = (above[:, :, None] == (candidates - self.absent)[:, None]).float()


class PairBlock(nn.Module):
    """A site attends to its candidates, and each candidate gets messages from its parent and children."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.say = nn.Linear(WIDTH, 4 * _MESSAGE + _HEADS)
        self.from_pair = nn.Linear(WIDTH + 2 * _MESSAGE, 3 * WIDTH // 2)
        self.from_site = nn.Linear(2 * _MESSAGE, 3 * WIDTH // 2, bias=False)
        self.out = nn.Linear(3 * WIDTH // 2, WIDTH)

    def forward(self, pairs: Tensor, around: Neighbourhood) -> Tensor:
        own = self.norm(pairs)  # (sites, candidates, width)
        down, up, values, scores = self.say(own).split([_MESSAGE, _MESSAGE, 2 * _MESSAGE, _HEADS], 2)
        attention = (scores + around.absent[..., None]).softmax(1)
        site = (values.unflatten(2, (_HEADS, -1)) * attention[..., None]).sum(1).flatten(1)
        heard = torch.cat([own, around.child_of @ down, around.child_of.mT @ up], 2)
        change: Tensor = self.out((self.from_pair(heard) + self.from_site(site)[:, None]).relu_())
        return pairs + change


class Member(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bones = BoneEncoder()
        self.from_bone = nn.Linear(WIDTH, WIDTH, bias=False)
        self.from_point = nn.Linear(LABELS + POINT_FEATURES, WIDTH, bias=False)
        self.from_pair = nn.Linear(PAIR_FEATURES + 2, WIDTH)
        self.blocks = nn.ModuleList(PairBlock() for _ in range(_BLOCKS))
        self.out = nn.Linear(WIDTH, 1)
        nn.init.zeros_(self.out.weight)

    def forward(
        self, points: Tensor, pairs: Tensor, skeletons: Skeletons, around: Neighbourhood
    ) -> tuple[Tensor, Tensor]:
        """Logits (sites, candidates), and the states that they were read from."""
        bones = torch.cat([self.bones(*group) for group in skeletons])
        # How well a site's labels agree with those of the flesh around each candidate.
        around_bones = torch.cat([features[..., :LABELS].flatten(0, 1) for features, _ in skeletons])
        overlap = (points[:, None, :LABELS] * around_bones[around.bones]).sqrt().sum(2, keepdim=True)
        states = (
            self.from_pair(torch.cat([pairs, overlap, 0.5 * (overlap + 0.02).log()], 2))
            + self.from_point(points)[:, None]
            + functional.embedding(around.bones, self.from_bone(bones))
        )
        for block in self.blocks:
            states = block(states, around)
        return (pairs[..., 0] + _PRIOR_FLOOR).log() + self.out(states)[..., 0] + around.absent, states


class SkinNetwork(nn.Module):
    """The mean of two small networks. Each overfits its artists' styles, but differently."""

    def __init__(self) -> None:
        super().__init__()
        self.members = nn.ModuleList(Member() for _ in range(MEMBERS))

    def weigh(
        self, points: Tensor, pairs: Tensor, skeletons: Skeletons, around: Neighbourhood
    ) -> tuple[Tensor, Tensor]:
        """Shares (sites, candidates), and all the members' states."""
        logits, states = zip(
            *(member(points, pairs, skeletons, around) for member in self.members), strict=True
        )
        learned = torch.stack(logits).softmax(2).mean(0)
        prior = ((pairs[..., 0] + 1e-6).log() + around.absent).softmax(1)
        mean = (1 - _PRIOR_SHARE) * learned + _PRIOR_SHARE * prior
        carried = torch.cat([bones[..., _CARRIED].flatten() for bones, _ in skeletons])[around.bones]
        shares = (_SHARPNESS * (mean + 1e-9).log() + _TRUNK_BIAS * carried + around.absent).softmax(1)
        return shares, torch.cat(states, 2)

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
    ) -> Tensor:
        skeletons = [(with_labels(bones, bone_labels)[None], relations[None])]
        return self.weigh(with_labels(points, labels), pairs, skeletons, Neighbourhood(candidates, parents))[
            0
        ]
