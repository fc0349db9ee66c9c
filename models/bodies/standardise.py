"""Moves an artist's humanoid onto the standard skeleton.

Artists agree on limbs but not on hips, spines and collarbones, so those follow one rule for every figure.
"""

import re
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from models.bodies.figure import (
    ALONG,
    FINGERS,
    INDEX,
    NAMES,
    PARENTS,
    SIDES,
    Figure,
    below,
    finger_joints,
    label_by_bones,
)
from models.bodies.roles import find_roles
from models.common.core import Array
from models.common.rig import Rig, unit

SPINE = {"Hips": 0.12, "Spine": 0.3, "Spine1": 0.51, "Spine2": 0.73}  # share of the way from thighs to neck
_LIMB_BONES = {"Arm": "ForeArm", "ForeArm": "Hand", "UpLeg": "Leg", "Leg": "Foot"}
_EXTRA_NAMES = {"Tail": "tail", "Ear": r"(?<![a-z])ear", "Wing": "wing"}


def place_trunk(joints: Array) -> None:
    """Fills in the spine, the collarbones and the labels, from the thighs, the arms and the neck."""
    seat = (joints[INDEX["LeftUpLeg"]] + joints[INDEX["RightUpLeg"]]) / 2
    neck = joints[INDEX["Neck"]]
    for name, share in SPINE.items():
        joints[INDEX[name]] = seat + share * (neck - seat)
    arms = [joints[INDEX[f"{side}Arm"]] for side in SIDES]
    breastbone = 0.7 * (arms[0] + arms[1]) / 2 + 0.3 * neck
    for side, arm in zip(SIDES, arms, strict=True):
        joints[INDEX[f"{side}Shoulder"]] = 0.7 * breastbone + 0.3 * arm
    labels = slice(INDEX["Tail"], None)
    joints[labels] = joints[PARENTS[labels]]


def rest_turns(joints: Array, has_fingers: bool) -> Array:
    """Limbs are taken to have swung from the T by the shortest way. Knuckles, where known, give the roll."""
    turns = np.tile(np.eye(3), (len(NAMES), 1, 1))
    for side in SIDES:
        for bone, end in _LIMB_BONES.items():
            at = INDEX[side + bone]
            swing = Rotation.align_vectors(joints[INDEX[side + end]] - joints[at], turns[at] @ ALONG[at])[0]
            turns[below(side + bone)] = swing.as_matrix() @ turns[at]
        turns[below(f"{side}Foot")] = np.eye(3)
        if has_fingers:
            wrist, (_, index, middle, _, pinky) = INDEX[f"{side}Hand"], joints[finger_joints(side)[::4]]
            seen, wanted = [middle - joints[wrist], index - pinky], [ALONG[wrist], [0, 0, 1]]
            turns[below(f"{side}Hand")] = Rotation.align_vectors(seen, wanted, [np.inf, 1])[0].as_matrix()
    return turns


def _fold_weights(rig: Rig, roles: dict[str, int], joints: Array) -> Array:
    """Each of the artist's joints hands its weight to its own role, or to that of its parent."""
    named = {joint: INDEX[role] for role, joint in roles.items()}
    spine = [INDEX[name] for name in SPINE]
    heirs: list[int] = []
    for joint, (name, parent) in enumerate(zip(rig.names, rig.parents, strict=True)):
        heir = heirs[parent] if parent >= 0 else spine[0]
        if heir in spine and len(held := rig.positions[rig.weights[:, joint] > 0.2]):
            heir = spine[max(0, int((joints[spine, 1] < held[:, 1].mean()).sum()) - 1)]
        elif NAMES[heir].endswith("ForeArm") and NAMES[heir + 1] not in roles:
            heir += 1
        extra = next((extra for extra, word in _EXTRA_NAMES.items() if re.search(word, name, re.I)), None)
        heirs.append(named.get(joint, INDEX[extra] if extra else heir))
    weights: Array = rig.weights @ np.eye(len(NAMES), dtype=np.float32)[heirs]
    return weights


