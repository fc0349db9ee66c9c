"""What hides or extends a body: armour, hats, hair, packs, tails and wings. They fit any figure at rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from models.bodies.faces import ear, horn
from models.bodies.figure import Figure
from models.bodies.labels import Label
from models.bodies.sculpt import ROUND, Part, Style, X, Y, Z, along_line, held_by, membrane, paired, wearing
from models.common.rig import Random, pick, turn, unit


@dataclass(frozen=True)
class Fitting:
    """A figure being dressed. Sided pieces are made for the left."""

    figure: Figure
    rng: Random
    style: Style

    def between(self, low: float, high: float) -> float:
        return self.rng.uniform(low, high)

    def sided(self, parts: list[Part]) -> list[Part]:
        return paired(parts) if self.rng.random() < 0.8 else parts

    def sleeve(self, bone: str, end: str, first: float, last: float) -> Part:
        places = np.linspace(first, last, 3)
        radii = self.figure.girth(bone, end) * self.rng.uniform(1.1, 1.9, 3)
        return self.style.tube(
            along_line([self.figure.at(bone), self.figure.at(end)], places), radii, held_by(bone), Z
        )


def _hair(fit: Fitting) -> list[Part]:
    centre, half = fit.figure.box("Head")
    parts = [
        fit.style.blob(
            centre + half * [0, 0.3, -0.2], half * fit.rng.uniform([1, 0.8, 1], [1.45, 1.1, 1.3]), "Head"
        )
    ]
    for _ in range(fit.rng.choice([0, 0, 1, 4])):
        out = unit(fit.rng.normal([0, 0.5, -0.4], 0.7))
        parts += paired([fit.style.blob(centre + 1.1 * out * half, half[0] * fit.between(0.25, 0.7), "Head")])
    return parts


def _ponytail(fit: Fitting) -> list[Part]:
    centre, half = fit.figure.box("Head")
    is_pair = fit.rng.random() < 0.4
    out = unit(np.array([1.5 * is_pair, fit.between(0, 0.9), -1]))
    length = fit.between(0.15, 0.45) * fit.figure.size
    radii = half[0] * fit.between(0.2, 0.5) * np.array([0.6, 1, 0.8, 0.2])
    tail = [
        fit.style.strand(
            centre + 0.9 * out * half, length * out * fit.between(0.3, 0.6), -length * Y, radii, "Hair"
        )
    ]
    return paired(tail) if is_pair else tail


def _hat(fit: Fitting) -> list[Part]:
    """From a cap to a witch's."""
    centre, half = fit.figure.box("Head")
    heights = 0.5 + np.array([0, 0.08, 0.12, fit.between(0.6, 3)])
    brim = fit.between(1.1, 2.8)
    radii = np.outer([brim, brim, 1.05, fit.between(0.05, 1.1 if heights[-1] < 2.3 else 0.2)], half[[0, 2]])
    hat = fit.style.tube(centre + np.outer(heights, half * Y), radii, held_by("Head"))
    return [hat.turned(turn(fit.rng.normal([-5, 0, 0], 7)), centre)]


def _hood_or_helmet(fit: Fitting) -> list[Part]:
    """A shell that is open over the face, and a collar or a scarf."""
    centre, half = fit.figure.box("Head")
    shell = ROUND.blob(centre + half * [0, 0.05, -0.1], half * fit.rng.uniform(1.15, 1.45, 3), "Head")
    is_over_face = unit((shell.positions - centre) / half) @ unit(Z - 0.2 * Y) > fit.between(0.5, 1.1)
    collar = ROUND.blob(
        fit.figure.at("Neck"), half * fit.rng.uniform([0.8, 0.2, 0.8], [1.4, 0.5, 1.3]), "Spine2"
    )
    return [replace(shell, triangles=shell.triangles[~is_over_face[shell.triangles].all(1)]), collar]


def _ears(fit: Fitting) -> list[Part]:
    return paired(ear(fit.rng, *fit.figure.box("Head")))


def _horns(fit: Fitting) -> list[Part]:
    return fit.sided(horn(fit.rng, *fit.figure.box("Head")))


def _snout(fit: Fitting) -> list[Part]:
    centre, half = fit.figure.box("Head")
    reach = half[2] * fit.between(0.7, 1.8) * unit(Z - 0.2 * Y)
    radii = half[0] * np.array([0.65, fit.between(0.1, 0.5)])
    return [fit.style.strand(centre + half * [0, -0.35, 0.5], reach, 0 * Y, radii, "Head")]


