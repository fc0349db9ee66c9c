"""Trunks, heads, tails and limbs, with their joints where an animator puts them. Limbs are the left one."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from models.bodies.animals.sketch import Sketch, curve
from models.bodies.faces import ear, eyes, horn, whiskers
from models.bodies.labels import Label
from models.bodies.sculpt import BOXY, X, Y, Z, along_line
from models.common.core import Array
from models.common.rig import unit, vary
from models.creatures.organs import Organ


@dataclass(frozen=True)
class Trunk:
    spine: list[int]  # from the hips to the chest
    hips: Array  # the middle of the flesh there, like `chest`
    chest: Array
    wide: float
    tall: float

    @property
    def ahead(self) -> Array:
        return unit(self.chest - self.hips)

    @property
    def back(self) -> Array:
        return np.cross(self.ahead, X)


def trunk(sketch: Sketch, hips: Array, chest: Array, wide: float, tall: float, parent: int = -1) -> Trunk:
    """The backbone runs nearer the back than the belly."""
    rng = sketch.rng
    ahead = unit(chest - hips)
    back = np.cross(ahead, X)
    arch = rng.normal(0, 0.12) * tall * back
    lift = rng.uniform(0.05, 0.5) * tall * back * abs(ahead[2])
    places = curve([hips, (hips + chest) / 2 + arch, chest - 0.3 * tall * ahead], sketch.bones(3.6, 2))
    spine = sketch.chain(parent, Organ.SPINE, places + lift, has_tip=False)
    rump, breast = hips - 0.8 * tall * ahead, chest + 0.75 * tall * ahead
    line = [rump, (rump + hips) / 2, hips, (hips + chest) / 2 + arch, chest, (breast + chest) / 2, breast]
    girths = np.array([0.3, 0.8, 0.95, 1, 1, 0.85, 0.35])
    girths *= np.interp(range(7), [2, 3, 4], [vary(rng, 0.13) for _ in range(3)])
    sketch.tube(line, np.outer(girths, [wide, tall]))
    return Trunk(spine, hips, chest, wide, tall)


def head(
    sketch: Sketch,
    body: Trunk,
    neck: Array,
    skull: float,
    has_ears: bool = True,
    horns: float = 0.25,
    snout: float = 1,
) -> None:
    """`horns` is their chance, and `snout` scales the muzzle."""
    rng = sketch.rng
    base = body.chest + body.tall * (0.35 * body.ahead + 0.3 * body.back * abs(body.ahead[2]))
    nape, length = base + neck, float(np.linalg.norm(neck))
    line = [base, base + neck / 2 + rng.normal(0, 0.1) * length * np.cross(unit(neck), X), nape]
    count = sketch.bones(0.7 + 4 * length, 0 if length < 0.12 else 1)
    above = body.spine[-1]
    if count:
        above = sketch.chain(above, Organ.NECK, curve(line, count + 1)[:-1], has_tip=False)[-1]
    sketch.tube(line, [min(body.wide * rng.uniform(0.55, 0.9), 1.5 * skull), skull * rng.uniform(0.5, 0.85)])

    centre = nape + 0.45 * skull * unit(Z + 0.6 * unit(neck))
    gaze = unit(Z - rng.uniform(-0.1, 0.9) * snout * Y)
    nose, under = centre + skull * (1 + rng.uniform(0.05, 1.6) * snout) * gaze, np.cross(X, gaze)
    held = sketch.chain(
        above, Organ.HEAD, [nape, (centre + nose) / 2, nose] if sketch.wants(0.2) else [nape, nose]
    )
    radii = skull * rng.uniform(0.8, 1.1, 3)
    sketch.blob(centre, radii)
    sketch.tube(
        [centre, nose],
        skull * np.array([0.8, rng.uniform(0.15, 0.55) if has_ears else rng.uniform(0.03, 0.4)]),
    )
    is_open, has_trunk = (
        rng.random() < 0.2,
        has_ears and rng.random() < 0.03 + 0.3 * (body.wide > 0.27 > 1.3 * skull),
    )
    hinge = centre + 0.5 * skull * under
    chin = nose - 0.1 * skull * gaze + skull * under * (rng.uniform(0.6, 1.1) if is_open else 0.25)
    if not has_trunk and (is_open or sketch.wants(0.35)):
        sketch.chain(held[0], Organ.JAW, [hinge, chin])
        sketch.tube([hinge, chin], skull * np.array([[0.55, 0.3], [0.25, 0.12]]))
    elif has_trunk:
        line = [nose, nose + skull * (Z - Y), nose + skull * rng.uniform([0, -4, 0.5], [0, -1.5, 2.5])]
        sketch.joints[held[-1] + 1] = line[0]
        sketch.names[held[-1] + 1] = Organ.HEAD.name.lower()
        sketch.along(held[-1] + 1, Organ.HEAD, [(line[0] + line[1]) / 2, *line[1:]], sketch.bones(4))
        sketch.tube([centre, *line], skull * np.array([0.6, 0.35, 0.18]))
    if rng.random() < 0.6:
        for eye in eyes(rng, centre, radii, outward=rng.uniform(0.5, 1.2)):
            sketch.add(eye, held[:1])
    with sketch.paired():
        if has_ears and rng.random() < 0.88:
            (flap,) = ear(rng, centre, radii)
            ends = flap.positions[[0, -1]]
            length = float(np.linalg.norm(ends[1] - ends[0]))
            moves = length > 0.25 or sketch.wants(0.6)
            joints = (
                sketch.along(held[0], Organ.EAR, ends, sketch.bones(1 + 3 * length)) if moves else held[:1]
            )
            sketch.add(flap.labelled(Label.EAR), joints)
        growths = horn(rng, centre, radii) if rng.random() < horns else []
        if has_ears and (has_trunk or rng.random() < 0.15):
            growths += whiskers(rng, (centre + 2 * nose) / 3 + 0.25 * skull * X, skull)
        for growth in growths:
            sketch.add(growth, held[:1])
    if has_ears and rng.random() < 0.25:
        _mane(sketch, np.array([base, nape]), max(skull, 0.8 * body.wide), [above])


def _mane(sketch: Sketch, neck: Array, radius: float, holders: list[int]) -> None:
    """A lion's, all round, or a horse's along the crest."""
    rng, crest = sketch.rng, np.cross(unit(neck[1] - neck[0]), X)
    with sketch.labelled(Label.HAIR):
        if rng.random() < 0.5:
            sketch.blob(0.3 * neck[0] + 0.7 * neck[1], radius * rng.uniform(1, 1.45, 3), holders)
        else:
            profile = radius * np.outer([0.6, 1, 0.7], [0.2, rng.uniform(0.4, 0.9)])
            sketch.tube(neck + 0.6 * radius * crest, profile, X, holders)


def tail(sketch: Sketch, body: Trunk, reach: Array, girths: Array) -> tuple[list[int], Array]:
    """Its joints, and where it ends. `girths` are shares of the trunk's width."""
    rng, length = sketch.rng, float(np.linalg.norm(reach))
    start = sketch.joints[body.spine[0]] - 0.6 * body.tall * body.ahead
    curl = length * rng.normal(0, [0.2 * (rng.random() < 0.25), 0.15, 0.05])
    line = [start, start + 0.25 * (reach - length * body.ahead) + curl / 2, start + reach]
    joints = sketch.along(body.spine[0], Organ.TAIL, line, min(12, sketch.bones(1.2 + 4.5 * length)))
    sketch.tube(line, body.wide * girths)
    return joints, line[-1]


