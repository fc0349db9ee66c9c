"""What an artist's joints belong to, as far as their names say."""

from enum import IntEnum

import numpy as np

from models.common.anatomy import read_names
from models.common.core import Array
from models.common.rig import Rig

UNKNOWN = -1


class Organ(IntEnum):
    """As in wasm/anatomy/parts.h."""

    SPINE = 0
    NECK = 1
    HEAD = 2
    JAW = 3
    TAIL = 4
    LEG = 5
    ARM = 6
    WING = 7
    FIN = 8
    TENTACLE = 9
    EAR = 10
    LIMB = 11


_FOOT_HEIGHT = 0.12  # of the body's height
_ASIDE = 0.02  # of its size


def find_organs(rig: Rig, kind: str) -> Array:
    """`kind` is the corpus's, such as fish, or `generated` for a rig whose names are exact."""
    organs = read_names(rig.names)["organs"]
    if kind == "generated":
        return organs
    # Artists call forelegs arms and wings' struts fingers, so those are settled by position.
    heights = (rig.joints[:, 1] - rig.positions[:, 1].min()) / np.ptp(rig.positions[:, 1])
    lowest, widest = heights.copy(), np.abs(rig.joints[:, 0]) / rig.size
    hung = np.flatnonzero(rig.parents >= 0)
    for joint in reversed(hung):
        parent = rig.parents[joint]
        lowest[parent], widest[parent] = (
            min(lowest[parent], lowest[joint]),
            max(widest[parent], widest[joint]),
        )
    is_aside = np.abs(rig.joints[:, 0]) > _ASIDE * rig.size
    stands = (lowest < _FOOT_HEIGHT) & (kind in ("quadruped", "insect"))
    organs[stands & ((organs == Organ.ARM) | (is_aside & (organs == UNKNOWN)))] = Organ.LEG
    organs[is_aside & (organs == Organ.SPINE)] = UNKNOWN
    if kind == "fish":
        organs[(organs == Organ.WING) | (is_aside & (organs == UNKNOWN))] = Organ.FIN
    for joint in hung:
        above = organs[rig.parents[joint]]
        if above > Organ.TAIL and organs[joint] in (UNKNOWN, Organ.ARM, Organ.LEG):
            organs[joint] = above
    # A collarbone or a hip bone belongs to the one limb that it carries.
    for joint in reversed(hung):
        parent = rig.parents[joint]
        if organs[parent] == UNKNOWN and organs[joint] > Organ.TAIL and (rig.parents == parent).sum() == 1:
            organs[parent] = organs[joint]
    return organs
