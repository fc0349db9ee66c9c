"""An animal, an artist's or a generated one, with its limbs found and its surface labelled."""

from dataclasses import dataclass

import numpy as np

from models.bodies.labels import UNLABELLED, Label, LabelledRig
from models.common.core import Array
from models.common.rig import Rig, descendants
from models.creatures.organs import UNKNOWN, Organ, find_organs

_LABELS = {
    Organ.SPINE: Label.TRUNK,
    Organ.NECK: Label.HEAD,
    Organ.HEAD: Label.HEAD,
    Organ.JAW: Label.HEAD,
    Organ.TAIL: Label.TAIL,
    Organ.LEG: Label.LEG_L,
    Organ.ARM: Label.ARM_L,
    Organ.WING: Label.WING_L,
    Organ.FIN: Label.FIN,
    Organ.TENTACLE: Label.TENTACLE,
    Organ.EAR: Label.EAR,
}
_ASIDE = 0.02  # of the body's size


@dataclass(frozen=True)
class Animal(LabelledRig):
    """It has one root, stands on Y and faces +Z."""

    organs: Array  # (joints,)
    hind_legs: list[list[int]]  # each from its first joint to its lowest
    forelegs: list[list[int]]  # the foremost pair, on a body with more than one

    def below(self, joint: int) -> Array:
        return descendants(self.parents, joint)

    def roots(self, *organs: Organ) -> list[int]:
        return _roots(self.parents, np.isin(self.organs, organs))


def _roots(parents: Array, members: Array) -> list[int]:
    return [joint for joint in range(1, len(parents)) if members[joint] and not members[parents[joint]]]


def _legs(rig: Rig, parents: Array, organs: Array) -> list[list[int]]:
    """From the back to the front."""
    legs = []
    for root in _roots(parents, (organs == Organ.LEG) & (np.abs(rig.joints[:, 0]) > 1e-3 * rig.size)):
        leg = [int(np.where(descendants(parents, root), rig.joints[:, 1], np.inf).argmin())]
        while leg[0] != root:
            leg.insert(0, parents[leg[0]])
        legs += [leg] * (len(leg) > 1)
    return sorted(legs, key=lambda leg: rig.joints[leg[0], 2])


def _guess_backbone(rig: Rig, parents: Array, organs: Array, legs: list[list[int]]) -> None:
    """Names a quadruped's nameless middle joints by where their flesh lies."""
    back, front = (rig.joints[legs[at][0], 2] for at in (0, -1))
    centres = rig.weights.T @ rig.positions / np.maximum(rig.weights.sum(0), 1e-6)[:, None]
    for joint in np.flatnonzero(organs == UNKNOWN):
        above = organs[parents[joint]] if joint else Organ.SPINE
        beyond = (centres[joint, 2] - back) / (front - back + 1e-6)
        if above in (Organ.HEAD, Organ.NECK, Organ.TAIL):
            organs[joint] = Organ.TAIL if above == Organ.TAIL else Organ.HEAD
        elif abs(rig.joints[joint, 0]) < _ASIDE * rig.size:
            carries = any(descendants(parents, int(joint))[leg[0]] for leg in legs)
            organs[joint] = (
                Organ.SPINE if carries or -0.1 < beyond < 1.1 else Organ.HEAD if beyond > 1 else Organ.TAIL
            )


def label_animal(rig: Rig, kind: str) -> Animal:
    """`kind` is as for `find_organs`. Flesh whose joints tell nothing stays UNLABELLED."""
    parents = np.r_[-1, np.maximum(rig.parents[1:], 0)]
    organs = find_organs(rig, kind)
    legs = _legs(rig, parents, organs)
    if kind == "quadruped" and len(legs) == 4:
        _guess_backbone(rig, parents, organs, legs)
    forelegs = legs[-2:] if len(legs) > 2 else []
    of_joint = np.array([_LABELS.get(organ, UNLABELLED) for organ in organs])
    for leg in forelegs:
        of_joint[descendants(parents, leg[0])] = Label.FORELEG_L
    for root in _roots(parents, of_joint >= Label.ARM_L):
        limb = descendants(parents, root) & (of_joint >= Label.ARM_L)
        of_joint[limb] += rig.joints[limb, 0].mean() < 0
    found = (rig.weights @ np.eye(len(Label) + 1, dtype=np.float32)[of_joint]).argmax(1)
    labels = np.where(found == len(Label), UNLABELLED, found)
    if isinstance(rig, LabelledRig):
        labels = np.where(rig.labels == UNLABELLED, labels, rig.labels)
    hind_legs = legs[: len(legs) - len(forelegs)]
    return Animal(
        rig.positions,
        rig.triangles,
        rig.weights,
        rig.names,
        parents,
        rig.joints,
        labels,
        organs,
        hind_legs,
        forelegs,
    )
