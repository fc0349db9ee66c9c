"""Generated hands, from a stump or a mitten to five fingers."""

import numpy as np

from models.bodies.figure import FINGERS, INDEX, finger_joints
from models.bodies.sculpt import Part, Style, X, Y, Z, along_line, chain_weights, held_by
from models.common.core import Array
from models.common.rig import Random, turn, unit, vary

# For each count of digits: where the index, middle, ring and little chains lie across the palm.
_LANES = {5: [0.75, 0.25, -0.25, -0.75], 4: [0.66, 0, 0, -0.66], 3: [0.5, 0.5, -0.5, -0.5]}
_PHALANGES = np.array([0, 0.44, 0.74, 1])


def _digit(style: Style, joints: Array, name: str, radii: Array, taper: float) -> Part:
    places = np.array([-0.4, 0, 0.5, 1, 1.5, 2, 2.5, 2.85, 3])
    line = [2 * joints[0] - joints[1], *joints]
    profile = np.interp(places, [0, 2.85, 3], [1.05, taper, 0.5 * taper])
    bones = ["LeftHand", *(f"LeftHand{name}{number}" for number in (1, 2, 3))]
    return style.tube(
        along_line(line, places + 1), np.outer(profile, radii), chain_weights(bones, places + 1, 0.25), Z
    )


def make_hand(
    rng: Random, style: Style, joints: Array, length: float, wrist_radius: float, is_stump: bool = False
) -> tuple[list[Part], int]:
    """A left hand along +X with its palm down, and how many digits it shows. Fills in the finger joints."""
    digits = 0 if is_stump else int(rng.choice([5, 4, 3, 2, 0], p=[0.62, 0.14, 0.06, 0.08, 0.1]))
    wrist = joints[INDEX["LeftHand"]]
    chubby = vary(rng, 0.2) * (1 if digits == 5 else 1.25)
    palm = length * rng.uniform(0.46, 0.58)
    wide = max(0.235 * length * chubby**0.6, 0.8 * wrist_radius)
    thick = 0.075 * length * chubby * vary(rng, 0.15)
    splay, droop = rng.choice([0, 4, 12]) * rng.uniform(0.5, 1.5) * (digits > 2), rng.uniform(-0.03, 0.2)
    lanes = _LANES.get(digits, _LANES[5])
    for name, lane in zip(FINGERS[1:], lanes, strict=True):
        short = (lane - 0.2) ** 2
        knuckle = wrist + palm * (1 - 0.12 * short) * X + lane * wide * Z
        reach = turn(-splay * lane * Y) @ X * (length - palm) * (1 - 0.22 * short)
        first = INDEX[f"LeftHand{name}1"]
        joints[first : first + 4] = (
            knuckle + np.outer(_PHALANGES, reach) - np.outer(_PHALANGES**2, droop * palm * Y)
        )
    out = unit(X + rng.uniform(0.35, 1.3) * Z - rng.uniform(0, 0.7) * Y)
    base = wrist + 0.25 * palm * X + 0.55 * wide * Z - 0.35 * thick * Y
    thumb = np.cumsum(
        [
            base,
            *(share * length * unit(out + bow * X) for share, bow in [(0.2, 0), (0.17, 0.3), (0.15, 0.4)]),
        ],
        0,
    )
    first = INDEX["LeftHandThumb1"]
    joints[first : first + 4] = base + (thumb - base) * vary(rng, 0.1)
    chains = joints[finger_joints("Left")].reshape(5, 4, 3)

    if digits == 0:
        girth = max(wrist_radius, length * rng.uniform(0.2, 0.45))
        chains[0] = wrist + (chains[0] - wrist) * [1, 0.3, 0.5]
        joints[finger_joints("Left")] = chains.reshape(-1, 3)
        return [
            style.blob(
                wrist + 0.47 * length * X, [0.53 * length, girth * rng.uniform(0.7, 1), girth], "LeftHand"
            )
        ], 0
    radii = [
        [wrist_radius, 0.8 * wrist_radius],
        [wide, 1.25 * thick],
        [wide, thick],
        [0.9 * wide, 0.75 * thick],
    ]
    parts = [style.tube(wrist + np.outer([-0.05, 0.4, 0.9, 1.13], palm * X), radii, held_by("LeftHand"), Z)]
    slim, taper = Style(min(style.sides, 8), style.squareness), rng.uniform(0.55, 1.1)
    radius = wide / max(digits - 1, 3) * rng.uniform(0.75, 1.05)
    parts.append(_digit(slim, chains[0], "Thumb", np.full(2, 1.2 * radius), 0.85 * taper))
    if digits == 2:
        parts.append(_digit(style, chains[1:].mean(0), "Middle", np.array([wide, 1.2 * thick]), taper))
    else:
        shown = {lane: finger for finger, lane in enumerate(lanes, 1)}
        parts += [
            _digit(slim, chains[finger], FINGERS[finger], np.full(2, radius), taper)
            for finger in shown.values()
        ]
    return parts, digits
