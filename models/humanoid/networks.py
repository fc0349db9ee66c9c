"""The body and hand networks."""

from torch import Tensor, nn

from models.bodies.labels import Label
from models.clouds.encoder import scaled
from models.clouds.voting import JointNetwork
from models.common.layers import FeedForward
from models.humanoid.labels import HAND_PARENTS, HAND_VOTES, JOINT_PARENTS, PART_NAMES

HAND_LABELS = 2  # the chances of the hand's own arm, and of a prop


class BodyNetwork(JointNetwork):
    """Places the joints of a humanoid that stands on Y and faces +Z."""

    def __init__(self, scale: float = 1, depth: int = 5) -> None:
        super().__init__(scaled(96, scale), depth, len(Label), JOINT_PARENTS, len(PART_NAMES), extras=3)

    def own_details(self, tokens: Tensor, extras: Tensor) -> dict[str, Tensor]:
        return {"facings": extras}

    def forward(
        self, patches: Tensor, girths: Tensor, paths: Tensor, labels: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        out = self.details(patches, girths, paths, labels)
        return out["joints"], out["facings"], out["uncertainties"], out["parts"].softmax(2)


class HandNetwork(JointNetwork):
    """Five finger chains, and how many digits the mesh shows. It serves either hand, either way up."""

    def __init__(self, scale: float = 1, depth: int = 3) -> None:
        width = scaled(64, scale)
        super().__init__(width, depth, HAND_LABELS, HAND_PARENTS, len(HAND_VOTES), extras=0)
        self.digits = nn.Sequential(FeedForward(width, width), nn.Linear(width, 6))

    def own_details(self, tokens: Tensor, extras: Tensor) -> dict[str, Tensor]:
        return {"digits": self.digits(tokens.mean(1))}

    def forward(
        self, patches: Tensor, girths: Tensor, paths: Tensor, labels: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        out = self.details(patches, girths, paths, labels)
        return out["joints"], out["uncertainties"], out["digits"].softmax(1)
