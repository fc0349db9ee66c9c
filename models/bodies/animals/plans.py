"""Generated creatures with rigs. A trunk is about one unit long."""

from collections.abc import Callable

import numpy as np

from models.bodies.animals import parts
from models.bodies.animals.parts import Trunk
from models.bodies.animals.sketch import Sketch, curve
from models.bodies.faces import eyes
from models.bodies.labels import LabelledRig
from models.bodies.sculpt import X, Y, Z
from models.common.core import Array
from models.common.rig import Random, pick, unit, vary
from models.creatures.organs import Organ


def _four_legs(
    sketch: Sketch, cute: float, is_sprawled: bool = False, is_crouched: bool = False, bulk: float = 1
) -> Trunk:
    rng = sketch.rng
    wide = (0.165 + 0.16 * cute) * bulk * vary(rng, 0.18)
    tall = wide * (0.75 if is_sprawled else 1.2) * vary(rng, 0.12)
    chest = 0.33 * unit(Z + (rng.uniform(0.1, 1.2) if is_crouched else rng.normal(0.03, 0.1)) * Y)
    body = parts.trunk(sketch, -chest, chest, wide, tall)
    clearance = (
        (0.47 - 0.26 * cute) * vary(rng, 0.3) / bulk**0.7 * (0.25 if is_sprawled or is_crouched else 1)
    )
    floor, thigh = -abs(chest[1]) - tall - clearance, wide * 0.45 * vary(rng, 0.18)
    taper = rng.uniform(0.7, 1) if bulk > 1.3 or (cute and rng.random() < 0.7) else 0
    out = rng.uniform(0.15, 0.4) * is_sprawled
    with sketch.paired():
        for parent, centre, way in [(body.spine[0], body.hips, 1), (body.spine[-1], body.chest, -1)]:
            top = centre + rng.uniform(0.5, 0.7) * wide * X + (0.15 * way - 0.1) * tall * Y
            sole = top * [1, 0, 1] + floor * Y + out * X + rng.normal(0.12 * is_crouched, 0.04) * Z
            bend = way * rng.uniform(0.1, 1) * (0.07 + 0.03 * way + 0.1 * is_crouched) * Z + 0.3 * out * (
                X + Y
            )
            parts.leg(sketch, parent, top, sole, bend, thigh * (1 + 0.12 * way), centre[1] - tall, taper)
    parts.ornaments(sketch, body)
    return body


def _furry_tail(sketch: Sketch, body: Trunk, length: float) -> None:
    rng = sketch.rng
    reach = length * unit(rng.normal([0, -0.4, -1], [0, 0.9, 0.1]))
    bushy = rng.uniform([0.2, 0.4, 0.4, 0.05], [0.4, 1.1, 1.2, 0.3])
    parts.tail(
        sketch,
        body,
        reach,
        bushy if rng.random() < 0.25 else rng.uniform([0.12, 0.08, 0.03], [0.35, 0.4, 0.25]),
    )


def _heavy_tail(sketch: Sketch, body: Trunk) -> None:
    reach = 1.1 * vary(sketch.rng, 0.35) * unit(sketch.rng.normal(-0.1, 0.25) * Y - Z)
    parts.tail(sketch, body, reach, np.array([0.75, 0.35, 0.04]) * vary(sketch.rng, 0.2))


def _quadruped(sketch: Sketch) -> None:
    """From a horse to a toy with a big head; sometimes a griffin."""
    rng = sketch.rng
    cute = rng.uniform(0.3, 1.3) * (rng.random() < 0.45)
    bulk = rng.uniform(1.3, 1.9) if not cute and rng.random() < 0.25 else 1
    body = _four_legs(sketch, cute, is_crouched=rng.random() < 0.15, bulk=bulk)
    neck = unit(Z + (rng.uniform(-0.2, 2) / bulk**2 + cute) * Y) * 0.25 * vary(rng, 0.45 - 0.25 * cute)
    parts.head(sketch, body, neck, (0.135 + 0.24 * cute) * bulk**0.7 * vary(rng, 0.2), snout=1 - 0.6 * cute)
    if rng.random() < 0.93:
        _furry_tail(sketch, body, (0.5 - 0.2 * cute) * vary(rng, 0.5))
    if rng.random() < 0.08:
        parts.wings(sketch, body, rng.uniform(0.6, 1.7), is_feathered=True)


