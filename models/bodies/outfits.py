"""What hides or extends a body: clothes, armour, hair, tails, wings and things held. They fit any figure."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from models.bodies.figure import INDEX, Figure
from models.bodies.sculpt import Part, Style, X, Y, Z, along_line, chain_weights, held_by, join, paired
from models.common.core import Array
from models.common.rig import Random, turn, unit, vary


@dataclass(frozen=True)
class Fitting:
    """A figure being dressed. Sided pieces are made for the left."""

    figure: Figure
    rng: Random
    style: Style

    def between(self, low: float, high: float) -> float:
        return self.rng.uniform(low, high)

    def box(self, *bones: str) -> tuple[Array, Array]:
        """The centre and half-sides of what these bones hold."""
        points = self.figure.owned([INDEX[bone] for bone in bones])
        if len(points) < 8:
            return self.figure.at(bones[0]), np.full(3, 0.06 * self.figure.size)
        low, high = np.quantile(points, [0.03, 0.97], axis=0)
        return (low + high) / 2, np.maximum(high - low, 0.03 * self.figure.size) / 2

    def girth(self, bone: str, end: str) -> float:
        start = self.figure.at(bone)
        offsets = self.figure.owned([INDEX[bone]]) - start
        distances = np.linalg.norm(np.cross(offsets, unit(self.figure.at(end) - start)), axis=1)
        return float(np.median(distances)) if len(distances) else 0.03 * self.figure.size

    def sided(self, parts: list[Part]) -> list[Part]:
        return paired(parts) if self.rng.random() < 0.8 else parts

    def sleeve(self, bone: str, end: str, first: float, last: float) -> Part:
        places = np.linspace(first, last, 3)
        radii = self.girth(bone, end) * self.rng.uniform(1.1, 1.9, 3)
        return self.style.tube(
            along_line([self.figure.at(bone), self.figure.at(end)], places), radii, held_by(bone), Z
        )


def _hair(fit: Fitting) -> list[Part]:
    centre, half = fit.box("Head")
    parts = [
        fit.style.blob(
            centre + half * [0, 0.3, -0.2], half * fit.rng.uniform([1, 0.8, 1], [1.45, 1.1, 1.3]), "Head"
        )
    ]
    fall = -(half[1] + fit.between(0, 0.2) * fit.figure.size) * Y
    if fit.rng.random() < 0.4:
        radii = half[0] * np.array([1, 1.15, fit.between(0.6, 1.4)])
        parts.append(
            fit.style.strand(centre - 0.5 * half[2] * Z, fall, 0.25 * fall[1] * Z, radii, "Head", 0.6)
        )
    for _ in range(fit.rng.choice([0, 0, 1, 4])):
        out = unit(fit.rng.normal([0, 0.5, -0.4], 0.7))
        parts += paired([fit.style.blob(centre + 1.1 * out * half, half[0] * fit.between(0.25, 0.7), "Head")])
    return parts


def _ponytail(fit: Fitting) -> list[Part]:
    centre, half = fit.box("Head")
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
    centre, half = fit.box("Head")
    heights = 0.5 + np.array([0, 0.08, 0.12, fit.between(0.6, 2.2)])
    brim = fit.between(1.1, 2.3)
    radii = np.outer([brim, brim, 1.05, fit.between(0.05, 1.1)], half[[0, 2]])
    return [fit.style.tube(centre + np.outer(heights, half * Y), radii, held_by("Head"))]


def _ears_or_horns(fit: Fitting) -> list[Part]:
    centre, half = fit.box("Head")
    out = unit(fit.rng.uniform([0.3, -0.2, -0.4], [1, 1.3, 0.1]))
    length = half[1] * fit.between(0.6, 2.4)
    if fit.rng.random() < 0.4:
        sag = length * fit.rng.normal([0, 0.4, 0.1], 0.3)
        return paired(
            [fit.style.strand(centre + 0.8 * out * half, length * out, sag, [0.25 * half[0], 0.002], "Head")]
        )
    radii = half[0] * fit.between(0.25, 0.55) * np.array([0.7, 1, 0.8, 0.15])
    sag = -length * fit.between(-0.1, 0.5) * Y
    return paired(
        [fit.style.strand(centre + 0.8 * out * half, length * out, sag, radii, "Ear", 0.4, np.cross(out, Z))]
    )


def _snout_or_beard(fit: Fitting) -> list[Part]:
    centre, half = fit.box("Head")
    reach = half[2] * fit.between(0.8, 1.8) * unit(Z - fit.rng.choice([0.2, 2]) * Y)
    return [
        fit.style.strand(
            centre + half * [0, -0.35, 0.5], reach, 0 * Y, half[0] * np.array([0.65, 0.35]), "Head"
        )
    ]


def _pauldrons(fit: Fitting) -> list[Part]:
    girth = fit.girth("LeftArm", "LeftForeArm") * fit.between(1.2, 2.4)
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


def _skirt(fit: Fitting) -> list[Part]:
    centre, half = fit.box("Hips", "Spine")
    top, seat = fit.figure.at("Spine")[1], fit.figure.at("LeftUpLeg")[1]
    hem = seat + fit.between(0.2, 0.95) * (fit.figure.at("LeftFoot")[1] - seat)
    heights, flare = (
        np.r_[top, np.linspace(seat, hem, 5)],
        np.r_[0.9, np.linspace(1.15, fit.between(1.2, 2.2), 5)],
    )
    centres = centre * [1, 0, 1] + np.outer(heights, Y)
    skirt = Style().tube(
        centres, np.outer(flare, half[[0, 2]]), held_by("Hips"), capped=fit.rng.random() < 0.4
    )
    x, y, z = (skirt.positions - centre * [1, 0, 1]).T
    follows = np.clip((top - y) / (0.5 * (top - hem)), 0, 1)[:, None] * fit.between(0.4, 1)
    left = np.clip(0.5 + x / half[0], 0, 1)[:, None]
    weights = (1 - follows) * held_by("Hips") + follows * (
        left * held_by("LeftUpLeg") + (1 - left) * held_by("RightUpLeg")
    )
    # Open in front it is a coat, and at the sides a tabard.
    cuts = [np.zeros(len(x), bool), z > 0.6 * half[2], np.abs(x) > 0.8 * half[0]]
    cut = cuts[fit.rng.choice(3, p=[0.65, 0.2, 0.15])][skirt.triangles].all(1)
    return [Part(skirt.positions, skirt.triangles[~cut], weights)]


def _cape(fit: Fitting) -> list[Part]:
    centre, half = fit.box("Spine2", "Spine1")
    neck = fit.figure.at("Neck")
    fall = fit.between(0.4, 0.95) * (neck[1] - fit.figure.at("LeftFoot")[1])
    shares = np.linspace(0, 1, 6)
    centres = [neck[0], neck[1], centre[2] - half[2]] - np.outer(
        shares * fall, Y + fit.between(0.03, 0.35) * Z
    )
    radii = np.c_[half[0] * np.linspace(0.9, fit.between(1, 2.4), 6), np.full(6, 0.006 * fit.figure.size)]
    cape = fit.style.tube(centres, radii, chain_weights(["Spine2", "Hips"], 2 * shares, 0.8))
    cape.positions[:, 2] += fit.between(0, 0.4) * (cape.positions[:, 0] - neck[0]) ** 2 / half[0]
    return [cape]


def _backpack(fit: Fitting) -> list[Part]:
    centre, half = fit.box("Spine2", "Spine1")
    radii = half[0] * fit.rng.uniform([0.5, 0.7, 0.3], [1.1, 1.5, 0.9])
    return [Style(8, 5).blob(centre - (half[2] + 0.7 * radii[2]) * Z, radii, "Spine2")]


def _bulges(fit: Fitting) -> list[Part]:
    """A belly, pouches, plates or spikes."""
    figure = fit.figure
    if fit.rng.random() < 0.35:
        centre, half = fit.box("Spine", "Hips")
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
    centre, half = fit.box("Hips")
    length = fit.between(0.2, 0.7) * fit.figure.size
    reach, sag = (
        length * unit(fit.between(-0.9, 0.2) * Y - Z),
        length * fit.rng.normal([0, 0.1, 0], [0.15, 0.3, 0.1]),
    )
    profile = [[1, 0.6, 0.1], [0.3, 0.3, 0.3], [0.4, 1, 1.1, 0.2]][fit.rng.integers(3)]
    start = [centre[0], fit.figure.at("Hips")[1] - 0.3 * half[1], centre[2] - 0.7 * half[2]]
    return [
        fit.style.strand(
            np.array(start), reach, sag, half[0] * fit.between(0.3, 0.8) * np.array(profile), "Tail"
        )
    ]


def _wings(fit: Fitting) -> list[Part]:
    centre, half = fit.box("Spine2")
    length = fit.between(0.2, 0.7) * fit.figure.size
    out = unit(fit.rng.uniform([0.5, 0, -0.9], [1, 0.9, -0.25]))
    radii = length * fit.between(0.15, 0.35) * np.array([0.2, 0.9, 1, 0.7, 0.1])
    start = centre + half * [0.3, 0.2, -0.9]
    return paired(
        [fit.style.strand(start, length * out, -length * fit.between(0, 0.6) * Y, radii, "Wing", 0.06, Y)]
    )


def _extra_arms(fit: Fitting) -> list[Part]:
    centre, half = fit.box("Spine1")
    length = 1.2 * float(np.linalg.norm(fit.figure.at("LeftHand") - fit.figure.at("LeftArm")))
    radii = fit.girth("LeftArm", "LeftForeArm") * np.array([1, 0.9, 0.8, 0.6, 0.9])
    reach = length * unit(X - fit.between(0.5, 1.1) * Y)
    return paired(
        [
            fit.style.strand(
                centre + 0.7 * half * X, reach, length * fit.between(0, 0.4) * Z, radii, "ExtraArm", across=Z
            )
        ]
    )


def _prop(fit: Fitting) -> list[Part]:
    """A sword, a staff, a hammer or a shield."""
    figure, size = fit.figure, fit.figure.size
    grip = (figure.at("LeftHand") + figure.at("LeftHandMiddle4")) / 2
    length, shaft = fit.between(0.2, 0.6) * size, 0.01 * size * vary(fit.rng, 0.3)
    end = size * fit.rng.uniform(0.015, 0.07, 3)
    pieces = [
        [
            fit.style.strand(
                grip - 0.15 * length * Z,
                length * Z,
                0 * Z,
                shaft * np.array([1, 4, 3, 3, 0.5]),
                "LeftProp",
                0.25,
            )
        ],
        [
            fit.style.strand(
                grip - fit.between(0.1, 0.9) * length * Z, 1.4 * length * Z, 0 * Z, shaft, "LeftProp"
            ),
            fit.style.blob(grip + 0.5 * length * Z, end, "LeftProp"),
        ],
        [fit.style.blob(grip + 0.04 * size * Y, [0.3 * length, 1.5 * shaft, 0.4 * length], "LeftProp")],
    ][fit.rng.integers(3)]
    prop = join(pieces).turned(figure.turns[INDEX["LeftHand"]] @ turn(fit.rng.normal(0, 15, 3)), grip)
    return [prop.mirrored() if fit.rng.random() < 0.6 else prop]


_CHANCES: dict[Callable[[Fitting], list[Part]], float] = {
    _hair: 0.4,
    _ponytail: 0.1,
    _hat: 0.1,
    _ears_or_horns: 0.18,
    _snout_or_beard: 0.14,
    _pauldrons: 0.2,
    _sleeves: 0.3,
    _boots: 0.3,
    _shorts: 0.12,
    _skirt: 0.25,
    _cape: 0.09,
    _backpack: 0.1,
    _bulges: 0.3,
    _tail: 0.13,
    _wings: 0.06,
    _extra_arms: 0.025,
    _prop: 0.11,
}


def dress(figure: Figure, rng: Random, richness: float = 1) -> Figure:
    fit = Fitting(figure, rng, Style.random(rng))
    pieces = [
        piece for make, chance in _CHANCES.items() if rng.random() < richness * chance for piece in make(fit)
    ]
    whole = join([Part(figure.positions, figure.triangles, figure.weights), *pieces])
    return replace(figure, positions=whole.positions, triangles=whole.triangles, weights=whole.weights)
