"""Generated humanoids in a T-pose: chibi to giant, thin to fat, in flesh, in pieces or in bones."""

from dataclasses import replace

import numpy as np

from models.bodies.builds import FAMILIES, Build
from models.bodies.faces import face
from models.bodies.figure import FLIP, INDEX, NAMES, PARENTS, TWINS, Figure, label_by_bones
from models.bodies.hands import make_hand
from models.bodies.sculpt import (
    BOXY,
    ROUND,
    Part,
    Style,
    X,
    Y,
    Z,
    along_line,
    chain_weights,
    held_by,
    join,
    paired,
)
from models.bodies.standardise import SPINE, place_trunk
from models.common.core import Array
from models.common.rig import Random, pick, turn, vary


def _place_joints(rng: Random, build: Build) -> Array:
    joints = np.zeros((len(NAMES), 3))

    def put(name: str, place: Array) -> Array:
        joints[INDEX[name]] = place
        return place

    hip = put("LeftUpLeg", max(0.55 * build.pelvis, build.pelvis - 0.95 * build.thigh) * X + build.leg * Y)
    rise = min(0.35 * build.foot * vary(rng, 0.2), 0.25 * build.leg)
    ankle = put("LeftFoot", (hip[0] + rng.uniform(-0.01, 0.035)) * X + rise * Y - rng.uniform(0, 0.025) * Z)
    put("LeftLeg", hip + rng.normal(0.5, 0.025) * (ankle - hip) + rng.uniform(0, 0.015) * Z)
    toeward = turn(rng.uniform(0, 14) * Y) @ Z * build.foot
    put("LeftToeBase", ankle + 0.48 * toeward - 0.8 * rise * Y)
    put("LeftToe_End", ankle + 0.77 * toeward - 0.8 * rise * Y)

    neck = put("Neck", (build.leg + build.torso) * Y - rng.uniform(0, 0.25) * build.depth * Z)
    # A hulk carries its head low and forward, between its shoulders.
    sunk = build.stoop * (build.depth * Z - 0.35 * build.head * Y)
    head = put("Head", neck + build.neck * (Y + rng.uniform(0, 0.5) * Z) + sunk)
    put("HeadTop_End", head + build.head * (Y + rng.uniform(0, 0.15) * Z))
    drop = min(build.biceps * rng.uniform(0.8, 1.2) + rng.uniform(0, 0.015), 0.3 * build.torso)
    shoulder = put("LeftArm", neck + (build.chest + build.biceps * rng.uniform(-0.1, 0.55)) * X - drop * Y)
    put("LeftForeArm", shoulder + build.arm * (build.elbow * X - rng.uniform(0, 0.03) * Z))
    put("LeftHand", shoulder + build.arm * X)
    return joints


def _limb(
    rng: Random, style: Style, joints: Array, bones: list[str], profile: Array, pieces: float
) -> list[Part]:
    """`profile` holds five radii, from the first joint to the third. `pieces` is the gap at a hinge."""
    line = joints[[INDEX[bone] for bone in bones[1:]]]
    squash = np.array([vary(rng, 0.1), vary(rng, 0.1)])

    def radii(places: Array) -> Array:
        return np.outer(np.interp(places, [0, 0.45, 1, 1.33, 2], profile), squash)

    if pieces:
        spans = [first + np.array([pieces, 0.35, 0.65, 1 - pieces]) for first in (0, 1)]
        parts = [
            style.tube(along_line(line, span), radii(span), held_by(bone), Z)
            for span, bone in zip(spans, bones[1:], strict=False)
        ]
        return parts + [
            Style(8).blob(at, radius * rng.uniform(0.7, 1.5), bone)
            for at, radius, bone in zip(line, profile[::2], bones[1:], strict=True)
        ]
    places = np.array([0, 0.15, 0.45, 0.8, 0.92, 1, 1.08, 1.33, 1.6, 1.85, 2])
    weights = chain_weights(bones, places + 1, rng.uniform(0.08, 0.25))
    return [
        style.tube(along_line(line, places), radii(places), weights, Z),
        style.blob(line[0], 1.03 * profile[0], bones[1]),
    ]


