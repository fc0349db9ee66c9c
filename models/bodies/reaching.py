"""Puts a posed figure's hands somewhere: against its thighs, in its pockets, over its head."""

from collections.abc import Sequence

import numpy as np

from models.bodies.figure import ALONG, FLIP, INDEX, SIDES, Figure, below
from models.bodies.labels import Label
from models.bodies.sculpt import X, Y, Z
from models.common.core import Array
from models.common.rig import Random, pick, turn, unit

_FREE = {
    "hanging": 36,
    "loose": 24,
    "pocket": 7,
    "akimbo": 4,
    "belly": 7,
    "offering": 8,
    "overhead": 11,
    "ahead": 3,
}
_HOLDING = {"offering": 55, "loose": 20, "belly": 15, "ahead": 6, "overhead": 4}


def _goal(figure: Figure, rng: Random, gesture: str, length: float) -> tuple[Array, Array]:
    """For the left arm: where the wrist goes from the shoulder, and where the elbow points."""
    shoulder, girth = figure.at("LeftArm"), figure.girth("LeftForeArm", "LeftHand")
    flesh = figure.having([Label.TRUNK, Label.LEG_L]) - shoulder
    near = np.r_[flesh[np.abs(flesh[:, 1] + 0.75 * length) < 0.3 * length], [0 * X]]
    flank, belly, middle = near[:, 0].max(), near[:, 2].max(), (figure.at("Spine") - shoulder)[0]
    match gesture:
        case "hanging":
            aside = min(flank + girth * rng.uniform(0.2, 1.8), 0.8 * length)
            drop = (length**2 - aside**2) ** 0.5 * rng.uniform(0.95, 1)
            return aside * X - drop * Y + rng.normal(0.08, 0.08) * length * Z, -Z
        case "loose":
            return rng.uniform(0.88, 0.99) * length * unit(rng.uniform([0.2, -1, 0], [0.7, -1, 0.4])), -Z
        case "pocket":
            return (flank - girth) * X - 0.85 * length * Y + 0.5 * belly * Z, 0.6 * X - Z
        case "akimbo":
            return (flank + girth) * X - 0.65 * length * Y, X - 0.3 * Z
        case "belly":
            across = rng.uniform(0.2, 1.1) * middle
            return across * X - rng.uniform(0.25, 0.7) * length * Y + (belly + girth) * Z, X - Y - 0.3 * Z
        case "offering":
            return length * rng.uniform([0.05, -0.65, 0.25], [0.6, -0.15, 0.65]), 0.4 * X - Y - Z
        case "overhead":
            return rng.uniform(0.65, 1) * length * unit(rng.uniform([0, 0.6, -0.1], [0.9, 1, 0.4])), X
        case _:
            return rng.uniform(0.8, 1) * length * unit(rng.normal([0.1, -0.1, 1], 0.2)), X - Y


def place_arms(figure: Figure, rng: Random, holding: Sequence[str]) -> Figure:
    """By two-bone inverse kinematics. Mostly both arms do alike."""
    turns = figure.turns.copy()
    is_even = len(holding) != 1 and rng.random() < 0.7
    for side in SIDES:
        arm, forearm, hand = (figure.at(side + bone) for bone in ("Arm", "ForeArm", "Hand"))
        upper, lower = float(np.linalg.norm(forearm - arm)), float(np.linalg.norm(hand - forearm))
        if side == "Left" or not is_even:
            gesture = pick(rng, _HOLDING if side in holding else _FREE)
            goal, pole = _goal(figure, rng, gesture, upper + lower)
            roll = rng.normal(0, 25)
        flip = np.ones(3) if side == "Left" else FLIP
        along, span = unit(goal * flip), min(float(np.linalg.norm(goal)), 0.995 * (upper + lower))
        span = max(span, abs(upper - lower) + 0.1 * lower)
        outward = unit(np.cross(np.cross(along, pole * flip), along))
        foot = (span**2 + upper**2 - lower**2) / (2 * span)
        elbow = foot * along + max(upper**2 - foot**2, 0) ** 0.5 * outward
        # In the T-pose an elbow bends about the vertical.
        hinge = flip[0] * np.cross(along, outward)
        for bone, direction in (("Arm", unit(elbow)), ("ForeArm", unit(span * along - elbow))):
            world = np.c_[flip[0] * direction, hinge, np.cross(flip[0] * direction, hinge)]
            turns[below(side + bone)] = world @ turns[INDEX[side + bone]].T @ turns[below(side + bone)]
        wrist = INDEX[f"{side}Hand"]
        twist = turn(flip[0] * roll * turns[wrist] @ ALONG[wrist])
        turns[below(f"{side}Hand")] = twist @ turns[below(f"{side}Hand")]
    return figure.posed(turns)
