"""What a piece of surface is, and what kind of body it belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from models.common.core import Array
from models.common.rig import Rig

UNLABELLED = -1


class Label(IntEnum):
    """As `SurfaceLabel` in wasm/anatomy. Each left is followed by its right."""

    TRUNK = 0
    HEAD = 1
    EAR = 2
    HORN = 3
    HAIR = 4
    TAIL = 5
    FIN = 6
    TENTACLE = 7
    CLOTH = 8
    LOAD = 9
    BASE = 10
    ARM_L = 11
    ARM_R = 12
    FORELEG_L = 13
    FORELEG_R = 14
    LEG_L = 15
    LEG_R = 16
    WING_L = 17
    WING_R = 18
    PROP_L = 19
    PROP_R = 20


class Kind(IntEnum):
    """As `BodyKind` in wasm/anatomy. Creatures go by their pairs of legs."""

    HUMANOID = 0
    OBJECT = 1
    LEGLESS = 2
    BIPED = 3
    QUADRUPED = 4
    HEXAPOD = 5
    OCTOPOD = 6


# Indexed by a label; the last entry serves UNLABELLED.
MIRRORED = np.array(
    [label + label.name.endswith("_L") - label.name.endswith("_R") for label in Label] + [UNLABELLED]
)
OF_HEAD = (Label.HEAD, Label.EAR, Label.HORN, Label.HAIR)


@dataclass(frozen=True)
class LabelledRig(Rig):
    labels: Array  # (vertices,)

    def having(self, labels: Sequence[Label]) -> Array:
        """The positions with one of these labels."""
        points: Array = self.positions[np.isin(self.labels, labels)]
        return points

    def extended(self, positions: Array, triangles: Array, weights: Array, labels: Array | int) -> Self:
        """With one more piece of mesh. One row of weights, or one label, serves all of it."""
        count = len(positions)
        return replace(
            self,
            positions=np.concatenate([self.positions, positions], dtype=np.float32),
            triangles=np.r_[self.triangles, triangles + len(self.positions)],
            weights=np.concatenate(
                [self.weights, np.broadcast_to(weights, (count, len(self.names)))], dtype=np.float32
            ),
            labels=np.r_[self.labels, np.broadcast_to(labels, count)],
        )

    def only(self, triangles: Array) -> Self:
        """The triangles of this mask, and their vertices."""
        used, corners = np.unique(self.triangles[triangles], return_inverse=True)
        return replace(
            self,
            positions=self.positions[used],
            triangles=corners.reshape(-1, 3),
            weights=self.weights[used],
            labels=self.labels[used],
        )
