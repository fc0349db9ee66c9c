"""Generated animals, as meshes alone. They stand on Y and face +Z, with a trunk about one unit long.

Only the humanoid networks learn from these. models/creatures makes richer ones, with rigs; using those here
would need `orient` trained and measured again.
"""

import numpy as np

from models.bodies.sculpt import Part, Style, X, Y, Z, held_by, join, paired
from models.common.core import Array
from models.common.rig import Random, turn, unit, vary

_STRAIGHT = np.zeros(3)


def _trunk(rng: Random, style: Style, chest: Array, radii: list[float], profile: list[float]) -> Part:
    girths = np.multiply(profile, [vary(rng, 0.1) for _ in profile])
    centres = np.outer([-1.2, -0.9, -0.3, 0.3, 0.85, 1.2], chest)
    return style.tube(centres, np.outer(girths, radii), held_by("Hips"))


def _blade(style: Style, start: Array, reach: Array, sweep: float, chord: float, across: Array = Z) -> Part:
    """A wing, a fin or an ear."""
    return style.strand(
        start, reach, -sweep * Z, chord * np.array([0.85, 1, 0.7, 0.1]), flat=0.15, across=across
    )


def _head(rng: Random, style: Style, chest: Array, neck: Array, skull: float, ears: int) -> list[Part]:
    head = chest + neck + 0.4 * skull * Z
    snout = skull * rng.uniform(0.9, 2.2) * unit(Z - rng.uniform(0, 0.8) * Y)
    parts = [
        style.blob(head, skull),
        style.strand(head, snout, _STRAIGHT, skull * np.array([0.8, rng.uniform(0.05, 0.65)])),
    ]
    for _ in range(ears):
        out = unit(rng.uniform([0.2, 0, -0.8], [1, 1.6, 0.2]))
        radii = skull * rng.uniform(0.2, 0.45) * np.array([0.8, 1, 0.8, 0.2])
        reach = skull * rng.uniform(0.5, 2.6) * out
        parts += paired(
            [style.strand(head + 0.7 * skull * out, reach, _STRAIGHT, radii, flat=rng.uniform(0.4, 1))]
        )
    glance = turn(rng.normal(0, 30) * (rng.random() < 0.3) * Y)
    throat = style.strand(
        0.7 * chest, head - 0.7 * chest, _STRAIGHT, skull * np.array([rng.uniform(0.7, 1.2), 0.6])
    )
    return [throat, join(parts).turned(glance, head)]


def _leg(rng: Random, style: Style, hip: Array, foot: Array, bend: Array, thigh: float) -> list[Part]:
    radii = thigh * np.power([1.2, 0.65, 0.45], rng.uniform(0, 1.3))
    leg = style.tube([hip, (hip + foot) / 2 + bend, foot], radii, held_by("Hips"), X + Y)
    return paired(
        [leg, style.blob(foot + 0.5 * radii[2] * Z, radii[2] * np.array([1.2, 0.7, rng.uniform(1.1, 2.5)]))]
    )


def _wings(rng: Random, style: Style, start: Array) -> list[Part]:
    span = rng.uniform(0.5, 1.7)
    reach = span * unit(X + rng.uniform(0, 1) * Y)
    return paired([_blade(style, start, reach, 0.2 * span, span * rng.uniform(0.12, 0.3))])