def _reptile(sketch: Sketch) -> None:
    """A lizard, a crocodile, a sauropod or a dragon."""
    rng = sketch.rng
    is_sprawled = rng.random() < 0.25
    cute = rng.uniform(0.5, 1.2) if rng.random() < 0.3 else rng.uniform(0, 0.2)
    body = _four_legs(sketch, cute, is_sprawled)
    neck = (
        unit(Z + rng.uniform(0, 0.4 if is_sprawled else 3) * Y)
        * (0.5 - 0.25 * is_sprawled)
        * (1 - 0.35 * cute)
        * vary(rng, 0.4)
    )
    parts.head(
        sketch, body, neck, (0.11 + 0.24 * cute) * vary(rng, 0.2), rng.random() < 0.3, 0.7, 1 - 0.5 * cute
    )
    _heavy_tail(sketch, body)
    if rng.random() < 0.75 - 0.6 * is_sprawled:
        parts.wings(sketch, body, 1.2 * vary(rng, 0.3), is_feathered=False)


def _camel(sketch: Sketch) -> None:
    rng = sketch.rng
    body = _four_legs(sketch, -0.3, bulk=1.25)
    for place in np.linspace(body.hips, body.chest, rng.integers(3, 5))[1:-1]:
        sketch.blob(place + body.tall * Y, body.wide * np.array([0.6, 1.1, 0.7]), body.spine)
    parts.head(sketch, body, 0.65 * vary(rng, 0.2) * unit(Z + 1.5 * Y), 0.09 * vary(rng, 0.15), horns=0)
    _furry_tail(sketch, body, 0.3)


def _torso(sketch: Sketch, hips: Array, wide: float, parent: int = -1) -> Trunk:
    """A person from the waist up."""
    body = parts.trunk(sketch, hips, hips + 0.42 * unit(Y + 0.1 * Z), wide, 0.75 * wide, parent)
    parts.head(sketch, body, 0.13 * Y, 0.12 * vary(sketch.rng, 0.25))
    with sketch.paired():
        parts.arm(sketch, body, 0.7 * vary(sketch.rng, 0.15), 0.055 * vary(sketch.rng, 0.25))
    return body


def _centaur(sketch: Sketch) -> None:
    body = _four_legs(sketch, 0)
    _torso(sketch, body.chest + body.tall * (0.9 * Y + 0.3 * Z), 0.85 * body.wide, body.spine[-1])
    _furry_tail(sketch, body, 0.5 * vary(sketch.rng, 0.3))


def _two_legs(
    sketch: Sketch, pitch: float, wide: float, thigh: float, stilts: float = 0.3, taper: float = 0
) -> Trunk:
    rng = sketch.rng
    chest = rng.uniform(0.14, 0.29) * (np.cos(pitch) * Z + np.sin(pitch) * Y)
    body = parts.trunk(sketch, -chest, chest, wide, 1.1 * wide)
    top = body.hips + rng.uniform(0, 0.8) * chest[2] * Z + 0.55 * wide * X + 0.25 * wide * (Z - Y)
    sole = top - (0.7 * wide + stilts * vary(rng, 0.45)) * Y
    with sketch.paired():
        parts.leg(
            sketch, body.spine[0], top, sole, rng.uniform(0.02, 0.1) * Z, thigh, body.hips[1] - wide, taper
        )
    return body


