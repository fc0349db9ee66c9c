"""A humanoid on the standard skeleton, whether an artist made it or the generator."""

from dataclasses import dataclass, replace

import numpy as np

from models.common import core
from models.common.core import Array
from models.common.rig import Rig

SIDES = ("Left", "Right")
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Pinky")
# What the standard has no bone for. Each is one more joint, which only labels its vertices.
EXTRAS = {"Tail": "Hips", "Ear": "Head", "Hair": "Head", "Wing": "Spine2", "ExtraArm": "Spine2"}
_LABELS = EXTRAS | {f"{side}Prop": f"{side}Hand" for side in SIDES}

_standard = dict(sorted(core.call("standard_bones").items(), key=lambda item: item[1][0]))
NAMES = [name.partition(":")[2] for name in _standard] + list(_LABELS)
INDEX = {name: index for index, name in enumerate(NAMES)}
_rows = np.array(list(_standard.values()), float)
_carriers = [INDEX[name] for name in _LABELS.values()]
PARENTS = np.r_[_rows[:, 1], _carriers].astype(int)
ALONG, FACING = np.split(np.r_[_rows, _rows[_carriers]][:, 2:], 2, axis=1)  # in a T-pose
FLIP = np.array([-1, 1, 1], np.float32)


def twin(name: str) -> str:
    return name.replace("Left", "Right") if name.startswith("Left") else name.replace("Right", "Left")


TWINS = np.array([INDEX[twin(name)] for name in NAMES])


def below(name: str) -> Array:
    """A mask of a joint and all that hangs from it."""
    mask = np.zeros(len(NAMES), bool)
    for joint, parent in enumerate(PARENTS):
        mask[joint] = joint == INDEX[name] or (parent >= 0 and mask[parent])
    return mask


def finger_joints(side: str) -> list[int]:
    return [INDEX[f"{side}Hand{finger}{number}"] for finger in FINGERS for number in (1, 2, 3, 4)]


@dataclass(frozen=True)
class Figure(Rig):
    turns: Array  # (joints, 3, 3): each bone's rotation from the T-pose to the pose it is in
    known: Array  # (joints,): false where a joint is only a guess, and must not be learned
    fingers: int | None  # that the mesh shows on a hand. With under five, several chains share one.

    def at(self, name: str) -> Array:
        place: Array = self.joints[INDEX[name]]
        return place

    def owned(self, bones: Array | list[int]) -> Array:
        """The vertices that these bones hold most of."""
        points: Array = self.positions[self.weights[:, bones].sum(1) > 0.5]
        return points

    def posed(self, turns: Array) -> "Figure":
        return replace(self.moved(turns @ self.turns.mT), turns=turns)
