"""Recognises an artist's joints by name."""

from models.bodies.figure import FINGERS, SIDES
from models.common.anatomy import skeleton_of
from models.common.core import call
from models.common.rig import Rig

_LIMB_BONES = ("Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase")


def find_roles(rig: Rig) -> dict[str, int]:
    """Joint indices by standard name. Empty unless both arms and both legs are found.

    Only the joints that artists agree on are given: no hips, spine or tips, and fingers only of a whole hand.
    """
    # Without positions, the core guesses no wrist or ankle that the artist left unnamed.
    skeleton = skeleton_of(rig) | {"joints": 0 * rig.joints}
    found = {role: int(joint[0]) for role, joint in call("find_roles", **skeleton).items()}
    found = {role: joint for role, joint in found.items() if skeleton["deforms"][joint]}
    wanted = ["Neck", "Head", *(side + bone for side in SIDES for bone in _LIMB_BONES)]
    for side in SIDES:
        fingers = [f"{side}Hand{finger}{number}" for finger in FINGERS for number in (1, 2, 3)]
        if all(role in found for role in fingers):
            wanted += fingers
    return {role: found[role] for role in wanted if role in found}
