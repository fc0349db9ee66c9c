"""Things that a posed figure holds. Each is made with its grip at the origin and its length along Y."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from models.bodies.figure import INDEX, Figure
from models.bodies.sculpt import BOXY, ROUND, Part, Style, X, Y, Z, held_by, join, wearing
from models.common.core import Array
from models.common.glb import Glb
from models.common.rig import Random, pick, swing, turn, unit, vary


def _staff(rng: Random, style: Style, down: float) -> list[Part]:
    """A staff, a spear, a broom or a scythe, whose foot is `down` from the grip."""
    shaft, up = 0.012 * vary(rng, 0.35), rng.uniform(0.15, 0.6)
    tip, wobble = up * Y, rng.normal(0, 0.02, 3) * (rng.random() < 0.3)
    heads = [
        style.blob(tip, rng.uniform(0.02, 0.05) * np.array([1, rng.uniform(1, 3), 1])),
        style.strand(tip, 0.16 * Y, 0 * Y, [shaft, 0.035, 0.002], flat=0.3),
        style.strand(
            tip, 0.15 * Y + 0.05 * X, rng.uniform(0.03, 0.25) * X - 0.17 * Y, [1.5 * shaft, shaft], across=Z
        ),
        style.strand(-down * Y, 0.25 * Y, 0 * Y, [0.06, 0.045, shaft]),
    ]
    return [style.strand(-down * Y, (down + up) * Y + wobble, -wobble, shaft), heads[rng.integers(4)]]


def _sword(rng: Random, style: Style, _: float) -> list[Part]:
    length, wide = rng.uniform(0.13, 0.65), 0.025 * vary(rng, 0.45)
    curve = length * rng.uniform(0, 0.25) * (rng.random() < 0.3) * X
    return [
        style.strand(-0.07 * Y, 0.13 * Y, 0 * Y, 0.011),
        BOXY.blob(0.055 * Y, [wide * rng.uniform(1, 3), 0.01, 0.012]),
        style.strand(0.055 * Y, length * Y, curve, wide * np.array([1, 1, 1, 0.9, 0.1]), flat=0.25),
    ]


def _axe(rng: Random, style: Style, _: float) -> list[Part]:
    """An axe, a hammer or a club."""
    length, head = rng.uniform(0.15, 0.5), rng.uniform(0.04, 0.14)
    heads = [
        style.strand(length * Y, head * 1.3 * X, 0 * Y, head * np.array([0.3, 0.5, 1]), flat=0.12, across=Y),
        style.blob(length * Y, [head, 0.8 * head, 0.012]),
        BOXY.blob(length * Y, [head, 0.5 * head, 0.5 * head]),
        style.strand(0.05 * Y, length * Y, 0 * Y, [0.015, 0.5 * head, 0.4 * head]),
    ]
    foot = rng.uniform(0.05, 0.3)
    return [style.strand(-foot * Y, (length + foot) * Y, 0 * Y, 0.013), heads[rng.integers(4)]]


def _shield(rng: Random, style: Style, _: float) -> list[Part]:
    wide = rng.uniform(0.09, 0.2)
    radii = [wide, wide * rng.uniform(1, 2.1), rng.uniform(0.01, 0.03)]
    shield = (ROUND if rng.random() < 0.6 else style).blob(0.04 * Z, radii, taper=rng.uniform(0, 0.5))
    shield.positions[:, 2] -= rng.uniform(0, 0.35) * shield.positions[:, 0] ** 2 / wide
    return [shield]


def _bow(rng: Random, style: Style, _: float) -> list[Part]:
    half, back = rng.uniform(0.2, 0.45), rng.uniform(0.06, 0.16)
    limbs = [style.strand(0 * Y, way * half * Y, -back * Z, [0.014, 0.007]) for way in (1, -1)]
    return [*limbs, Style(4).strand(-half * Y - back * Z, 2 * half * Y, 0 * Y, 0.003)]


def _gun(rng: Random, _: Style, __: float) -> list[Part]:
    length = rng.uniform(0.06, 0.28)
    return [
        BOXY.blob(0.04 * Y + 0.4 * length * Z, [0.015 * vary(rng, 0.3), 0.025 * vary(rng, 0.3), length]),
        BOXY.blob(0 * Y, [0.012, 0.045, 0.02]),
    ]


def _trinket(rng: Random, style: Style, _: float) -> list[Part]:
    """A cup, a ball or a book; hanging, a lantern or a case."""
    radii = rng.uniform(0.025, 0.08) * rng.uniform(0.5, 1.3, 3)
    return [style.blob(rng.choice([0.5, -1.2]) * radii[1] * Y + 0.02 * Z, radii)]


_Makers = dict[Callable[[Random, Style, float], list[Part]], float]
_TWO_HANDED: _Makers = {_staff: 1, _sword: 1, _axe: 1}
_MAKERS: _Makers = {_staff: 24, _sword: 22, _axe: 14, _shield: 14, _bow: 6, _gun: 7, _trinket: 11}


def read_props(folder: Path) -> list[Part]:
    meshes = [Glb(path).first_mesh() for path in sorted(folder.rglob("*.glb"))]
    return [Part(positions, triangles, np.zeros(0)) for positions, triangles in meshes]


def choose_hands(rng: Random, chance: float) -> list[str]:
    """The sides that will hold something."""
    return [["Left"], ["Right"], ["Left", "Right"]][rng.integers(3)] if rng.random() < chance else []


def _grip(figure: Figure, side: str) -> Array:
    return (figure.at(f"{side}Hand") + figure.at(f"{side}HandMiddle1") + figure.at(f"{side}HandMiddle4")) / 3


def hold(figure: Figure, rng: Random, sides: Sequence[str], library: Sequence[Part] = ()) -> Figure:
    """`library` holds artists' props, made for a figure about two units tall."""
    floor, scale = figure.positions[:, 1].min(), figure.size * vary(rng, 0.15)
    is_shared = len(sides) == 2 and rng.random() < 0.25
    parts = []
    for side in sides[-1:] if is_shared else sides:
        grip, outward = _grip(figure, side), 1 if side == "Left" else -1
        make = pick(rng, _TWO_HANDED if is_shared else _MAKERS)
        is_upright = make in (_shield, _gun, _trinket) or rng.random() < (0.8 if make is _staff else 0.35)
        down = (grip[1] - floor) / scale if is_upright and rng.random() < 0.8 else rng.uniform(0.15, 0.5)
        prop = join(make(rng, Style.random(rng), down))
        if library and make is not _staff and rng.random() < 0.25:
            prop = library[int(rng.integers(len(library)))].placed(np.eye(3) * rng.uniform(0.2, 0.42), 0 * Y)
        rotation = turn(outward * rng.uniform(-20, 95 if make is _shield else 40) * Y)
        if is_shared:
            rotation = swing(Y, _grip(figure, "Left") - grip) @ turn(rng.uniform(0, 360) * Y)
        elif not is_upright:
            thumbward = unit(figure.turns[INDEX[f"{side}Hand"]] @ Z + rng.normal(0, 0.3, 3))
            rotation = swing(Y, thumbward) @ turn(rng.uniform(0, 360) * Y)
        prop = prop.placed(scale * turn(rng.normal(0, 4, 3)) @ rotation, grip)
        prop.positions[:, 1] = np.maximum(prop.positions[:, 1], floor)
        parts.append(
            Part(prop.positions, prop.triangles, held_by(f"{side}Prop").repeat(len(prop.positions), 0))
        )
    return wearing(figure, parts)
