"""The network that places a legged animal's standard joints, and says which of them it has."""

from torch import Tensor

from models.animal.standard import COUNT, PARENTS
from models.bodies.labels import Label
from models.clouds.encoder import scaled
from models.clouds.voting import JointNetwork


class AnimalNetwork(JointNetwork):
    """The animal stands on Y and faces +Z."""

    def __init__(self, scale: float = 1, depth: int = 6) -> None:
        super().__init__(scaled(128, scale), depth, len(Label), PARENTS, COUNT + 1, extras=1)

    def own_details(self, tokens: Tensor, extras: Tensor) -> dict[str, Tensor]:
        return {"presence": extras[..., 0]}

    def forward(
        self, patches: Tensor, girths: Tensor, paths: Tensor, labels: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        out = self.details(patches, girths, paths, labels)
        return out["joints"], out["uncertainties"], out["presence"].sigmoid()