def _bird(sketch: Sketch) -> None:
    rng = sketch.rng
    is_long_necked = rng.random() < 0.3
    pitch = rng.uniform(0, 0.6 if is_long_necked else 1.4)
    body = _two_legs(
        sketch, pitch, 0.26 * vary(rng, 0.2), 0.06 * vary(rng, 0.35), 0.27, rng.uniform(0.25, 0.5)
    )
    neck = unit(body.ahead + (rng.uniform(0, 1.5) + 2 * is_long_necked) * Y) * vary(rng, 0.3)
    skull = (0.09 if is_long_necked else 0.2) * vary(rng, 0.25)
    parts.head(
        sketch,
        body,
        neck * (0.6 if is_long_necked else 0.2),
        skull,
        False,
        0.06,
        1 if is_long_necked else 0.5,
    )
    reach = 0.35 * vary(rng, 0.5) * unit(rng.normal(0.1, 0.6) * Y - Z)
    parts.tail(sketch, body, reach, np.array([[0.6, 0.5], [rng.uniform(0.1, 1.1), rng.uniform(0.04, 0.3)]]))
    if rng.random() < 0.35:
        parts.wings(sketch, body, 1.1 * vary(rng, 0.35), is_feathered=True)
        return
    with sketch.paired():
        folded = (
            rng.uniform(-0.1, 0.12 if rng.random() < 0.7 else 0.45) * X - rng.uniform(0.5, 0.95) * body.ahead
        )
        start = body.chest + body.wide * X + 0.25 * body.wide * body.back
        parts.blade(
            sketch, body.spine[-1], Organ.WING, start, folded, rng.uniform(0.5, 0.8) * body.wide, body.back
        )


def _theropod(sketch: Sketch) -> None:
    """With wings, a wyvern."""
    rng = sketch.rng
    wide = 0.17 * vary(rng, 0.25)
    body = _two_legs(sketch, rng.uniform(0, 1.05), wide, 0.65 * wide * vary(rng, 0.2), 0.42)
    neck = unit(Z + rng.uniform(0.2, 2) * Y) * 0.3 * vary(rng, 0.4)
    parts.head(sketch, body, neck, 0.15 * vary(rng, 0.3), has_ears=rng.random() < 0.3, horns=0.4)
    _heavy_tail(sketch, body)
    has_wings = rng.random() < 0.4
    if has_wings:
        parts.wings(sketch, body, 1.2 * vary(rng, 0.3), is_feathered=False)
    if not has_wings or rng.random() < 0.6:
        with sketch.paired():
            parts.arm(sketch, body, 0.4 * vary(rng, 0.3), 0.045 * vary(rng, 0.3))


def _swimmer(sketch: Sketch) -> None:
    """A fish, a whale, a ray or a turtle."""
    rng = sketch.rng
    kind = str(rng.choice(["fish", "whale", "ray", "turtle"], p=[0.5, 0.22, 0.13, 0.15]))
    wide, tall = {"fish": (0.12, 0.22), "whale": (0.13, 0.14), "ray": (0.25, 0.07), "turtle": (0.38, 0.16)}[
        kind
    ]
    wide, tall = wide * vary(rng, 0.35), tall * vary(rng, 0.3)
    if kind == "turtle":
        body = parts.trunk(sketch, -0.3 * Z, 0.3 * Z, wide, tall)
        sketch.blob(0.3 * tall * Y, [1.05 * wide, 1.1 * tall, 0.45])
        parts.head(sketch, body, 0.18 * unit(Z + rng.uniform(0, 0.5) * Y), 0.09 * vary(rng, 0.25), False)
        parts.tail(sketch, body, -0.2 * vary(rng, 0.3) * Z, np.array([0.15, 0.02]))
        spine = rear = body.spine
    else:
        spine = sketch.chain(
            -1, Organ.SPINE, np.outer(np.linspace(0, 0.2, sketch.bones(2)), Z), has_tip=False
        )
        snout = rng.uniform(0.55, 0.7) * Z
        front = sketch.chain(spine[-1], Organ.HEAD, [0.33 * Z, snout])
        if sketch.wants(0.35):
            sketch.chain(front[0], Organ.JAW, [0.4 * Z - 0.4 * tall * Y, 0.95 * snout - 0.25 * tall * Y])
        length = rng.uniform(0.9, 1.5) if kind == "ray" else 0.72
        rear = sketch.along(0, Organ.TAIL, [-0.15 * Z, -length * Z], sketch.bones(5.5 * length))
        profile = np.outer([0.18, 0.3, 0.7, 1, 1, 0.7, rng.uniform(0.1, 0.4)], [wide, tall])
        sketch.tube([-0.6 * Z, snout], profile, holders=[*spine, *front, *rear])
        for eye in eyes(rng, 0.35 * Z, np.array([wide, tall, 0.2]), outward=1.5):
            sketch.add(eye, front)
        if kind == "ray":
            sketch.tube([-0.5 * Z, -length * Z], [0.03, 0.008], holders=rear)
    span = {"ray": 0.6, "turtle": 0.55}.get(kind, 0.2) * vary(rng, 0.3)
    reach = span * unit(X - (rng.uniform(-0.3, 0.3) if span > 0.35 else rng.uniform(0.1, 1.1)) * Y)
    start = 0.7 * wide * X - 0.3 * tall * Y + (0.15 if kind == "ray" else 0.25) * Z
    with sketch.paired():
        parts.blade(sketch, spine[-1], Organ.FIN, start, reach, span * (0.5 if kind == "ray" else 0.24))
        if kind == "turtle" or rng.random() < 0.4:
            start = start * [0.7, 1.6, -1]
            reach = (0.25 if kind == "turtle" else 0.12) * unit(reach - 0.6 * span * Z)
            parts.blade(sketch, sketch.nearest(rear, start), Organ.FIN, start, reach, 0.06)
    if kind in ("fish", "whale"):
        _fins(sketch, [*spine, *rear], tall, kind == "fish")


