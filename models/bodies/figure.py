"""A humanoid on the standard skeleton, whether an artist made it or the generator."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from models.bodies.labels import UNLABELLED, Label, LabelledRig
from models.common import core
from models.common.core import Array
from models.common.rig import descendants, unit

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


@cache
def below(name: str) -> Array:
    """A mask of a joint and all that hangs from it."""
    return descendants(PARENTS, INDEX[name])


def finger_joints(side: str) -> list[int]:
    return [INDEX[f"{side}Hand{finger}{number}"] for finger in FINGERS for number in (1, 2, 3, 4)]


def _label_of_bone() -> Array:
    labels = np.full(len(NAMES), Label.TRUNK)
    roots = {"Neck": Label.HEAD, "Ear": Label.EAR, "Hair": Label.HAIR, "Tail": Label.TAIL}
    roots |= {"Wing": Label.WING_L, "ExtraArm": Label.ARM_L}
    for side in SIDES:
        roots |= {side + bone: Label[f"{part}_{side[0]}"] for bone, part in _SIDED_LABELS.items()}
    for name, label in roots.items():
        labels[below(name)] = label
    return labels


_SIDED_LABELS = {"Arm": "ARM", "UpLeg": "LEG", "Prop": "PROP"}
_LABEL_OF_BONE = _label_of_bone()


def label_by_bones(positions: Array, weights: Array, given: Array | int = UNLABELLED) -> Array:
    """Where no label is given, that of the bones which hold the most. The figure is not posed yet."""
    labels = (weights @ np.eye(len(Label), dtype=np.float32)[_LABEL_OF_BONE]).argmax(1)
    is_sideless = weights[:, [INDEX["Wing"], INDEX["ExtraArm"]]].sum(1) > 0.5
    return np.where(given == UNLABELLED, labels + (is_sideless & (positions[:, 0] < 0)), given)


@dataclass(frozen=True)
class Figure(LabelledRig):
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

    def box(self, *bones: str) -> tuple[Array, Array]:
        """The centre and half-sides of what these bones hold."""
        points = self.owned([INDEX[bone] for bone in bones])
        if len(points) < 8:
            return self.at(bones[0]), np.full(3, 0.06 * self.size)
        low, high = np.quantile(points, [0.03, 0.97], axis=0)
        return (low + high) / 2, np.maximum(high - low, 0.03 * self.size) / 2

    def girth(self, bone: str, end: str) -> float:
        """The radius of the flesh around the line between two joints."""
        offsets = self.owned([INDEX[bone]]) - self.at(bone)
        distances = np.linalg.norm(np.cross(offsets, unit(self.at(end) - self.at(bone))), axis=1)
        return float(np.median(distances)) if len(distances) else 0.03 * self.size

    def posed(self, turns: Array) -> "Figure":
        return replace(self.moved(turns @ self.turns.mT), turns=turns)