def digits(sketch: Sketch, organ: Organ, parent: int, start: Array, reach: Array, radius: float) -> None:
    """Three toes or fingers, which spread sideways."""
    moves = sketch.wants(0.25)
    aside = np.cross(reach, Y if abs(unit(reach)[1]) < 0.8 else X)
    for spread in (-0.6, 0, 0.6):
        line = [start + 0.25 * (reach + spread * aside), start + reach + spread * aside]
        held = sketch.along(parent, organ, line, sketch.bones(1.4)) if moves else [parent]
        sketch.tube([start, line[1]], [radius, 0.4 * radius], Y, held)


def leg(
    sketch: Sketch,
    parent: int,
    top: Array,
    sole: Array,
    bend: Array,
    thigh: float,
    belly: float,
    taper: float = 0,
) -> None:
    """The knee leans along `bend`, a little under the height `belly`, and a long foot's heel against it."""
    rng, drop = sketch.rng, float(np.linalg.norm(top - sole))
    thin = thigh * (taper or rng.uniform(0.3, 0.85))
    ankle = sole + min(0.25 * drop, rng.uniform(1, 2) * thin) * Y
    toe = (
        sole
        + 0.5 * thin * Y
        + (0.7 * thin + min(thin, 0.05) * rng.uniform(0.4, 2.4)) * unit(Z + rng.uniform(0, 0.3) * X)
    )
    level = np.clip((top[1] - belly) / max(top[1] - ankle[1], 1e-3), 0.3, 0.5)
    if drop > 5 * thigh or sketch.wants(0.5):
        line = [
            top,
            top + level * (ankle - top) + bend,
            top + (0.5 + level / 2) * (ankle - top) - bend,
            ankle,
        ]
    else:
        line = [top, (top + ankle) / 2 + bend, ankle]
    girdle = [top * [0.45, 1, 1] + 0.7 * thigh * Y - 0.5 * bend] if sketch.wants(0.4) else []
    ball = [(ankle + 2 * toe) / 3 * [1, 0, 1] + toe[1] * Y] if sketch.wants(0.25) else []
    joints = sketch.chain(parent, Organ.LEG, [*girdle, *line, *ball, toe])
    radii = np.geomspace(thigh, thin, len(line))
    sketch.tube(line, np.c_[radii, radii * np.linspace(rng.uniform(1, 1.6), 1, len(line))], X + 0.3 * Y)
    sketch.blob(top, thigh * np.array([1, 1.2, 1.3]))
    paw = rng.uniform(0.9, 1.5) if taper else 1
    foot = [sole + 0.9 * thin * (Y - Z), toe]
    sketch.tube(foot, thin * np.array([[0.8, 0.8], [1.1 * paw, paw], [1.1 * paw, 0.55]]))
    if rng.random() < (0.7 if thin < 0.03 else 0.2):
        toes = (0.6 * thin + rng.uniform(0.06, 0.15)) * unit((toe - ankle) * [1, 0, 1])
        digits(sketch, Organ.LEG, joints[-1], (sole + toe) / 2, toes, 0.5 * thin)