def _beard(fit: Fitting) -> list[Part]:
    centre, half = fit.figure.box("Head")
    chest, bulk = fit.figure.box("Spine2", "Spine1")
    chin = centre + half * [0, -0.5, 0.6]
    end = np.array([chin[0], chin[1] - fit.between(0.08, 0.33) * fit.figure.size, chest[2] + 1.1 * bulk[2]])
    radii = half[0] * np.array([0.8, fit.between(0.7, 1.2), fit.between(0.1, 0.6)])
    bulge = 0.3 * half[2] * Z
    return [fit.style.strand(chin, end - chin + bulge, -bulge, radii, "Head", 0.5).labelled(Label.HAIR)]


def _pauldrons(fit: Fitting) -> list[Part]:
    girth = fit.figure.girth("LeftArm", "LeftForeArm") * fit.between(1.2, 2.4)
    centre = fit.figure.at("LeftArm") + girth * fit.rng.uniform([0, 0.1, -0.1], [0.5, 0.6, 0.1])
    bone = str(fit.rng.choice(["LeftShoulder", "LeftArm"]))
    return fit.sided([fit.style.blob(centre, girth * fit.rng.uniform([0.9, 0.5, 0.8], [1.4, 1, 1.1]), bone)])


def _sleeves(fit: Fitting) -> list[Part]:
    if fit.rng.random() < 0.5:
        return fit.sided([fit.sleeve("LeftArm", "LeftForeArm", 0, fit.between(0.4, 1))])
    return fit.sided([fit.sleeve("LeftForeArm", "LeftHand", fit.between(0, 0.6), 0.97)])


def _boots(fit: Fitting) -> list[Part]:
    return paired([fit.sleeve("LeftLeg", "LeftFoot", fit.between(-0.05, 0.65), 1)])


def _shorts(fit: Fitting) -> list[Part]:
    return paired([fit.sleeve("LeftUpLeg", "LeftLeg", 0.05, fit.between(0.45, 1))])


def _belt(fit: Fitting) -> list[Part]:
    centre, half = fit.figure.box("Spine", "Hips")
    rows = centre + np.outer([-1, 1], fit.between(0.01, 0.035) * fit.figure.size * Y)
    return [fit.style.tube(rows, [half[[0, 2]] * fit.between(1, 1.2)] * 2, held_by("Hips"))]


def _pack(fit: Fitting) -> list[Part]:
    """A rucksack, a pair of tanks, or a quiver or sword slung across the back."""
    rng, (centre, half) = fit.rng, fit.figure.box("Spine2", "Spine1")
    radii = half[0] * rng.uniform([0.5, 0.7, 0.3], [1.2, 1.8, 1])
    back = centre - (half[2] + 0.7 * radii[2]) * Z + rng.normal(0, 0.3) * half[1] * Y
    slung = fit.between(0.3, 0.6) * fit.figure.size * unit(Y + rng.normal(0, 0.5) * X)
    girth = fit.between(0.012, 0.045) * fit.figure.size
    pieces = [
        [Style(12, fit.between(2.5, 6)).blob(back, radii, "Spine2")],
        paired([Style(12, 3).blob(back + 0.5 * radii[0] * X, radii * [0.5, 1, 0.8], "Spine2")]),
        [fit.style.strand(centre - (half[2] + girth) * Z - 0.4 * slung, slung, 0 * Y, girth, "Spine2")],
    ][pick(rng, {0: 6, 1: 1, 2: 3})]
    return [piece.labelled(Label.LOAD) for piece in pieces]


def _hip_load(fit: Fitting) -> list[Part]:
    """A bag or a scabbard."""
    (centre, half), size = fit.figure.box("Hips", "Spine"), fit.figure.size
    hip, radii = centre + 1.1 * half[0] * X, size * fit.rng.uniform([0.02, 0.04, 0.04], [0.045, 0.1, 0.11])
    reach = fit.between(0.2, 0.45) * size * unit(0.2 * X - Y - fit.between(0, 0.9) * Z)
    bag = Style(8, 5).blob(hip + 0.5 * radii[0] * X, radii)
    scabbard = fit.style.strand(hip - 0.2 * reach, reach, 0 * Y, 0.012 * size, flat=1.8)
    load = (bag if fit.rng.random() < 0.6 else scabbard).labelled(Label.LOAD)
    return [load.mirrored() if fit.rng.random() < 0.5 else load]


