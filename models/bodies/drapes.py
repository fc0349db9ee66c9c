"""What hangs from a posed figure: robes, skirts, coats, capes, wide sleeves and long hair."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import cKDTree

from models.bodies.figure import SIDES, Figure
from models.bodies.labels import Label
from models.bodies.sculpt import Part, Style, Y, Z, along_line, held_by, stitches, wearing
from models.common.core import Array
from models.common.rig import Random, pick

_RINGS, _SIDES = 9, 28
_BELOW_NECK = [Label.TRUNK, Label.LEG_L, Label.LEG_R]


def _hang(
    rng: Random,
    over: Array,
    top: Array,
    hem: float,
    arc: tuple[float, float],
    flare: float,
    is_solid: bool = False,
) -> Part:
    """A sheet that falls from the height of `top` to `hem`, outside the points `over`.

    `arc` is its middle and half its width, in degrees around `top` from the front.
    """
    is_closed = arc[1] >= 180
    angles = np.radians(arc[0] + arc[1] * np.linspace(-1, 1, _SIDES, endpoint=not is_closed))
    outward = np.c_[np.sin(angles), np.zeros(_SIDES), np.cos(angles)]
    heights, fallen = np.linspace(top[1], hem, _RINGS), np.linspace(0, 1, _RINGS)[:, None]
    drop = top[1] - hem
    over = np.r_[over[over[:, 1] < top[1] + 0.1 * drop], [top]]
    # Each ring is the convex outline of all that lies above it, as a support function turned into radii.
    reach = (over - top) @ outward.T
    support = np.array([reach[over[:, 1] >= height - 0.06 * drop].max(0) for height in heights])
    radii = (support[:, :, None] / np.maximum(outward @ outward.T, 1e-3)).min(1).clip(0.02 * drop)
    folds = np.sin(angles * rng.integers(4, 12) + rng.uniform(0, 6)) + rng.normal(0, 0.5, _SIDES)
    radii = radii * rng.uniform(1.02, 1.12) + drop * fallen * (flare + rng.uniform(0, 0.03) * folds)
    positions = top * [1, 0, 1] + radii[..., None] * outward + heights[:, None, None] * Y
    positions[..., 1] += fallen * drop * rng.normal(0, rng.choice([0, 0.01, 0.06]), _SIDES)
    if is_solid:
        positions = np.r_[positions, [np.tile(positions[-1].mean(0), (_SIDES, 1))]]
    count = len(positions) * _SIDES
    return Part(positions.reshape(-1, 3), stitches(len(positions), _SIDES, is_closed), np.zeros((count, 0)))


def _following(figure: Figure, part: Part, label: Label, carriers: list[Label]) -> Part:
    """With the weights of the nearest vertex among `carriers`."""
    rows = np.flatnonzero(np.isin(figure.labels, carriers))
    nearest = rows[cKDTree(figure.positions[rows]).query(part.positions)[1]]
    return Part(part.positions, part.triangles, figure.weights[nearest], label)


def _skirt(figure: Figure, rng: Random, flesh: Array) -> list[Part]:
    """A skirt or a floor-length robe. Open in front it is a coat, and in strips an apron or a loincloth."""
    top, floor = figure.at(str(rng.choice(["Spine", "Hips"]))), flesh[:, 1].min()
    cut = pick(rng, {"robe": 33, "skirt": 32, "coat": 20, "strips": 15})
    share = rng.uniform(*{"robe": (0.88, 1), "coat": (0.45, 0.92)}.get(cut, (0.3, 0.75)))
    hem = top[1] + share * (floor - top[1])
    width = rng.uniform(20, 55)
    arcs = {
        "coat": [(180, rng.uniform(120, 170))],
        "strips": [(0, width), (180, width)][: rng.integers(1, 3)],
    }
    flare = rng.uniform(0, 0.1 if cut == "strips" or rng.random() < 0.5 else 0.4)
    is_solid = cut not in arcs and rng.random() < 0.65
    parts = [_hang(rng, flesh, top, hem, arc, flare, is_solid) for arc in arcs.get(cut, [(0, 180)])]
    return [_following(figure, part, Label.CLOTH, _BELOW_NECK) for part in parts]


def _cape(figure: Figure, rng: Random, flesh: Array) -> list[Part]:
    """A wide one is a cloak, and covers the upper arms."""
    top, width = figure.at("Neck"), rng.uniform(45, 125)
    shoulders = np.array([figure.at(f"{side}Arm") for side in SIDES])
    girth = figure.girth("LeftArm", "LeftForeArm")
    over = np.r_[flesh, shoulders + girth * np.sign(shoulders - top) * [1, 0, 0]] if width > 80 else flesh
    hem = top[1] + rng.uniform(0.35, 1) * (flesh[:, 1].min() - top[1])
    part = _hang(rng, over, top, hem, (180, width), rng.uniform(0.02, 0.3))
    return [_following(figure, part, Label.CLOTH, [Label.TRUNK])]


def _long_hair(figure: Figure, rng: Random, flesh: Array) -> list[Part]:
    top, half = figure.box("Head")
    hem = top[1] - half[1] - rng.uniform(0.02, 0.3) * figure.size
    over = np.r_[figure.having([Label.HEAD]), flesh[np.abs(flesh[:, 0] - top[0]) < 1.2 * half[0]]]
    part = _hang(rng, over, top, hem, (180, rng.uniform(55, 115)), rng.uniform(0, 0.15))
    return [Part(part.positions, part.triangles, held_by("Head").repeat(len(part.positions), 0), Label.HAIR)]


def _wide_sleeves(figure: Figure, rng: Random, _: Array) -> list[Part]:
    places = np.array([0.1, 0.6, 1, 1.5, rng.uniform(1.7, 2.05)])
    girth = max(figure.girth("LeftArm", "LeftForeArm"), 0.02 * figure.size)
    slack = np.linspace(0, 1, 5) ** 2 * rng.uniform(0.02, 0.11) * figure.size
    parts = []
    for side in SIDES:
        line = along_line([figure.at(side + bone) for bone in ("Arm", "ForeArm", "Hand")], places)
        weights = np.concatenate([held_by(side + ("Arm" if at < 1 else "ForeArm")) for at in places])
        radii = 1.25 * girth + np.outer(slack, [1, 0.35])
        parts.append(Style().tube(line - np.outer(0.85 * slack, Y), radii, weights, Y + 0.3 * Z))
    return parts


_CHANCES: dict[Callable[[Figure, Random, Array], list[Part]], float] = {
    _skirt: 0.38,
    _cape: 0.14,
    _long_hair: 0.13,
    _wide_sleeves: 0.09,
}


def drape(figure: Figure, rng: Random, richness: float = 1) -> Figure:
    flesh = figure.having(_BELOW_NECK)
    # Cloth hangs straight down, which suits only a figure that is upright and on its feet.
    hips, neck = figure.at("Hips"), figure.at("Neck")
    if neck[1] - hips[1] < 0.8 * np.linalg.norm(neck - hips) or Label.TRUNK not in figure.labels:
        return figure
    makers = [make for make, chance in _CHANCES.items() if rng.random() < richness * chance]
    return wearing(figure, [part for make in makers for part in make(figure, rng, flesh)])