def _profile(rng: Random, radius: float, muscled: list[float], flare: float) -> Array:
    """From a plain hose to a shaped limb, and from tapered to flared."""
    shaped = np.power(muscled, rng.uniform(0.2, 1.3))
    widening = np.linspace(1, flare * vary(rng, 0.22), 5)
    profile: Array = radius * shaped * widening * [vary(rng, 0.08) for _ in range(5)]
    return profile


def _foot(rng: Random, style: Style, joints: Array, build: Build, radius: float) -> Part:
    ankle, tip = joints[INDEX["LeftFoot"]], joints[INDEX["LeftToe_End"]]
    shares = np.array([-0.33, -0.2, 0.1, 0.62, 0.9, 1])
    toe = rng.uniform(0.25, 0.7)
    heights = ankle[1] * np.array([0.4, 0.62, 0.68, toe, 0.85 * toe, 0.45 * toe])
    wide = max(radius, 0.19 * build.foot * vary(rng, 0.25))
    centres = ankle + np.outer(shares, tip - ankle)
    centres[:, 1] = heights
    weights = chain_weights(["LeftFoot", "LeftToeBase"], shares / 0.62)
    return style.tube(centres, np.c_[wide * np.array([0.55, 0.85, 0.95, 1.1, 0.9, 0.5]), heights], weights)


def _trunk(rng: Random, style: Style, joints: Array, build: Build, kind: str) -> list[Part]:
    seat, neck = build.leg * Y, joints[INDEX["Neck"]]
    crotch = -min(build.thigh * rng.uniform(0.75, 1.5), 0.25 * build.leg) / build.torso
    yoke = (joints[INDEX["LeftArm"], 1] - build.leg) / build.torso
    belly, bust, rump = (build.depth * max(0, rng.normal(0.05, spread)) for spread in (0.22, 0.15, 0.15))
    rings = np.array([  # share of the way to the neck, half-width, half-depth, forward shift
        [crotch, 0.35 * build.pelvis, 0.5 * build.depth, 0],
        [0.3 * crotch, 0.97 * build.pelvis, build.depth + rump, -rump],
        [0.13, 0.94 * build.pelvis, 0.95 * build.depth + belly / 2, (belly - rump) / 2],
        [0.36, build.waist + belly / 2, 0.88 * build.depth + belly, belly + 0.1 * build.depth],
        [0.7 * yoke, build.chest, build.depth + bust, bust + 0.15 * build.depth],
        [yoke, build.chest * rng.uniform(0.95, 1.15), 0.85 * build.depth, 0.05 * build.depth],
        [0.98, build.chest * rng.uniform(0.5, 0.9), 0.6 * build.depth, 0],
        [1.03, 0.3 * build.chest, 0.4 * build.depth, 0],
    ])  # fmt: skip

    def section(places: Array, scale: float = 1, capped: bool = True) -> Part:
        share, wide, deep, forward = along_line(rings, places).T
        centres = seat + np.outer(share, neck - seat) + np.outer(forward * scale, Z)
        weights = chain_weights(list(SPINE), np.interp(share, [*SPINE.values(), 1], range(5)), 0.5)
        # Sheared into place, so that rings stay level.
        part = style.tube(centres * Y, scale * np.c_[wide, deep], weights, capped=capped)
        part.positions[:, 2] += np.interp(part.positions[:, 1], centres[:, 1], centres[:, 2])
        return part

    if kind == "flesh":
        hump = neck - 0.1 * build.torso * Y - 0.25 * build.depth * Z
        humps = [style.blob(hump, [0.9 * build.chest, 0.35 * build.torso, 0.8 * build.depth], "Spine2")]
        return [section(np.arange(len(rings), dtype=float)), *humps[: int(build.stoop > 0.4)]]
    parts = [
        section(np.array([0.4, 1, 2.1]), 0.85),
        section(np.arange(1.0, 8), rng.uniform(0.2, 0.6 if kind == "pieces" else 0.25)),
    ]
    if kind == "pieces" or rng.random() < 0.4:
        return [*parts, section(np.array([rng.uniform(2.5, 3.6), 4, 5, 6]))]
    return parts + [section(np.array([rib, rib + 0.15]), capped=False) for rib in np.arange(3.4, 5.8, 0.38)]