def _place_hand(figure: Figure, side: str) -> None:
    joints, wrist, fingers = figure.joints, INDEX[f"{side}Hand"], finger_joints(side)
    if figure.fingers:
        for tip in fingers[3::4]:
            joints[tip] = joints[tip - 1] + 0.9 * (joints[tip - 1] - joints[tip - 2])
        figure.known[fingers] = True
        return
    elbow = figure.at(f"{side}ForeArm")
    along = unit(elbow - figure.at(f"{side}Arm"))
    points = np.r_[figure.owned(below(f"{side}ForeArm")), [elbow + 1e-3 * along]]
    reach = (points - elbow) @ (unit(joints[wrist] - elbow) if figure.known[wrist] else along)
    joints[fingers] = tip = points[reach >= 0.9 * reach.max()].mean(0)
    figure.known[INDEX[f"{side}Hand{FINGERS[2]}4"]] = True
    if not figure.known[wrist]:
        joints[wrist] = elbow + 0.62 * (tip - elbow)


def _place_foot(figure: Figure, side: str) -> None:
    joints, knee = figure.joints, figure.at(f"{side}Leg")
    ankle, ball, tip = (INDEX[side + name] for name in ("Foot", "ToeBase", "Toe_End"))
    points = figure.positions[figure.weights[:, below(f"{side}UpLeg")].sum(1) > 0.2]
    floor = points[:, 1].min()
    shin = knee[1] - floor
    sole = points[points[:, 1] <= floor + 0.12 * shin]
    # An ankle on the floor is the handle of an IK chain.
    figure.known[ankle] &= joints[ankle, 1] > floor + 0.1 * shin
    if not figure.known[ankle]:
        joints[ankle] = [
            sole[:, 0].mean(),
            floor + 0.2 * shin,
            0.7 * sole[:, 2].min() + 0.3 * sole[:, 2].max(),
        ]
    toes = sole[sole[:, 2] >= sole[:, 2].max() - 0.15 * np.ptp(sole[:, 2])]
    joints[tip] = [toes[:, 0].mean(), floor + 0.04 * shin, sole[:, 2].max()]
    joints[ball] = joints[tip] + 0.38 * (joints[ankle] - joints[tip]) * [1, 0, 1]
    figure.known[[ball, tip]] = True


def standardise(rig: Rig) -> Figure | None:
    """None when the limbs cannot be told by name, or hold nothing. The rig stands on Y and faces +Z."""
    if not (roles := find_roles(rig)):
        return None
    joints, known = np.zeros((len(NAMES), 3), np.float32), np.zeros(len(NAMES), bool)
    for role, joint in roles.items():
        joints[INDEX[role]], known[INDEX[role]] = rig.joints[joint], True
    neck, head, crown = INDEX["Neck"], INDEX["Head"], INDEX["HeadTop_End"]
    yoke = (joints[INDEX["LeftArm"]] + joints[INDEX["RightArm"]]) / 2
    if not known[head]:
        joints[head] = yoke + np.array([0, 0.07 * rig.size, 0])
    if not known[neck] or joints[neck, 1] < yoke[1]:
        joints[neck] = 0.6 * yoke + 0.4 * joints[head]
    place_trunk(joints)
    known[[neck, *(INDEX[name] for name in [*SPINE, "LeftShoulder", "RightShoulder"])]] = True

    fingers = 5 if all(f"{side}HandThumb1" in roles for side in SIDES) else None
    weights = _fold_weights(rig, roles, joints)
    labels = label_by_bones(rig.positions, weights)
    figure = Figure(
        rig.positions, rig.triangles, weights, NAMES, PARENTS, joints, labels, np.zeros(0), known, fingers
    )
    if not all(len(figure.owned(below(side + limb))) for side in SIDES for limb in ("Arm", "UpLeg")):
        return None
    skull = np.r_[figure.owned([head]), [joints[head]]]
    joints[crown] = [
        joints[head, 0],
        np.quantile(skull[:, 1], 0.98),
        np.quantile(skull[:, 2], [0.02, 0.98]).mean(),
    ]
    known[crown] = known[head]
    for side in SIDES:
        _place_hand(figure, side)
        _place_foot(figure, side)
    place_trunk(joints)
    return replace(figure, turns=rest_turns(joints, fingers == 5))
