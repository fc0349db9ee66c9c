"""Generated shapes that are no character, so that a network can tell the difference."""

import numpy as np

from models.bodies.sculpt import Part, Style, X, Y, Z, held_by, join
from models.common.rig import Random, turn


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