def _head(rng: Random, style: Style, joints: Array, build: Build) -> list[Part]:
    neck, head, crown = (joints[INDEX[name]] for name in ("Neck", "Head", "HeadTop_End"))
    chin = min(0.15 * build.head, 0.7 * build.neck)
    tall = (build.head + chin) / 2
    radii = tall * np.array([min(0.65 + 1.1 * build.head, 1.15) * vary(rng, 0.13), 1, 0.9 * vary(rng, 0.13)])
    centre = crown - tall * Y
    girth = min(0.7 * radii[0], build.chest * rng.uniform(0.2, 0.5))
    weights = chain_weights(["Spine2", "Neck", "Head"], np.array([0.5, 1.3, 2, 2.5]))
    skull = pick(rng, {style: 6, ROUND: 3, BOXY: 0.7})
    return [
        style.tube([neck - girth * Y, neck + 0.3 * (head - neck), head, centre], [girth] * 4, weights),
        skull.blob(centre, radii, "Head", rng.uniform(-0.1, 0.25)),
        *face(rng, skull, centre, radii),
    ]


def make_person(rng: Random, family: str = "") -> Figure:
    family = family or pick(rng, FAMILIES)
    build, style = Build.random(rng, family), Style.random(rng)
    kind = pick(rng, {"flesh": 82, "pieces": 12 + 300 * (family in ("mech", "droid")), "bones": 6})
    style = BOXY if kind == "pieces" and rng.random() < 0.4 else style
    # A soft toy has stumps for feet, and a round belly.
    is_plush = family in ("mascot", "chibi") and kind == "flesh" and rng.random() < 0.35
    if is_plush:
        build, style = replace(build, foot=build.foot * rng.uniform(0.4, 0.8), flare=rng.uniform(1, 2)), ROUND
    joints = _place_joints(rng, build)
    gap = 0 if kind == "flesh" else rng.uniform(0.03, 0.16)
    lean = rng.uniform(0.3, 0.55) if kind == "bones" or rng.random() < 0.08 else 1
    arm = _profile(rng, lean * build.biceps, [1.1, 0.98, 0.78, 0.86, 0.55], build.flare)
    leg = _profile(rng, lean * build.thigh, [1.02, 0.92, 0.66, 0.72, 0.44], build.flare**0.7)
    hand, fingers = make_hand(rng, style, joints, build.hand, min(arm[-1], 0.33 * build.hand), is_plush)
    for left in (INDEX[name] for name in NAMES if name.startswith("Left")):
        joints[TWINS[left]] = joints[left] * FLIP
    place_trunk(joints)

    collar = [joints[INDEX["Neck"]] - 0.6 * arm[0] * Y, joints[INDEX["LeftArm"]]]
    side = [
        *hand,
        style.tube(collar, [arm[0], arm[0]], chain_weights(["Spine2", "LeftShoulder"], np.array([0, 2])), Z),
        *_limb(rng, style, joints, ["LeftShoulder", "LeftArm", "LeftForeArm", "LeftHand"], arm, gap),
        *_limb(rng, style, joints, ["Hips", "LeftUpLeg", "LeftLeg", "LeftFoot"], leg, gap),
        _foot(rng, style, joints, build, leg[-1]),
    ]
    belly = joints[INDEX["Spine"]] + 0.1 * build.torso * Y
    plump = [ROUND.blob(belly, [1.2 * build.waist, 0.62 * build.torso, 1.25 * build.depth], "Spine", -0.15)]
    body = join(
        [
            *paired(side),
            *plump[: int(is_plush)],
            *_trunk(rng, style, joints, build, kind),
            *_head(rng, style, joints, build),
        ]
    )
    turns, known = np.tile(np.eye(3), (len(NAMES), 1, 1)), np.ones(len(NAMES), bool)
    return Figure(
        body.positions,
        body.triangles,
        body.weights,
        NAMES,
        PARENTS,
        joints.astype(np.float32),
        label_by_bones(body.positions, body.weights),
        turns,
        known,
        fingers,
    )
