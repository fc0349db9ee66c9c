"""Sits, lays down, rears and walks any animal. A posture is a linear map for each bone, in world space."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from models.bodies.animals.animal import Animal
from models.bodies.labels import Label
from models.bodies.sculpt import X, Y, Z
from models.common.core import Array
from models.common.rig import Random, pick, swing, turn, unit
from models.creatures.organs import Organ

_HIND = [Label.LEG_L, Label.LEG_R]
_FORE = [Label.FORELEG_L, Label.FORELEG_R]


def _aim(animal: Animal, linear: Array, leg: list[int], directions: dict[float, Array]) -> None:
    """Each of `directions`, given for the left, is for the bones within that share of the leg."""
    bones = np.diff(animal.joints[leg], axis=0)
    lengths = np.linalg.norm(bones, axis=1)
    middles = (lengths.cumsum() - lengths / 2) / lengths.sum()
    flip = [np.sign(animal.joints[leg[-1], 0]), 1, 1]
    for (joint, _), bone, middle in zip(pairwise(leg), bones, middles, strict=True):
        # A first bone that runs sideways is a hip bone or a shoulder blade.
        if joint != leg[0] or len(leg) < 4 or abs(unit(bone)[0]) < 0.5:
            direction = next(way for share, way in directions.items() if middle < share or len(leg) == 2)
            linear[animal.below(joint)] = swing(bone, direction * flip)


def _pitched(animal: Animal, rng: Random, degrees: float) -> Array:
    """The trunk rises about the hips, while the head stays about level and the tail behind."""
    linear = np.tile(turn(-degrees * X), (len(animal.names), 1, 1))
    for root in animal.roots(Organ.NECK):
        linear[animal.below(root)] = turn(-degrees * rng.uniform(0.2, 0.7) * X)
    for root in animal.roots(Organ.HEAD, Organ.TAIL):
        linear[animal.below(root)] = turn(rng.normal(0, 8) * X)
    return linear


def _fold_hind_legs(animal: Animal, rng: Random, linear: Array, rise: float) -> None:
    out = rng.uniform(0.1, 0.7)
    for leg in animal.hind_legs:
        _aim(animal, linear, leg, {0.36: out * X + rise * Y + Z, 0.62: -0.8 * Y - Z, 1: 0.5 * out * X + Z})


def _lowest(animal: Animal, labels: list[Label]) -> float:
    return float(animal.having(labels)[:, 1].min(initial=np.inf))


def _sit(animal: Animal, rng: Random, pitch: float) -> tuple[Array, list[Label]]:
    """Of a few slopes, takes the one at which the forelegs best reach the floor, and stretches them to it."""
    tries = []
    for degrees in rng.uniform(22, 32) + np.array([0, 13, 26, 39]) - pitch:
        linear = _pitched(animal, rng, degrees)
        _fold_hind_legs(animal, rng, linear, rng.uniform(-0.2, 0.3))
        for leg in animal.forelegs:
            linear[animal.below(leg[0])] = np.eye(3)
        sat = animal.moved(linear)
        top = sat.joints[animal.forelegs[0][0], 1]
        tries.append(((top - _lowest(sat, [Label.TRUNK, *_HIND])) / (top - _lowest(sat, _FORE)), linear))
    stretch, linear = min(tries, key=lambda each: abs(each[0] - 1.1))
    for leg in animal.forelegs:
        linear[animal.below(leg[0])] = np.diag([1, np.clip(stretch, 0.6, 1.7), 1])
    return linear, [Label.TRUNK, *_HIND]


def _lie(animal: Animal, rng: Random, pitch: float) -> tuple[Array, list[Label]]:
    linear = _pitched(animal, rng, rng.uniform(0, 12) - pitch)
    _fold_hind_legs(animal, rng, linear, -0.5)
    for leg in animal.forelegs:
        _aim(
            animal,
            linear,
            leg,
            {0.36: -Y + (0.1 if len(leg) > 2 else 3) * Z, 1: rng.normal([0.1, -0.1, 1], 0.08)},
        )
    return linear, [Label.TRUNK, *_HIND, *_FORE]


def _rear(animal: Animal, rng: Random, pitch: float) -> tuple[Array, list[Label]]:
    linear = _pitched(animal, rng, rng.uniform(30, 62) - pitch)
    for leg in animal.hind_legs:
        linear[animal.below(leg[0])] = turn(rng.normal(-8, 10) * X)
    for leg in animal.forelegs:
        _aim(animal, linear, leg, {0.5: rng.normal([0.15, -0.5, 1], 0.25), 1: rng.normal([0, -1, 0.4], 0.3)})
    return linear, _HIND


def _stand(animal: Animal, rng: Random, swinging: float) -> tuple[Array, list[Label]]:
    """Each leg swings by up to `swinging` degrees, and may lift its foot."""
    linear = np.tile(np.eye(3), (len(animal.names), 1, 1))
    for leg in animal.hind_legs + animal.forelegs:
        degrees = swinging * rng.uniform(-1, 1)
        linear[animal.below(leg[0])] = turn(degrees * X + rng.normal(0, 0.15 * swinging) * Z)
        if len(leg) > 3 and rng.random() < 0.3:
            linear[animal.below(leg[len(leg) // 2])] = turn((degrees + rng.uniform(0, 2.5) * swinging) * X)
    return linear, _HIND + _FORE


def _bend(animal: Animal, linear: Array, joints: Array, degrees: Array) -> None:
    """Shares a rotation among the joints of a chain."""
    for joint in joints:
        linear[animal.below(joint)] = turn(degrees / len(joints)) @ linear[animal.below(joint)]


def curl(animal: Animal, rng: Random) -> Animal:
    """Bends every chain smoothly at random. A serpent coils."""
    turns = np.zeros_like(animal.joints)
    is_backbone = np.isin(animal.organs, [Organ.SPINE, Organ.NECK, Organ.TAIL])
    sway = [0.35, 1, 0.1] * np.array(28 if (animal.organs <= Organ.TAIL).all() else 9)  # degrees a joint
    for joint, parent in list(enumerate(animal.parents))[1:]:
        fresh = rng.normal(0, sway if is_backbone[joint] else 11, 3)
        turns[joint] = 0.8 * turns[parent] + 0.6 * fresh if parent == joint - 1 else fresh
    return animal.moved(animal.inherited(turn(turns)))


def posture(animal: Animal, rng: Random) -> Animal:
    if rng.random() < (0.08 if animal.hind_legs else 0.45):
        return curl(animal, rng)
    linear, grounded = _stand(animal, rng, pick(rng, {0: 4, 8: 3, 28: 3}))
    legs = animal.hind_legs + animal.forelegs
    is_erect = all(unit(animal.joints[leg[0]] - animal.joints[leg[-1]])[1] > 0.7 for leg in legs)
    if len(legs) == 4 and is_erect and np.isin([Label.TRUNK, *_HIND, *_FORE], animal.labels).all():
        pitch = np.degrees(np.arcsin(unit(animal.joints[legs[-1][0]] - animal.joints[legs[0][0]])[1]))
        if settle := pick(rng, {None: 55, _sit: 29, _lie: 8, _rear: 8}):
            linear, grounded = settle(animal, rng, pitch)
    if rng.random() < 0.4:
        neck = np.r_[np.flatnonzero(animal.organs == Organ.NECK), animal.roots(Organ.HEAD)[:1]].astype(int)
        _bend(animal, linear, neck, rng.normal(0, [14, 32, 8]))
    if rng.random() < 0.6:
        _bend(animal, linear, np.flatnonzero(animal.organs == Organ.TAIL), rng.normal(0, [45, 60, 0]))
    if rng.random() < 0.4:
        raised, swept = rng.uniform(-15, 40), rng.uniform(0, 70)
        for root in animal.roots(Organ.WING):
            wing = animal.below(root)
            side = np.sign(animal.joints[wing, 0].mean())
            folded = turn(side * swept * Y) @ turn(side * raised * Z) @ np.diag([1 - swept / 200, 1, 1])
            linear[wing] = linear[animal.parents[root]] @ folded
    posed = animal.moved(linear)
    floor = _lowest(posed, grounded)
    if np.isinf(floor):
        return posed
    least = np.array([-np.inf, floor, -np.inf], np.float32)
    return replace(
        posed, positions=np.maximum(posed.positions, least), joints=np.maximum(posed.joints, least)
    )
