"""What the networks predict, in the order that wasm/skeleton reads it."""

import numpy as np

from models.bodies.figure import EXTRAS, INDEX, NAMES, PARENTS, SIDES, finger_joints, twin

# The body's joints are the standard's, in its order, with one fingertip for each hand's fingers.
_FINGERS = {joint for side in SIDES for joint in finger_joints(side)}
JOINT_NAMES = [
    name for name in NAMES[: INDEX["Tail"]] if INDEX[name] not in _FINGERS or name.endswith("Middle4")
]
JOINTS = [INDEX[name] for name in JOINT_NAMES]
JOINT_TWINS = [JOINT_NAMES.index(twin(name)) for name in JOINT_NAMES]
LIMBS = [
    JOINT_NAMES.index(side + name)
    for side in SIDES
    for name in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")
]


def _nearest(names: list[str], joint: int) -> int:
    while joint >= 0 and NAMES[joint] not in names:
        joint = PARENTS[joint]
    return names.index(NAMES[joint]) if joint >= 0 else -1


JOINT_PARENTS = [_nearest(JOINT_NAMES, PARENTS[joint]) for joint in JOINTS]

# A patch belongs to one part: a bone of the body, an extra, or a thing held.
_TIPS = [name for name in JOINT_NAMES if name.endswith(("_End", "4"))]
PART_NAMES = [*EXTRAS, "LeftProp", "RightProp", *(name for name in JOINT_NAMES if name not in _TIPS)]
PART_TWINS = [PART_NAMES.index(twin(name)) for name in PART_NAMES]
PART_OF_JOINT = np.eye(len(PART_NAMES), dtype=np.float32)[
    [_nearest(PART_NAMES, at) for at in range(len(NAMES))]
]

# (parts, joints): a part votes for the joints at the ends of its bone.
VOTES = np.array(
    [
        [
            part in (name, JOINT_NAMES[max(parent, 0)])
            for name, parent in zip(JOINT_NAMES, JOINT_PARENTS, strict=True)
        ]
        for part in PART_NAMES
    ]
)

# A hand's joints are its wrist, then four for each finger. Its parts are their bones, then all else.
HAND_PARENTS = [-1, *(0 if joint % 4 == 0 else joint for joint in range(20))]
HAND_VOTES = np.array(
    [[part in (joint, parent) for joint, parent in enumerate(HAND_PARENTS)] for part in range(22)]
)
