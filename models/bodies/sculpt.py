"""Tubes and blobs with weights, from which every generated shape is built."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from models.bodies.figure import FLIP, INDEX, NAMES, TWINS, Figure, label_by_bones
from models.bodies.labels import MIRRORED, UNLABELLED
from models.common.core import Array
from models.common.rig import Random, pick, unit

X, Y, Z = np.eye(3)


@dataclass(frozen=True)
class Part:
    positions: Array
    triangles: Array
    weights: Array  # (vertices, standard joints)
    labels: Array | int = UNLABELLED  # without one, a vertex takes that of its bones

    def labelled(self, label: int) -> "Part":
        return replace(self, labels=label)

    def placed(self, matrix: Array, origin: Array) -> "Part":
        return replace(self, positions=self.positions @ matrix.T + origin)

    def mirrored(self) -> "Part":
        return Part(
            self.positions * FLIP, self.triangles[:, ::-1], self.weights[:, TWINS], MIRRORED[self.labels]
        )

    def turned(self, rotation: Array, pivot: Array) -> "Part":
        return replace(self, positions=(self.positions - pivot) @ rotation.T + pivot)


def join(parts: Sequence[Part]) -> Part:
    firsts = np.cumsum([0, *(len(part.positions) for part in parts)])
    return Part(
        np.concatenate([part.positions for part in parts], dtype=np.float32),
        np.concatenate([part.triangles + first for part, first in zip(parts, firsts, strict=False)]),
        np.concatenate([part.weights for part in parts], dtype=np.float32),
        np.concatenate([np.broadcast_to(part.labels, len(part.positions)) for part in parts]),
    )


def wearing(figure: Figure, parts: Sequence[Part]) -> Figure:
    if not parts:
        return figure
    part = join(parts)
    labels = label_by_bones(part.positions, part.weights, part.labels)
    return figure.extended(part.positions, part.triangles, part.weights, labels)


def paired(parts: Sequence[Part]) -> list[Part]:
    return [*parts, *(part.mirrored() for part in parts)]


def held_by(bone: str) -> Array:
    return np.eye(1, len(NAMES), INDEX[bone], np.float32)


def chain_weights(bones: Sequence[str], places: Array, blend: float = 0.18) -> Array:
    """Bone n holds the places from n to n + 1, and shares `blend` of that with each neighbour."""
    past = np.clip((places[:, None] - np.arange(1, len(bones))) / (2 * blend) + 0.5, 0, 1)
    shares = -np.diff(past, prepend=1, append=0)
    weights: Array = shares @ np.concatenate([held_by(bone) for bone in bones])
    return weights


def along_line(points: ArrayLike, places: Array) -> Array:
    """Interpolates rows, where row n lies at place n."""
    rows = np.asarray(points, float)
    return np.stack([np.interp(places, np.arange(len(rows)), column) for column in rows.T], 1)


@cache
def stitches(rings: int, sides: int, is_closed: bool = True) -> Array:
    """The triangles of a grid of vertices, stored ring by ring."""
    here = np.arange(rings * sides).reshape(rings, sides)
    here, beside = (here, np.roll(here, -1, 1)) if is_closed else (here[:, :-1], here[:, 1:])
    halves = [[here[:-1], beside[:-1], beside[1:]], [here[:-1], beside[1:], here[1:]]]
    return np.concatenate([np.stack(half, -1).reshape(-1, 3) for half in halves])


@dataclass(frozen=True)
class Style:
    sides: int = 12
    squareness: float = 2  # the exponent of a cross-section: 2 is an ellipse, 8 nearly a box

    @classmethod
    def random(cls, rng: Random) -> "Style":
        sides, squareness = pick(rng, {(12, 2): 50, (12, 2.5): 22, (6, 2): 10, (8, 3.5): 10, (8, 10): 8})
        return cls(sides, squareness)

    def tube(
        self, centres: ArrayLike, radii: ArrayLike, weights: Array, across: Array = X, capped: bool = True
    ) -> Part:
        """A ring at each centre. Its radii are one number, or two: towards `across`, and the other way."""
        centres = np.asarray(centres, float)
        sizes = np.broadcast_to(np.reshape(radii, (len(centres), -1)), (len(centres), 2))
        tangents = unit(np.gradient(centres, axis=0))
        second = unit(np.cross(tangents, across + 1e-3))
        axes = np.stack([np.cross(second, tangents), second], 1) * sizes[:, :, None]
        weights = np.broadcast_to(weights, (len(centres), len(NAMES)))
        if capped:
            ends = [0, *range(len(centres)), -1]
            centres, axes, weights = centres[ends], axes[ends], weights[ends]
            axes[[0, -1]] = 0
        angles = np.arange(self.sides) * 2 * np.pi / self.sides
        outline = np.c_[np.cos(angles), np.sin(angles)]
        outline /= np.linalg.norm(outline, self.squareness, axis=1, keepdims=True)
        positions = (centres[:, None] + outline @ axes).reshape(-1, 3)
        return Part(positions, stitches(len(centres), self.sides), np.repeat(weights, self.sides, 0))

    def blob(self, centre: Array, radii: ArrayLike, bone: str = "Hips", taper: float = 0) -> Part:
        """With `taper` it is wider at the top."""
        wide, tall, deep = np.broadcast_to(radii, 3)
        heights = np.sin(np.linspace(-1.42, 1.42, 3 * self.sides // 4))
        widths = (1 - np.abs(heights) ** self.squareness) ** (1 / self.squareness) * (1 + taper * heights)
        return self.tube(centre + np.outer(heights * tall, Y), np.outer(widths, [wide, deep]), held_by(bone))

    def strand(
        self,
        start: Array,
        reach: Array,
        sag: Array,
        radii: ArrayLike,
        bone: str = "Hips",
        flat: float = 1,
        across: Array = X,
    ) -> Part:
        """A curved tube, such as a tail or a horn. `radii` are spread along it, and `flat` thins it."""
        shares = np.linspace(0, 1, 7)
        profile = np.interp(shares, np.linspace(0, 1, np.size(radii)), np.ravel(radii))
        centres = start + np.outer(shares, reach) + np.outer(shares**2, sag)
        return self.tube(centres, np.outer(profile, [1, flat]), held_by(bone), across)


ROUND, BOXY = Style(16), Style(8, 12)


def membrane(edge: ArrayLike, other_edge: ArrayLike, bone: str = "Hips") -> Part:
    """A sheet with no thickness between two lines."""
    edges = [along_line(line, np.linspace(0, len(np.asarray(line)) - 1, 7)) for line in (edge, other_edge)]
    rows = np.linspace(edges[0], edges[1], 4)
    return Part(rows.reshape(-1, 3), stitches(4, 7, False), held_by(bone).repeat(28, 0))