def arm(sketch: Sketch, body: Trunk, length: float, radius: float) -> None:
    rng = sketch.rng
    shoulder = body.chest + 0.8 * body.wide * X
    out = unit(rng.uniform([0.3, -1.2, -0.1], [1, 0.1, 0.5]))
    elbow = shoulder + 0.42 * length * out
    onward = unit(out + rng.uniform(0, 1) * Z)
    line = [shoulder, elbow, elbow + 0.38 * length * onward, elbow + 0.58 * length * onward]
    collar = [shoulder * [0.25, 1, 1]] if sketch.wants(0.7) else []
    joints = sketch.chain(body.spine[-1], Organ.ARM, [*collar, *line])
    sketch.tube(line, radius * np.array([1.2, 0.8, 0.6, 0.7]), Z + 0.3 * Y)
    if rng.random() < 0.4:
        digits(sketch, Organ.ARM, joints[-1], line[-1], 0.2 * length * onward, 0.35 * radius)


def blade(
    sketch: Sketch, parent: int, organ: Organ, start: Array, reach: Array, chord: float, across: Array = Z
) -> None:
    """A fin, a flipper or a feathered wing, swept away from `across`. A small one may get no joint."""
    rng, length = sketch.rng, float(np.linalg.norm(reach))
    line = np.array([start, start + reach / 2, start + reach - rng.uniform(0, 0.55) * length * across])
    profile = chord * np.array([rng.uniform(0.5, 1), 1, rng.uniform(0.5, 1), rng.uniform(0.05, 0.5)])
    lead = 0.5 * np.outer(curve(profile, 3), across) * (organ == Organ.WING)
    is_long = length > 0.2
    usual = 1 + 2.6 * length**0.7 * is_long
    held = (
        sketch.along(parent, organ, line, sketch.bones(usual)) if is_long or sketch.wants(0.7) else [parent]
    )
    with sketch.labelled(Label.WING_L if organ == Organ.WING else Label.FIN):
        sketch.tube(line - lead, np.outer(profile, [1, rng.uniform(0.04, 0.2)]), across, held)


def membrane_wing(sketch: Sketch, parent: int, shoulder: Array, span: float) -> None:
    """An arm whose fingers spread a skin, as a bat's or a dragon's."""
    rng = sketch.rng
    out = unit(X + rng.uniform(-0.1, 1.8) * Y - rng.uniform(0, 0.9) * Z)
    trail = -unit(Z + rng.uniform(0, 2.5) * Y - 0.6 * out[1] * X)
    elbow = shoulder + span * (rng.uniform(0.18, 0.28) * out + rng.uniform(0, 0.1) * trail)
    wrist = shoulder + span * (rng.uniform(0.42, 0.6) * out - rng.uniform(0, 0.15) * trail)
    tips = [
        wrist + span * rng.uniform(0.42, 0.55) * (np.cos(angle) * out + np.sin(angle) * trail)
        for angle in np.linspace(0.25, 1.7, rng.integers(3, 5))
    ]
    radius = span * 0.03 * vary(rng, 0.3)
    lead = curve([wrist, tips[0]], sketch.bones(2) + 1)
    held = sketch.chain(parent, Organ.WING, [shoulder, elbow, *lead])
    sketch.tube([shoulder, elbow, wrist, tips[0]], radius * np.array([1.6, 1, 0.8, 0.2]), Z)
    has_struts, bones = sketch.wants(0.8), sketch.bones(1.8)
    for before, tip in pairwise(tips):
        if has_struts:
            held = held + sketch.along(held[2], Organ.WING, [wrist + 0.12 * (tip - wrist), tip], bones)
            sketch.tube([wrist, tip], radius * np.array([0.6, 0.2]), Y)
        sketch.sheet([wrist, wrist + 1e-3], [before, 0.42 * (before + tip) + 0.16 * wrist, tip], held)
    flank = shoulder + 0.3 * span * trail
    sketch.sheet([shoulder, elbow, wrist], [flank, 0.4 * (flank + tips[-1]) + 0.2 * elbow, tips[-1]], held)


