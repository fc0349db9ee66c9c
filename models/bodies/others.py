"""Generated shapes that are not humanoid, so that a network can tell the difference."""

import numpy as np

from models.bodies.sculpt import Part, Style, X, Y, Z, held_by, join, paired
from models.common.rig import Random, turn, unit, vary


def make_beast(rng: Random) -> Part:
    """An animal with a level trunk and no legs, two, four or more. It stands on Y and faces +Z."""
    style = Style.random(rng)
    pairs = int(rng.choice([0, 1, 2, 3, 4], p=[0.06, 0.14, 0.64, 0.08, 0.08]))
    wide, sprawl = 0.19 * vary(rng, 0.35), rng.uniform(0.7, 2.5) * (pairs > 2 or rng.random() < 0.15)
    tall = wide * (0.75 if sprawl else 1.15) * vary(rng, 0.15)
    chest = 0.45 * Z + (rng.uniform(0, 0.5) if pairs == 1 else rng.normal(0, 0.06)) * Y
    girths = np.array([0.5, 0.95, 1, 1.05, 0.95, 0.6]) * [vary(rng, 0.12) for _ in range(6)]
    parts = [
        style.tube(
            np.outer([-1.15, -0.9, -0.3, 0.3, 0.85, 1.15], chest),
            np.outer(girths, [wide, tall]),
            held_by("Hips"),
        )
    ]

    skull = 0.12 * vary(rng, 0.45) + 0.15 * wide
    neck = (
        unit(np.array([rng.normal(0, 0.15), rng.uniform(-0.2, 0.4 if sprawl else 2), 1]))
        * 0.3
        * vary(rng, 0.55)
    )
    head = chest + neck + 0.5 * skull * Z
    snout = skull * rng.uniform(1, 2.4) * unit(Z - rng.uniform(0, 0.9) * Y)
    tail = 0.45 * vary(rng, 0.6) * unit(rng.normal([0, -0.3, -1], [0.1, 0.8, 0.1]))
    parts += [
        style.strand(0.9 * chest, head - 0.9 * chest, 0 * Z, [0.75 * wide, 0.6 * skull]),
        style.blob(head, skull),
        style.strand(head, snout, 0 * Z, [0.85 * skull, 0.4 * skull]),
        style.strand(-1.05 * chest, tail, rng.normal(0, 0.1, 3), [wide * rng.uniform(0.1, 0.7), 0.015]),
    ]
    side = []
    for _ in range(rng.integers(3)):
        out = unit(rng.uniform([0.3, 0, -0.7], [1, 1.5, 0.2]))
        side.append(
            style.strand(
                head + 0.7 * skull * out, skull * rng.uniform(0.6, 2.6) * out, 0 * Z, [0.35 * skull, 0.01]
            )
        )
    floor = -tall - 0.35 * vary(rng, 0.55) / (1 + sprawl)
    thigh = wide * (0.2 if pairs > 2 else 0.42) * vary(rng, 0.3)
    for share in np.linspace(-0.8, 0.75, pairs) if pairs > 1 else [-0.1] * pairs:
        hip = share * chest + 0.6 * wide * X
        foot = hip * [1, 0, 1] + floor * (Y - sprawl * (X + 0.5 * share * Z)) + rng.normal(0, 0.04) * Z
        knee = (hip + foot) / 2 + 0.1 * floor * (np.sign(share) * Z - 3 * sprawl * Y)
        side.append(
            style.tube([hip, knee, foot], thigh * np.array([1.2, 0.65, 0.45]), held_by("Hips"), X + Y)
        )
        side.append(style.blob(foot + 0.3 * thigh * Z, thigh * np.array([0.6, 0.35, rng.uniform(0.6, 1.2)])))
    if rng.random() < (0.8 if pairs == 1 else 0.15):
        span = rng.uniform(0.5, 1.6)
        chord = span * rng.uniform(0.15, 0.3) * np.array([0.7, 1, 0.8, 0.1])
        side.append(
            style.strand(
                0.4 * chest + 0.6 * tall * Y,
                span * unit(X + rng.uniform(0, 1) * Y),
                -0.2 * span * Z,
                chord,
                flat=0.06,
                across=Z,
            )
        )
    return join(parts + paired(side))


def make_object(rng: Random) -> Part:
    """No character: something turned on a lathe, furniture, a vehicle, a plant, or a scatter of solids."""
    style, box = Style(16) if rng.random() < 0.5 else Style.random(rng), Style(8, 12)
    sides = rng.uniform(0.25, 1, 3)
    corners = [sides * [x, 0, z] for x in (-0.85, 0.85) for z in (-0.85, 0.85)]
    match rng.integers(6):
        case 0:
            heights = np.sort(rng.uniform(0, 2 * sides[1], rng.integers(3, 10)))
            radii = 0.6 * rng.random(len(heights)) ** 1.5 + 0.02
            parts = [style.tube(np.outer(heights, Y), radii, held_by("Hips"), capped=rng.random() < 0.6)]
        case 1:
            parts = [box.blob(0 * Y, sides * [1, rng.uniform(0.04, 0.4), 1])]
            parts += [style.strand(corner, -sides[1] * Y, 0 * Y, 0.05) for corner in corners]
            parts += [box.blob(sides * [0, 0.6, -0.9], sides * [1, 0.6, 0.08])] * rng.integers(2)
        case 2:
            wheel = style.strand(-0.08 * X, 0.16 * X, 0 * X, 0.25 * sides[2], across=Z)
            parts = [box.blob(0.2 * Y, sides * [1, 0.3, 1.3]), style.blob(0.35 * Y, sides * [0.8, 0.5, 0.6])]
            parts += [Part(wheel.positions + corner, wheel.triangles, wheel.weights) for corner in corners]
        case 3:
            parts = [style.strand(0 * Y, Y, rng.normal(0, 0.1, 3), [0.12 * sides[0], 0.03])]
            for _ in range(rng.integers(1, 8)):
                start, reach = rng.uniform(0.4, 1) * Y, rng.normal([0, 0.2, 0], 0.3)
                parts += [
                    style.strand(start, reach, 0 * Y, 0.02),
                    style.blob(start + reach, rng.uniform(0.02, 0.3, 3)),
                ]
        case 4:
            piece = (box if rng.random() < 0.5 else style).blob(0 * Y, rng.uniform(0.02, 0.45, 3))
            places = np.argwhere(rng.random(rng.integers(1, 5, 3)) < 0.85)
            parts = [
                Part(piece.positions + place, piece.triangles, piece.weights) for place in [0 * Y, *places]
            ]
        case _:
            parts = [box.blob(0 * Y, sides * rng.choice([0.02, 0.3, 0.6], 3))]
    for _ in range(rng.choice([0, 1, 2, 6])):
        anchor = parts[rng.integers(len(parts))].positions
        place = anchor[rng.integers(len(anchor))]
        lump = Style.random(rng).blob(place, 0.5 * rng.random(3) ** 2 + 0.02)
        handle = style.strand(place, rng.normal(0, 0.4, 3), rng.normal(0, 0.4, 3), rng.uniform(0.015, 0.06))
        parts.append(handle if rng.random() < 0.4 else lump.turned(turn(rng.normal(0, 20, 3)), place))
    return join(parts)
