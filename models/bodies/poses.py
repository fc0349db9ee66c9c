"""Poses and proportions for figures. A pose is each bone's rotation from the T-pose, in world space."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from models.bodies.figure import (
    ALONG,
    FACING,
    FLIP,
    INDEX,
    NAMES,
    PARENTS,
    SIDES,
    TWINS,
    Figure,
    below,
    finger_joints,
)
from models.bodies.reaching import place_arms
from models.bodies.roles import find_roles
from models.bodies.sculpt import X, Y, Z
from models.bodies.standardise import rest_turns
from models.common.core import Array
from models.common.glb import Glb
from models.common.rig import Random, pick, stretch, turn, unit, vary

_TRUNK = [INDEX[name] for name in ("Hips", "Spine", "Spine1", "Spine2", "Neck", "Head")]


def read_motion(path: Path) -> Array:
    """(frames, joints, 3): each joint's turn from its parent's, as a rotation vector in degrees."""
    glb = Glb(path)
    rig = glb.rig()
    roles = {role: joint for role, joint in find_roles(rig).items() if not role[-1].isdigit()}
    if not all(side + end in roles for side in SIDES for end in ("Hand", "Foot")) or not len(
        poses := glb.poses()
    ):
        return np.zeros((0, len(NAMES), 3))
    roles["Hips"] = rig.parents[roles["LeftUpLeg"]]
    roles["Spine2"] = rig.parents[roles.get("LeftShoulder", roles["LeftArm"])]
    joints = np.zeros((len(NAMES), 3))
    joints[[INDEX[role] for role in roles]] = rig.joints[list(roles.values())]
    rest = rest_turns(joints, has_fingers=False)
    world: list[Rotation] = []
    for at, name in enumerate(NAMES):
        moved = name in roles and roles[name] >= 0
        world.append(
            Rotation.from_matrix(poses[:, roles[name], :3, :3] @ rest[at]) if moved else world[PARENTS[at]]
        )
    own = [world[at] if parent < 0 else world[parent].inv() * world[at] for at, parent in enumerate(PARENTS)]
    turns = np.stack([rotation.as_rotvec(degrees=True) for rotation in own], 1)
    turns[:, _TRUNK[1:4]] = turns[:, _TRUNK[3:4]] / 3
    # The hips keep only their tilt, so that every pose faces +Z.
    up = world[0].as_matrix()[:, :, 1]
    facing_front = world[0].as_euler("YXZ", degrees=True, suppress_warnings=True) * [0, 1, 1]
    turns[:, 0] = Rotation.from_euler("YXZ", facing_front, degrees=True).as_rotvec(degrees=True)
    turns[up[:, 1] < 0.8, 0] = 0
    return turns


def _mirrored(turns: Array) -> Array:
    image: Array = -turns[TWINS] * FLIP
    return image


def _modelled(rng: Random) -> Array:
    """As modellers leave a figure: from a T to arms down, and from straight to hunched."""
    turns = np.zeros((len(NAMES), 3))
    lowered = rng.choice([rng.normal(3, 5), rng.normal(45, 12), rng.uniform(60, 84)], p=[0.35, 0.4, 0.25])
    crouch, hunch = (rng.uniform(0, most) * (rng.random() < 0.25) for most in (35, 17))
    spread = abs(rng.normal(0, 5)) + 0.2 * crouch
    for name, degrees in {
        "LeftShoulder": -0.08 * lowered * Z,
        "LeftArm": -0.92 * lowered * Z + rng.normal(0, 6) * Y,
        "LeftForeArm": -abs(rng.normal(0, 8 + 0.25 * abs(lowered))) * Y,
        "LeftHand": rng.normal(0, 20) * X,
        "LeftUpLeg": spread * Z - crouch * X,
        "LeftLeg": 1.9 * crouch * X,
        "LeftFoot": -0.9 * crouch * X - spread * Z,
    }.items():
        turns[INDEX[name]] = degrees
    turns += _mirrored(turns)
    turns[_TRUNK[1:], 0] = hunch * np.array([0.5, 1, 1, 0, -2.2])
    return turns


def _curl_fingers(turns: Array, rng: Random, one_by_one: bool, fists: Sequence[str]) -> None:
    for side in SIDES:
        chains = np.reshape(finger_joints(side), (5, 4))
        curl = 70 if side in fists else pick(rng, {0: 42, 12: 30, 30: 18, 70: 10})
        curls = curl * rng.uniform(0.6, 1.2) * np.ones((5, 1))
        if one_by_one:
            curls *= rng.uniform(0.7, 1.2, (5, 1)) * (rng.random((5, 1)) > 0.06)
        curls[0] *= 0.4
        turns[chains] = curls[:, :, None] * unit(np.cross(ALONG[chains], FACING[chains]))


def _legs(turns: Array, rng: Random, stance: str) -> None:
    """Replaces the legs' turns. Each side has a hip's flexion and spread, a knee's bend and a turn out."""
    step, bend = rng.uniform(8, 32), rng.uniform(60, 95)
    angles = {
        "together": [(0, -rng.uniform(0, 4), 0, 8)] * 2,
        "striding": [(step, 0, rng.uniform(0, 25), 0), (-0.7 * step, 0, rng.uniform(5, 40), 0)],
        "at ease": [(0, -2, 0, 10), (0.5 * step, rng.uniform(-8, 10), 0.9 * step, 25)],
        "braced": [(step, 0.4 * step + 8, 1.5 * step, 15), (0.6 * step, 0.4 * step + 8, 1.4 * step, 25)],
        "on the floor": [(85, step, rng.uniform(0, 15), 0)] * 2,
        "seated": [(bend, 0.4 * step, bend, 0)] * 2,
    }[stance]
    for side, (flexion, spread, knee, out) in zip(SIDES, rng.permutation(np.array(angles)), strict=True):
        hip = Rotation.from_euler("XZY", [-flexion, spread, out], degrees=True).as_rotvec(degrees=True)
        ankle = 0 * X if stance == "on the floor" else (flexion - knee) * X - spread * Z
        for bone, degrees in {"UpLeg": hip, "Leg": knee * X, "Foot": ankle}.items():
            turns[INDEX[side + bone]] = degrees if side == "Left" else -degrees * FLIP