def _bulges(fit: Fitting) -> list[Part]:
    """A belly, pouches, plates or spikes."""
    figure = fit.figure
    if fit.rng.random() < 0.35:
        centre, half = fit.figure.box("Spine", "Hips")
        return [
            fit.style.blob(centre + half * [0, 0.4, 0.4], half[0] * fit.rng.uniform(0.9, 1.4, 3), "Spine")
        ]
    points, weights = figure.sample(fit.rng, int(fit.rng.integers(1, 9)))
    return [
        piece
        for point, own in zip(points, weights, strict=True)
        for piece in fit.sided(
            [Style(6).blob(point, fit.rng.uniform(0.008, 0.04, 3) * figure.size, figure.names[own.argmax()])]
        )
        if "Hand" not in figure.names[own.argmax()]
    ]


def _tail(fit: Fitting) -> list[Part]:
    centre, half = fit.figure.box("Hips")
    length = fit.between(0.2, 0.7) * fit.figure.size
    reach, sag = (
        length * unit(fit.between(-0.9, 0.2) * Y - Z),
        length * fit.rng.normal([0, 0.1, 0], [0.3, 0.3, 0.1]),
    )
    profile = [[1, 0.6, 0.1], [0.3, 0.3, 0.3], [0.4, 1, 1.1, 0.2], [1.5, 0.8, 0.1]][fit.rng.integers(4)]
    start = [centre[0], fit.figure.at("Hips")[1] - 0.3 * half[1], centre[2] - 0.7 * half[2]]
    return [
        fit.style.strand(
            np.array(start), reach, sag, half[0] * fit.between(0.3, 0.8) * np.array(profile), "Tail"
        )
    ]


def _wings(fit: Fitting) -> list[Part]:
    centre, half = fit.figure.box("Spine2")
    length = fit.between(0.2, 0.7) * fit.figure.size
    out = unit(fit.rng.uniform([0.5, 0, -0.9], [1, 0.9, -0.25]))
    radii = length * fit.between(0.15, 0.35) * np.array([0.2, 0.9, 1, 0.7, 0.1])
    start = centre + half * [0.3, 0.2, -0.9]
    sag = -length * fit.between(0, 0.6) * Y
    if fit.rng.random() < 0.5:
        return paired([fit.style.strand(start, length * out, sag, radii, "Wing", 0.06, Y)])
    shares = np.linspace(0, 1, 7)[:, None]
    lead = start + shares * length * (out + 0.4 * Y) + shares**2 * (sag - 0.4 * length * Y)
    trail = lead - length * fit.between(0.3, 0.8) * np.outer([0.3, 0.6, 1, 0.7, 0.9, 0.4, 0.1], Y)
    spar = fit.style.tube(lead, length * np.linspace(0.04, 0.01, 7), held_by("Wing"), Z)
    return paired([spar, membrane(lead, trail, "Wing")])


def _extra_arms(fit: Fitting) -> list[Part]:
    centre, half = fit.figure.box("Spine1")
    length = 1.2 * float(np.linalg.norm(fit.figure.at("LeftHand") - fit.figure.at("LeftArm")))
    radii = fit.figure.girth("LeftArm", "LeftForeArm") * np.array([1, 0.9, 0.8, 0.6, 0.9])
    reach = length * unit(X - fit.between(0.5, 1.1) * Y)
    return paired(
        [
            fit.style.strand(
                centre + 0.7 * half * X, reach, length * fit.between(0, 0.4) * Z, radii, "ExtraArm", across=Z
            )
        ]
    )


_CHANCES: dict[Callable[[Fitting], list[Part]], float] = {
    _hair: 0.4,
    _ponytail: 0.1,
    _hat: 0.13,
    _hood_or_helmet: 0.14,
    _ears: 0.22,
    _horns: 0.13,
    _snout: 0.12,
    _beard: 0.1,
    _pauldrons: 0.2,
    _sleeves: 0.3,
    _boots: 0.3,
    _shorts: 0.12,
    _belt: 0.25,
    _pack: 0.17,
    _hip_load: 0.1,
    _bulges: 0.3,
    _tail: 0.16,
    _wings: 0.06,
    _extra_arms: 0.015,
}


def dress(figure: Figure, rng: Random, richness: float = 1) -> Figure:
    fit = Fitting(figure, rng, Style.random(rng))
    pieces = [
        piece for make, chance in _CHANCES.items() if rng.random() < richness * chance for piece in make(fit)
    ]
    return wearing(figure, pieces)