def _fins(sketch: Sketch, backbone: list[int], tall: float, is_upright: bool) -> None:
    rng = sketch.rng
    lobe, fan = 0.2 * vary(rng, 0.45), 0.1 * vary(rng, 0.4)
    if is_upright:
        for way in (1, -1):
            parts.blade(
                sketch,
                backbone[-1],
                Organ.FIN,
                -0.62 * Z + 0.02 * way * Y,
                lobe * (way * Y - rng.uniform(0.5, 1.5) * Z),
                fan,
            )
    else:
        with sketch.paired():
            parts.blade(sketch, backbone[-1], Organ.FIN, -0.64 * Z + 0.02 * X, lobe * (X - 0.3 * Z), 0.08)
    for way in (1, -1)[: 1 + is_upright]:
        start = 0.65 * way * tall * Y + rng.normal(0.15 * way - 0.1, 0.06) * Z
        reach = way * (0.3 * tall + (0.11 + 0.05 * way) * vary(rng, 0.5)) * Y
        parts.blade(sketch, sketch.nearest(backbone, start), Organ.FIN, start, reach, rng.uniform(0.06, 0.2))


def _bug(sketch: Sketch) -> None:
    """An insect, a spider or a scorpion."""
    rng = sketch.rng
    wide, belly, pairs = 0.15 * vary(rng, 0.3), 0.22 * vary(rng, 0.35), int(rng.integers(3, 5))
    spine = sketch.chain(-1, Organ.SPINE, np.outer(np.linspace(0, 0.18, sketch.bones(1.6)), Z), has_tip=False)
    sketch.blob(0.1 * Z, [wide, 0.85 * wide, 0.22])
    skull = wide * rng.uniform(0.5, 1.4)
    (head,) = sketch.chain(spine[-1], Organ.HEAD, [0.28 * Z, (0.28 + 1.7 * skull) * Z])
    sketch.blob((0.28 + 0.8 * skull) * Z, skull)
    rear = 2.6 * belly * unit(rng.normal(0, 0.35) * Y - Z) - 0.08 * Z
    sting = [rear + 0.5 * Y - 0.2 * Z, 0.8 * Y - 0.1 * Z] if rng.random() < 0.12 else []
    sketch.along(0, Organ.TAIL, [-0.1 * Z, rear, *sting], sketch.bones(2 + 2 * len(sting)))
    sketch.tube([-0.05 * Z, rear], belly * np.array([0.25, 0.85, 1, 0.8, 0.15]))
    if sting:
        sketch.tube([0.8 * rear, *sting], [0.08, 0.04])
    span, drop, thigh = 0.55 * vary(rng, 0.45), 0.3 * vary(rng, 0.3), 0.04 * vary(rng, 0.4)
    arch, has_hip = span * rng.uniform(0.05, 0.7), sketch.wants(0.5)
    with sketch.paired():
        for share in np.linspace(-1, 1, pairs):
            top, out = 0.6 * wide * X + (0.1 + 0.13 * share) * Z, span * unit(X + 1.1 * share * Z)
            line = (
                top
                + np.outer([0, 0.14, 0.45, 0.8, 1], out)
                + np.outer([0, 0.1 * arch, arch, 0.4 * arch - 0.4 * drop, -drop], Y)
            )
            sketch.chain(sketch.nearest(spine, top), Organ.LEG, line if has_hip else line[[0, 2, 3, 4]])
            sketch.tube(line, thigh * np.array([1.1, 1, 0.7, 0.35]), np.cross(out, Y))
        if rng.random() < 0.6:
            start = (0.28 + 1.2 * skull) * Z + skull * (0.4 * X + 0.5 * Y * (pairs == 3))
            line = curve([start, start + 0.3 * vary(rng, 0.4) * unit(0.4 * X + Z + (7 - 2 * pairs) * Y)], 3)
            sketch.along(head, Organ.EAR if pairs == 3 else Organ.LIMB, line, sketch.bones(2))
            sketch.tube(line, [0.7 * thigh, 0.4 * thigh])
        if pairs == 3 and rng.random() < 0.6:
            reach = 0.7 * vary(rng, 0.3) * unit(rng.uniform([0.5, 0.1, -0.8], [1, 1, 0]))
            parts.blade(sketch, spine[-1], Organ.WING, 0.12 * Z + wide * (0.3 * X + 0.7 * Y), reach, 0.14)


