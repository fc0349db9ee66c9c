"""A skinned mesh, and the ways to move it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.spatial.transform import Rotation

from models.common.core import Array

Random = np.random.Generator


@dataclass(frozen=True)
class Rig:
    positions: Array  # (vertices, 3)
    triangles: Array  # (triangles, 3)
    weights: Array  # (vertices, joints)
    names: list[str]
    parents: Array  # (joints,); a parent precedes its children, and a root has -1
    joints: Array  # (joints, 3)

    @property
    def size(self) -> float:
        return float(np.ptp(self.positions, axis=0).max())

    def transformed(self, transforms: Array) -> Self:
        """Linear blend skinning by one affine (3, 4) or (4, 4) matrix a joint."""
        rows = transforms[:, :3].astype(np.float32)
        blended = (self.weights @ rows.reshape(-1, 12)).reshape(-1, 3, 4)
        return replace(self, positions=_apply(blended, self.positions), joints=_apply(rows, self.joints))

    def moved(self, linear: Array) -> Self:
        """Turns or scales each bone about its joint by a (3, 3) matrix in world space. Bones stay joined."""
        places = self.joints.copy()
        for joint, parent in enumerate(self.parents):
            if parent >= 0:
                places[joint] = places[parent] + linear[parent] @ (self.joints[joint] - self.joints[parent])
        shifts = places - np.einsum("jab,jb->ja", linear, self.joints)
        return self.transformed(np.concatenate([linear, shifts[:, :, None]], 2))

    def inherited(self, turns: Array) -> Array:
        """World rotations from each joint's own turn, for `moved`."""
        world = turns.copy()
        for joint, parent in enumerate(self.parents):
            if parent >= 0:
                world[joint] = world[parent] @ turns[joint]
        return world

    def scatter(self, rng: Random, count: int, among: Array | bool = True) -> tuple[Array, Array]:
        """Points spread by area, as the corners of their triangles and their barycentric coordinates.

        `among` masks the triangles.
        """
        a, b, c = self.positions[self.triangles].transpose(1, 0, 2)
        areas = np.linalg.norm(np.cross(b - a, c - a), axis=1).astype(float) * among
        corners = self.triangles[rng.choice(len(areas), count, p=areas / areas.sum())]
        return corners, rng.dirichlet(np.ones(3), count).astype(np.float32)

    def sample(self, rng: Random, count: int) -> tuple[Array, Array]:
        """Points spread by area, and their weights."""
        corners, shares = self.scatter(rng, count)
        return interpolate(self.positions, corners, shares), interpolate(self.weights, corners, shares)


def interpolate(values: Array, corners: Array, shares: Array) -> Array:
    """Rows of `values`, one a vertex, at the points of `Rig.scatter`."""
    blended: Array = np.einsum("nk,nka->na", shares, values[corners])
    return blended


def _apply(affine: Array, points: Array) -> Array:
    moved: Array = np.einsum("nab,nb->na", affine[:, :, :3], points) + affine[:, :, 3]
    return moved


def descendants(parents: Array, joint: int) -> Array:
    """A mask of a joint and all that hangs from it."""
    mask: Array = np.arange(len(parents)) == joint
    for child in range(joint + 1, len(parents)):
        mask[child] = parents[child] >= 0 and mask[parents[child]]
    return mask


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def turn(degrees: Array) -> Array:
    """Rotation matrices from rotation vectors."""
    return np.asarray(Rotation.from_rotvec(degrees, degrees=True).as_matrix())


def swing(start: Array, end: Array) -> Array:
    """The shortest rotation from one direction to another."""
    axis = np.cross(unit(start), unit(end))
    return turn(unit(axis) * np.degrees(np.arctan2(np.linalg.norm(axis), unit(start) @ unit(end))))


def stretch(along: Array, length: float, girth: float) -> Array:
    """Scales by `length` along a direction and by `girth` across it."""
    matrix: Array = girth * np.eye(3) + (length - girth) * np.outer(unit(along), unit(along))
    return matrix


def vary(rng: Random, spread: float) -> float:
    """A factor around one, log-normal and cut at two deviations."""
    return float(np.exp(spread * np.clip(rng.normal(), -2, 2)))


def pick[T](rng: Random, odds: Mapping[T, float]) -> T:
    """One key, drawn in proportion to its value."""
    chances = np.array(list(odds.values()), float)
    return list(odds)[rng.choice(len(odds), p=chances / chances.sum())]


def reshape[R: Rig](rig: R, rng: Random, spread: float = 0.2) -> R:
    """Changes the length and girth of any skeleton's bones, alike on both sides of x = 0."""
    waves, phases = rng.normal(0, 4 / rig.size, (2, 3)), rng.uniform(0, 2 * np.pi, 2)
    folded = np.c_[np.abs(rig.joints[:, 0]), rig.joints[:, 1:]]
    factors = np.exp(1.4 * spread * np.sin(folded @ waves.T + phases))
    along = np.zeros_like(rig.joints)
    hung = rig.parents >= 0
    np.add.at(along, rig.parents[hung], rig.joints[hung] - rig.joints[rig.parents[hung]])
    return rig.moved(np.array([stretch(axis, *pair) for axis, pair in zip(along, factors, strict=True)]))


def bend[R: Rig](rig: R, rng: Random, degrees: float) -> R:
    """Turns every joint but the roots at random."""
    turns = rng.normal(0, degrees / np.sqrt(3), rig.joints.shape) * (rig.parents >= 0)[:, None]
    return rig.moved(rig.inherited(turn(turns)))
