"""Recognises an artist's joints by name."""

import re

from models.bodies.figure import FINGERS, SIDES
from models.common.rig import Rig

# Patterns are tried in order, against a name with no prefix, side or punctuation.
_MIDDLE = {"Neck": ["neck0?1?"], "Head": ["head"]}
_SIDED = {
    "Shoulder": ["shoulder|clavicle"],
    "Arm": ["upperarm|armupper", "arm"],
    "ForeArm": ["forearm|lowerarm|armlower"],
    "Hand": ["wrist", "hand|palm|fist"],
    "UpLeg": ["upleg|upperleg|legupper|thigh"],
    "Leg": ["lowerleg|leglower|calf|shin", "leg"],
    "Foot": ["foot|ankle"],
    "ToeBase": ["toebase|toes?0?|ball"],
}
_BIPED_FINGERS = {
    "Thumb": "finger0",
    "Index": "finger1",
    "Middle": "finger2",
    "Ring": "finger3",
    "Pinky": "finger4|little",
}
_NOISE = {"mixamorig", "def", "bip", "jnt", "l", "r", "left", "right"}


def _split(name: str) -> tuple[str, str]:
    spaced = re.sub(r"([a-z])([A-Z])", r"\1 \2", re.sub(r"^.*:|^Bip0*1", "", name))
    words = re.findall(r"[a-z]+|\d+", spaced.lower())
    side = next((side for side in SIDES if side.lower() in words or side[0].lower() in words), "")
    return side, "".join(word for word in words if word not in _NOISE)


def find_roles(rig: Rig) -> dict[str, int]:
    """Joint indices by standard name. Empty unless both arms and both legs are found."""
    parts = [_split(name) for name in rig.names]

    def matching(side: str, pattern: str) -> list[int]:
        return [at for at, (own, part) in enumerate(parts) if own == side and re.fullmatch(pattern, part)]

    roles = {}
    for side, table in [("", _MIDDLE), *((side, _SIDED) for side in SIDES)]:
        for role, patterns in table.items():
            if found := [joint for pattern in patterns for joint in matching(side, pattern)]:
                roles[side + role] = found[0]
    for side in SIDES:
        chains = [matching(side, rf".*({finger.lower()}|{_BIPED_FINGERS[finger]})\d*") for finger in FINGERS]
        if all(len(chain) >= 3 for chain in chains):
            for finger, chain in zip(FINGERS, chains, strict=True):
                roles |= {f"{side}Hand{finger}{number + 1}": chain[number] for number in range(3)}
    limbs = (side + limb for side in SIDES for limb in ("Arm", "ForeArm", "UpLeg", "Leg"))
    return roles if all(limb in roles for limb in limbs) else {}