def _crab(sketch: Sketch) -> None:
    """A crab or a walking machine: one stout hull on two to four pairs of legs, mostly with claws."""
    rng, pairs = sketch.rng, pick(sketch.rng, {2: 2, 3: 5, 4: 3})
    hull = rng.uniform([0.3, 0.13, 0.27], [0.5, 0.36, 0.42])
    spine = sketch.chain(-1, Organ.SPINE, [-0.1 * Z], has_tip=False)
    sketch.blob(0 * Y, hull)
    (head,) = sketch.chain(spine[0], Organ.HEAD, [0.5 * hull * Z, hull * Z])
    span, drop, thigh = rng.uniform(0.2, 0.6), hull[1] + rng.uniform(0.08, 0.35), rng.uniform(0.035, 0.1)
    arch = rng.uniform(0, 0.25)
    with sketch.paired():
        stalk = hull * [0.3, 0.5, 0.8]
        sketch.tube(
            [stalk, stalk + rng.uniform(0.03, 0.25) * unit(Y + Z * rng.random())],
            [0.03, 0.05],
            holders=[head],
        )
        for share in np.linspace(-1, rng.uniform(0.3, 0.8), pairs):
            out = unit(X + 1.2 * share * Z)
            heights = [0, arch, 0.4 * (arch - drop), 0.3 * hull[1] - drop]
            line = (
                hull * (0.8 * out - 0.3 * Y) + np.outer([0, 0.55, 0.95, 1], span * out) + np.outer(heights, Y)
            )
            sketch.chain(spine[0], Organ.LEG, line)
            sketch.tube(line, thigh * np.array([0.8, 1, 1.1, 0.25]), np.cross(out, Y))
        if rng.random() < 0.75:
            steps = np.array(
                [
                    [0.6, -0.2, 0.6],
                    [0.2, 0, 0.12],
                    [0, rng.normal(0, 0.12), 0.2],
                    [-0.12, rng.normal(-0.05, 0.1), 0.2],
                ]
            )
            line, claw = np.cumsum([hull * steps[0], *steps[1:] * vary(rng, 0.2)], 0), rng.uniform(0.07, 0.16)
            sketch.chain(spine[0], Organ.ARM, line)
            sketch.tube(line, [thigh, thigh, claw, 0.15 * claw], Y)
            sketch.tube([line[2], line[3] + 0.1 * (Y - X)], [0.6 * claw, 0.01], Y)