_STANCES = {
    "": 48,
    "together": 14,
    "striding": 10,
    "at ease": 11,
    "braced": 10,
    "on the floor": 8,
    "seated": 2,
}


def pose(figure: Figure, motion: Array, rng: Random, holding: Sequence[str] = ()) -> Figure:
    """The figure as it is, a modeller's stance, a frame of `motion`, or a portrait, as generators favour.

    The hands on the sides in `holding` close, and are mostly held out.
    """
    choice = pick(rng, {"as it is": 0 if holding else 8, "modelled": 22, "moving": 25, "portrait": 45})
    if choice == "as it is":
        return figure
    turns = _modelled(rng)
    if choice == "moving":
        if len(motion):
            frame = motion[rng.integers(len(motion))].copy()
            frame = _mirrored(frame) if rng.random() < 0.5 else frame
            frame[_TRUNK] *= rng.choice([0, 0.5, 1])
            turns += min(1, rng.uniform(0.6, 1.5)) * (frame - turns)
        limbs = [INDEX[side + name] for side in SIDES for name in ("Arm", "Hand", "UpLeg", "Foot")]
        turns[limbs + _TRUNK[4:]] += rng.normal(0, rng.choice([3, 8, 16]), (10, 3))
    if choice == "portrait":
        if stance := pick(rng, _STANCES):
            _legs(turns, rng, stance)
        turns[_TRUNK[1:]] += rng.normal(0, [[2, 4, 2]] * 3 + [[4, 12, 3]] * 2) * (rng.random() < 0.35)
    _curl_fingers(turns, rng, figure.fingers == 5, holding)
    figure = figure.posed(figure.inherited(turn(turns)))
    return place_arms(figure, rng, holding) if choice == "portrait" else figure


def reproportion(figure: Figure, rng: Random, spread: float) -> Figure:
    """Changes the head, trunk, limbs, hands and feet apart, and now and then one arm alone."""
    linear = np.tile(np.eye(3), (len(NAMES), 1, 1))
    bulk = vary(rng, 0.7 * spread)
    linear[:] = np.diag(
        [bulk * vary(rng, 0.5 * spread), vary(rng, 0.6 * spread), bulk * vary(rng, 0.6 * spread)]
    )
    head = vary(rng, 1.3 * spread) * np.diag([vary(rng, 0.4 * spread) for _ in range(3)])
    linear[below("Head")] = head
    for upper, lower, end in [("Arm", "ForeArm", "Hand"), ("UpLeg", "Leg", "Foot")]:
        length, girth, extremity = vary(rng, 0.8 * spread), bulk * vary(rng, spread), vary(rng, spread)
        flare, reach = vary(rng, 0.6 * spread), vary(rng, 0.3 * spread)
        for side in SIDES:
            odd = vary(rng, 0.3) if end == "Hand" and rng.random() < 0.04 else 1
            for bone, long, wide in [(upper, length, girth), (lower, length * reach, girth * flare)]:
                at = INDEX[side + bone]
                linear[at] = stretch(figure.turns[at] @ ALONG[at], long, odd * wide)
            linear[below(side + end)] = np.eye(3) * odd * extremity * (girth * flare) ** 0.5
    return figure.moved(linear)
