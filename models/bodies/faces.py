"""What stands out on a head, a person's or an animal's. Sided pieces are the left one."""

import numpy as np

from models.bodies.labels import Label
from models.bodies.sculpt import Part, Style, X, Y, Z, paired
from models.common.core import Array
from models.common.rig import Random, pick, unit

_THIN = Style(6)


def eyes(rng: Random, centre: Array, radii: Array, outward: float = 0.45) -> list[Part]:
    place = centre + 0.88 * radii * unit(np.array([outward, rng.uniform(-0.1, 0.35), 1]))
    return paired([Style(8).blob(place, radii[0] * rng.uniform(0.12, 0.3), "Head")])


def face(rng: Random, style: Style, centre: Array, radii: Array) -> list[Part]:
    """A jaw, a nose and eyes. A toy may have next to none."""
    features = {
        0.7: [style.blob(centre + radii * [0, -0.5, 0.35], radii * [0.62, 0.5, 0.58], "Head")],
        0.8: [_THIN.blob(centre + radii * [0, -0.2, 1], radii[1] * rng.uniform(0.05, 0.24), "Head")],
        0.5: eyes(rng, centre, radii),
    }
    return [part for chance, parts in features.items() if rng.random() < chance for part in parts]


def ear(rng: Random, centre: Array, radii: Array) -> list[Part]:
    """A bear's, a cat's, a goblin's, a hare's or a hound's."""
    rise, length, width, droop = pick(
        rng,
        {(1.1, 0.7, 0.35, 0): 3, (1.5, 1, 0.38, 0): 3, (0.2, 1.3, 0.3, -0.2): 3, (3, 2.3, 0.28, 0.1): 1.5}
        | {(0.6, 0.8, 0.4, 1.6): 1.5, (0.7, 1.4, 0.7, 0): 1},
    )
    out = unit(X + rise * rng.uniform(0.6, 1.4) * Y - rng.uniform(0, 0.4) * Z)
    length *= radii[1] * rng.uniform(0.6, 1.3)
    profile = radii[0] * width * np.array([0.75, 1, 0.85, 0.5 if rng.random() < 0.4 else 0.1])
    across = Z if droop > 1 else np.cross(out, Z)
    start = centre + 0.85 * out * radii
    return [Style(8).strand(start, length * out, -length * droop * Y, profile, "Ear", 0.35, across)]


def horn(rng: Random, centre: Array, radii: Array) -> list[Part]:
    """A horn, an antenna, a branching antler or a crest of spikes."""
    kind = pick(rng, {"horn": 5, "antenna": 1, "antler": 2, "crest": 2})
    parts = []
    for _ in range(rng.integers(2, 6) if kind == "crest" else 1):
        out = unit(rng.uniform([0.15, 0.1, -0.9], [1, 1.3, 0.2]))
        length = radii[1] * rng.uniform(*{"antler": (2, 4.5), "crest": (0.5, 1.5)}.get(kind, (0.6, 2.4)))
        girth = radii[0] * {"antenna": 0.05, "antler": 0.13}.get(kind, rng.uniform(0.15, 0.35))
        start, reach, sag = centre + 0.8 * out * radii, length * out, length * rng.normal([-0.1, 0.3, 0], 0.3)
        parts.append(_THIN.strand(start, reach, sag, [girth, 0.7 * girth, 0.03 * radii[0]], "Head", 1, Z))
        for share in rng.uniform(0.2, 0.85, rng.integers(2, 6) * (kind == "antler")):
            tine = 0.3 * length * unit(rng.normal([0, 0.8, 0.5], 0.5))
            fork = start + share * reach + share**2 * sag
            parts.append(_THIN.strand(fork, tine, 0.1 * length * Y, [0.8 * girth, 0.2 * girth], "Head"))
    return [part.labelled(Label.HORN) for part in parts]


def whiskers(rng: Random, muzzle: Array, radius: float) -> list[Part]:
    """Whiskers, or one tusk."""
    if rng.random() < 0.4:
        reach = radius * rng.uniform(0.8, 2.2) * unit(0.3 * X - 0.6 * Y + Z)
        parts = [_THIN.strand(muzzle, reach, 0.7 * radius * Y, [0.15 * radius, 0.02 * radius], "Head")]
    else:
        reaches = radius * rng.uniform(1, 2.4) * unit(rng.normal([1, 0, 0.1], 0.3, (rng.integers(2, 7), 3)))
        parts = [
            _THIN.strand(muzzle, each, -0.3 * radius * Y, 0.025 * radius, "Head", 1, Z) for each in reaches
        ]
    return [part.labelled(Label.HORN) for part in parts]