def _serpent(sketch: Sketch) -> None:
    rng, shares = sketch.rng, np.linspace(0, 1, 20)
    sway = (
        rng.choice([0, 0.05, 0.2]) * np.sin(shares * rng.uniform(5, 16) + rng.uniform(0, 6)) * (1 - shares**6)
    )
    rear = rng.uniform(0.1, 0.6) * (rng.random() < 0.3) * np.clip(4 * shares - 3, 0, 1) ** 2
    girth = 0.045 * vary(rng, 0.45)
    radii = girth * np.interp(shares, [0, 0.35, 0.8, 1], [0.1, 1, 1, 0.7])
    line = np.c_[sway, radii + rear, 2 * shares]
    places = curve(line, sketch.bones(17, 7))
    middle, nose = len(places) // 2, line[-1] + 3 * girth * Z
    spine = sketch.chain(-1, Organ.SPINE, places[middle:-2], has_tip=False)
    neck = sketch.chain(spine[-1], Organ.NECK, places[-2:-1], has_tip=False)
    head = sketch.chain(neck[0], Organ.HEAD, [line[-1], nose])
    sketch.blob((line[-1] + nose) / 2, girth * np.array([1.2, 0.8, 1.9]))
    if sketch.wants(0.4):
        sketch.chain(head[0], Organ.JAW, [line[-1] + girth * (0.7 * Z - 0.4 * Y), nose - 0.4 * girth * Y])
    tail = sketch.chain(0, Organ.TAIL, places[middle - 1 :: -1])
    sketch.tube(line, radii, Y, [*spine, *neck, *tail])


def _tentacled(sketch: Sketch) -> None:
    """An octopus or a jellyfish; sometimes with a person's torso in place of its mantle."""
    rng = sketch.rng
    is_plump = rng.random() < 0.4
    wide = 0.22 * vary(rng, 0.25)
    if not is_plump and rng.random() < 0.2:
        _torso(sketch, np.zeros(3), 0.8 * wide)
    else:
        crown = wide * rng.uniform(1.2, 2.2 if is_plump else 3.5) * unit(Y - rng.uniform(0, 0.5) * Z)
        sketch.chain(-1, Organ.SPINE, [np.zeros(3)], has_tip=False)
        sketch.chain(0, Organ.HEAD, [0.35 * crown, crown])
        radii = np.array([wide, 0.62 * crown[1], wide]) * rng.uniform(1, 1.2)
        sketch.blob(0.45 * crown, radii, [1])
        sketch.blob(0 * Y, wide * np.array([0.8, 0.35, 0.8]), [0])
        for eye in eyes(rng, 0.4 * crown, radii):
            sketch.add(eye, [1])
    pairs, length = int(rng.integers(2, 5)), vary(rng, 0.3) * (0.25 if is_plump else 0.9)
    droop = rng.uniform(0.1, 0.8 if is_plump else 3)
    with sketch.paired():
        for angle in (np.arange(pairs) + 0.5) * np.pi / pairs:
            out = np.sin(angle) * X + np.cos(angle) * Z
            parts.tentacle(
                sketch, 0, 0.55 * wide * out - 0.15 * wide * Y, out - droop * Y, length, 0.3 * wide
            )


def _naga(sketch: Sketch) -> None:
    """A person on a snake's or a fish's tail."""
    body = _torso(sketch, np.zeros(3), 0.16 * vary(sketch.rng, 0.2))
    reach = 1.4 * vary(sketch.rng, 0.3) * unit(-Y - sketch.rng.uniform(0.2, 2) * Z)
    parts.tail(sketch, body, reach, np.array([0.9, 0.6, 0.1]))
    if sketch.rng.random() < 0.3:
        parts.wings(sketch, body, vary(sketch.rng, 0.3), sketch.rng.random() < 0.5)


Plans = dict[Callable[[Sketch], None], float]

# How often each is drawn. No network learns from those that are held out.
PLANS: Plans = {
    _quadruped: 34,
    _reptile: 17,
    _bird: 13,
    _theropod: 10,
    _swimmer: 9,
    _bug: 6,
    _crab: 4,
    _serpent: 2.5,
    _tentacled: 3.5,
    _naga: 1,
}
LEGLESS_PLANS = (_swimmer, _serpent, _tentacled, _naga)
HELD_OUT_PLANS: Plans = {_centaur: 1, _camel: 1}


def make_creature(rng: Random, plans: Plans = PLANS) -> LabelledRig:
    """Each joint's name is its `Organ`."""
    sketch = Sketch(rng)
    pick(rng, plans)(sketch)
    return sketch.rig()
