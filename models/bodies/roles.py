"""Recognises an artist's joints by name."""

import numpy as np

from models.bodies.figure import FINGERS, SIDES
from models.common.anatomy import skeleton_of
from models.common.core import call
from models.common.rig import Rig

_LIMB_BONES = ("Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase")


def find_roles(rig: Rig) -> dict[str, int]:
    """Joint indices by standard name. Empty unless both arms and both legs are found.

    Only the joints that artists agree on are given: no hips, spine or tips, and fingers only of a whole hand.
    """
    skeleton = skeleton_of(rig)
    # Tips are detached, or one added to a finger's own last joint would make its first a metacarpal.
    skeleton["parents"] = np.where(skeleton["deforms"], rig.parents, -1)
    # Without positions, the core guesses no wrist or ankle that the artist left unnamed.
    skeleton["joints"] = np.zeros_like(rig.joints)
    found = {role: int(joint[0]) for role, joint in call("find_roles", **skeleton).items()}
    wanted = ["Neck", "Head", *(side + bone for side in SIDES for bone in _LIMB_BONES)]
    for side in SIDES:
        fingers = [f"{side}Hand{finger}{number}" for finger in FINGERS for number in (1, 2, 3)]
        if all(role in found for role in fingers):
            wanted += fingers
    return {role: found[role] for role in wanted if role in found}