def _quadruped(rng: Random, style: Style) -> list[Part]:
    """From a horse to a toy with a big head and stubs for legs; standing, sprawled, crouched or sitting."""
    cute = rng.uniform(0.3, 1.2) * (rng.random() < 0.55)
    stance = rng.choice(["standing", "sprawled", "crouched", "sitting"], p=[0.55, 0.15, 0.18, 0.12])
    wide = (0.19 + 0.2 * cute) * vary(rng, 0.22)
    tall = wide * (0.75 if stance == "sprawled" else 1.12) * vary(rng, 0.12)
    chest = 0.45 * unit(Z + (rng.uniform(0.6, 1.8) if stance == "sitting" else rng.normal(0.05, 0.12)) * Y)
    skull = (0.13 + 0.2 * cute) * vary(rng, 0.3)
    neck = (
        unit(Z + rng.uniform(-0.2, 0.4 if stance == "sprawled" else 2.5) * Y)
        * 0.3
        * vary(rng, 0.5 - 0.25 * cute)
    )
    tail = (0.5 - 0.3 * cute) * vary(rng, 0.7) * unit(rng.normal([0, -0.2, -1], [0.1, 0.7, 0.1]))
    parts = [
        _trunk(rng, style, chest, [wide, tall], [0.45, 0.9, 1.05, 1.05, 0.9, 0.5]),
        *_head(rng, style, chest, neck, skull, int(rng.integers(3))),
        style.strand(-1.1 * chest, tail, rng.normal(0, 0.08, 3), wide * rng.uniform([0.1, 0.03], [0.6, 0.3])),
    ]
    clearance = (0.45 - 0.25 * cute) * vary(rng, 0.4) * {"standing": 1, "sprawled": 0.3}.get(str(stance), 0)
    floor = -max(chest[1], 0) - tall - clearance
    thigh = wide * 0.42 * vary(rng, 0.25)
    for share in (-0.75, 0.7):
        hip = share * chest + 0.6 * wide * X
        out = rng.uniform(0.15, 0.4) * (stance == "sprawled")
        foot = hip * [1, 0, 1] + floor * Y + out * X + rng.normal(0.1 * (clearance == 0), 0.04) * Z
        parts += _leg(rng, style, hip, foot, -0.05 * np.sign(share) * Z + 0.5 * out * (X + Y), thigh)
    if clearance == 0:
        parts += paired(
            [style.blob(-0.6 * chest + 0.55 * wide * X - 0.3 * tall * Y, tall * np.array([0.55, 0.7, 0.8]))]
        )
    return parts + (_wings(rng, style, 0.4 * chest + 0.6 * tall * Y) if rng.random() < 0.15 else [])


def _bird(rng: Random, style: Style) -> list[Part]:
    """Or, with a long tail, a dinosaur."""
    wide = 0.3 * vary(rng, 0.3)
    chest = 0.42 * unit(Z + rng.uniform(-0.1, 1.3) * Y)
    neck = unit(Z * rng.uniform(-0.1, 1) + Y) * 0.3 * vary(rng, 0.5)
    tail = 0.35 * vary(rng, 0.6) * unit(rng.normal(0.2, 0.6) * Y - Z)
    hip = 0.5 * wide * X - 0.15 * chest
    foot = hip * [1, 0, 1] - (wide + 0.7 * chest[1] + 0.25 * vary(rng, 0.6)) * Y
    folded = _blade(
        style, 0.6 * chest + 0.95 * wide * X, -1.6 * chest + rng.uniform(0, 0.3) * X, 0, 0.7 * wide, Y
    )
    return [
        _trunk(rng, style, chest, [wide, 1.1 * wide], [0.4, 0.75, 1.05, 1.05, 0.85, 0.45]),
        *_head(rng, style, chest, neck, 0.16 * vary(rng, 0.4), int(rng.random() < 0.15)),
        style.strand(
            -chest,
            tail,
            _STRAIGHT,
            wide * np.array([0.6, rng.uniform(0.05, 0.8)]),
            flat=rng.uniform(0.2, 1.5),
        ),
        *_leg(rng, style, hip, foot, -0.06 * Z, 0.06 * vary(rng, 0.5)),
        *(_wings(rng, style, 0.4 * chest) if rng.random() < 0.4 else paired([folded])),
    ]