def wings(sketch: Sketch, body: Trunk, span: float, is_feathered: bool) -> None:
    shoulder = body.chest - 0.3 * body.tall * body.ahead + 0.5 * (body.wide * X + body.tall * body.back)
    with sketch.paired():
        if is_feathered:
            reach = span * unit(X + sketch.rng.uniform(-0.3, 1) * Y)
            chord = span * sketch.rng.uniform(0.12, 0.3)
            blade(sketch, body.spine[-1], Organ.WING, shoulder, reach, chord, unit(Z + 0.5 * body.ahead))
        else:
            membrane_wing(sketch, body.spine[-1], shoulder, span)


def tentacle(sketch: Sketch, parent: int, start: Array, out: Array, length: float, radius: float) -> None:
    headings = unit(unit(out) + np.cumsum(sketch.rng.normal([0, 0.03, 0], 0.25, (4, 3)), 0))
    line = start + np.cumsum([np.zeros(3), *(length / 4 * headings)], 0)
    sketch.along(parent, Organ.TENTACLE, line, sketch.bones(2.5 + 2 * length))
    sketch.tube(line, [radius, 0.7 * radius, sketch.rng.uniform(0.1, 0.5) * radius], np.cross(out, Y))


def ornaments(sketch: Sketch, body: Trunk) -> None:
    """What sticks out and is no limb: an udder, a hump, a shell or a row of spikes."""
    rng, middle = sketch.rng, (body.hips + body.chest) / 2
    if rng.random() < 0.06:
        udder = body.hips + 0.25 * (body.chest - body.hips) - body.tall * body.back
        sketch.blob(udder, body.wide * rng.uniform(0.35, 0.65), body.spine)
        for corner in body.wide * 0.2 * np.array([[1, 0, 1], [1, 0, -1], [-1, 0, 1], [-1, 0, -1]]):
            sketch.tube([udder + corner, udder + corner - 0.8 * body.wide * Y], [0.025, 0.015], X, body.spine)
    if rng.random() < 0.12:
        sketch.blob(middle + 0.5 * body.tall * body.back, body.wide * rng.uniform(0.7, 1.4, 3), body.spine)
    if rng.random() < 0.15:
        height = body.tall * rng.uniform(1.3, 2)
        for foot in along_line([body.hips, body.chest], np.linspace(0, 1, rng.integers(3, 7))):
            sketch.tube([foot, foot + height * body.back], [[0.04, 0.12], [0.005, 0.01]], X, body.spine)
    if rng.random() < 0.14:
        with sketch.labelled(Label.LOAD):
            _load(sketch, body)


def _load(sketch: Sketch, body: Trunk) -> None:
    """A saddle, perhaps with panniers, a pack or a howdah."""
    rng = sketch.rng
    seat = (body.hips + body.chest) / 2 + 0.85 * body.tall * body.back
    sketch.blob(
        seat - 0.25 * body.tall * Y, [1.05 * body.wide, 0.55 * body.tall, rng.uniform(0.12, 0.25)], body.spine
    )
    if rng.random() < 0.35:
        with sketch.paired():
            pannier = seat + 1.15 * body.wide * X - 0.8 * body.tall * Y
            sketch.add(BOXY.blob(pannier, rng.uniform([0.04, 0.07, 0.08], [0.1, 0.15, 0.18])), body.spine)
    if rng.random() < 0.55:
        radii = body.wide * rng.uniform([0.6, 0.3, 0.6], [1.1, 1.4, 1.2])
        sketch.add(
            (BOXY if rng.random() < 0.6 else sketch.style).blob(seat + radii[1] * Y, radii), body.spine
        )