def _swimmer(rng: Random, style: Style) -> list[Part]:
    """A fish, a whale, a ray or a turtle."""
    kind = rng.choice(["fish", "whale", "ray", "turtle"], p=[0.4, 0.25, 0.15, 0.2])
    wide, tall = {"fish": (0.08, 0.2), "whale": (0.12, 0.13), "ray": (0.25, 0.07), "turtle": (0.4, 0.17)}[
        str(kind)
    ]
    wide, tall = wide * vary(rng, 0.25), tall * vary(rng, 0.3)
    profile = [0.3, 0.7, 1, 1, 0.8, 0.35] if kind == "turtle" else [0.2, 0.35, 0.85, 1, 0.8, 0.3]
    parts = [_trunk(rng, style, 0.45 * Z, [wide, tall], profile)]
    # Backs are rounder than bellies, and fins droop.
    parts.append(style.blob(0.35 * tall * Y + 0.05 * Z, [0.8 * wide, 0.9 * tall, 0.36]))
    span = {"ray": 0.55, "turtle": 0.5}.get(str(kind), 0.18) * vary(rng, 0.3)
    droop = rng.uniform(-0.2, 0.3) if span > 0.3 else rng.uniform(0.2, 1.2)
    start = 0.8 * wide * X - 0.35 * tall * Y + (0.1 if kind == "ray" else 0.25) * Z
    parts += paired(
        [
            _blade(
                style, start, span * unit(X - droop * Y), 0.5 * span, (0.55 if kind == "ray" else 0.22) * span
            )
        ]
    )
    if kind == "ray":
        return [
            *parts,
            style.strand(-0.5 * Z, -rng.uniform(0.3, 0.9) * Z, rng.normal(0, 0.05, 3), [0.03, 0.008]),
        ]
    if kind == "turtle":
        flipper = _blade(style, 0.5 * wide * X - 0.4 * tall * Y - 0.35 * Z, 0.2 * X, 0.2, 0.1)
        return parts + paired([flipper]) + _head(rng, style, 0.45 * Z, 0.15 * Z, 0.1 * vary(rng, 0.25), 0)
    lobe = 0.17 * vary(rng, 0.3)
    parts += [
        _blade(style, -0.5 * Z, sign * lobe * (Y if kind == "fish" else X), lobe, 0.08) for sign in (1, -1)
    ]
    for sign, size in [(1, 0.14), (-1, 0.07 * (kind == "fish"))]:
        height = size * vary(rng, 0.4) + 0.01
        start = 0.7 * sign * tall * Y + rng.normal(0.1 * sign - 0.1, 0.06) * Z
        parts.append(_blade(style, start, sign * (height + 0.4 * tall) * Y, height, rng.uniform(0.07, 0.2)))
    return parts


def _bug(rng: Random, style: Style) -> list[Part]:
    wide, pairs = 0.15 * vary(rng, 0.3), int(rng.integers(3, 5))
    belly = 0.24 * vary(rng, 0.35)
    parts = [
        style.blob(0.1 * Z, [wide, 0.85 * wide, 0.22]),
        style.blob(-(0.08 + 1.2 * belly) * Z + rng.normal(0.03, 0.08) * Y, belly * np.array([1, 0.9, 1.35])),
        *_head(rng, style, 0.25 * Z, 0.08 * Z, wide * rng.uniform(0.5, 1.3), int(rng.integers(3))),
    ]
    span, drop, thigh = 0.5 * vary(rng, 0.45), 0.3 * vary(rng, 0.3), 0.035 * vary(rng, 0.35)
    arch = span * rng.uniform(0.15, 0.7)
    for share in np.linspace(-1, 1, pairs):
        hip = 0.7 * wide * X + (0.1 + 0.13 * share) * Z
        parts += _leg(rng, style, hip, hip + span * unit(X + 1.1 * share * Z) - drop * Y, arch * Y, thigh)
    return parts + (_wings(rng, style, 0.1 * Z + 0.7 * wide * Y) if rng.random() < 0.3 else [])


def _serpent(rng: Random, style: Style) -> list[Part]:
    shares = np.linspace(0, 1, 40)
    sway = (
        rng.choice([0, 0.05, 0.2]) * np.sin(shares * rng.uniform(5, 16) + rng.uniform(0, 6)) * (1 - shares**6)
    )
    rear = rng.uniform(0.1, 0.5) * (rng.random() < 0.3) * np.clip(4 * shares - 3, 0, 1) ** 2
    girth = 0.045 * vary(rng, 0.45)
    radii = girth * np.interp(shares, [0, 0.35, 0.8, 1], [0.1, 1, 1, 0.7])
    centres = np.c_[sway, radii + rear, 2 * shares]
    head = style.blob(centres[-1] + girth * Z, girth * np.array([1.2, 0.8, 1.9]) * vary(rng, 0.2))
    return [style.tube(centres, radii, held_by("Hips"), Y), head]


def make_beast(rng: Random) -> Part:
    plans = {_quadruped: 0.44, _bird: 0.2, _swimmer: 0.2, _bug: 0.1, _serpent: 0.06}
    make = list(plans)[rng.choice(len(plans), p=list(plans.values()))]
    return join(make(rng, Style.random(rng)))
