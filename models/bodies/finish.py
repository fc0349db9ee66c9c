"""Makes a clean mesh look like a scan or a generator's output."""

from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree
from skimage.measure import marching_cubes

from models.common.core import Array
from models.common.rig import Random, Rig, pick


def _cover(rig: Rig, rng: Random, cell: float) -> Array:
    """Enough points that every cell which the surface crosses gets one."""
    a, b, c = rig.positions[rig.triangles].transpose(1, 0, 2)
    wanted = np.linalg.norm(np.cross(b - a, c - a), axis=1) * 3 / cell**2
    at = np.repeat(np.arange(len(a)), (wanted + rng.random(len(a))).astype(int))
    u, v = np.sort(rng.random((2, len(at), 1), np.float32), axis=0)
    return np.concatenate([rig.positions, u * a[at] + (v - u) * b[at] + (1 - v) * c[at]])


def fused_surface(rig: Rig, rng: Random, resolution: int, blend: int = 1) -> tuple[Array, Array]:
    """Positions and triangles of one smooth, closed shell. Gaps of up to twice `blend` cells are filled."""
    cell = rig.size / resolution
    corner = rig.positions.min(0) - (blend + 3) * cell
    cells = np.rint((_cover(rig, rng, cell) - corner) / cell).astype(int)
    walls = np.zeros(cells.max(0) + blend + 4, bool)
    walls[tuple(cells.T)] = True
    regions, _ = ndimage.label(~_dilated(walls, blend))
    solid = ~_dilated(regions == regions[0, 0, 0], blend) | walls
    positions, triangles, *_ = marching_cubes(
        ndimage.gaussian_filter(solid.astype(np.float32), 0.7, radius=1), 0.48
    )
    return (positions * cell + corner).astype(np.float32), triangles


def _dilated(cells: Array, steps: int) -> Array:
    """As SciPy's `binary_dilation`, which takes ten times as long."""
    for _ in range(steps):
        grown = cells.copy()
        for axis in range(3):
            source, target = cells.swapaxes(0, axis), grown.swapaxes(0, axis)
            target[1:] |= source[:-1]
            target[:-1] |= source[1:]
        cells = grown
    return cells


def _waves(points: Array, rng: Random, length: float) -> Array:
    """A smooth field of vectors of about unit size, with waves about `length` long."""
    waves = rng.normal(0, 3.6 / length, (3, 6)).astype(np.float32)
    field: Array = np.sin(points @ waves + rng.uniform(0, 6, 6).astype(np.float32)) @ rng.normal(
        0, 0.5, (6, 3)
    ).astype(np.float32)
    return field


def warp[R: Rig](rig: R, rng: Random) -> R:
    """Makes a body lopsided, joints and all. Heights do not change, so it still stands on its floor."""
    points = np.r_[rig.positions, rig.joints].astype(np.float32)
    points[:, ::2] += rng.uniform(0, 0.018) * rig.size * _waves(points, rng, rig.size)[:, ::2]
    return replace(rig, positions=points[: len(rig.positions)], joints=points[len(rig.positions) :])


def decimated(positions: Array, triangles: Array, cell: float) -> tuple[Array, Array]:
    """By vertex clustering (Rossignac and Borrel 1993)."""
    keys = np.ravel_multi_index(tuple(((positions - positions.min(0)) / cell).astype(int).T), (1024,) * 3)
    _, clusters, counts = np.unique(keys, return_inverse=True, return_counts=True)
    means = np.stack([np.bincount(clusters, column) for column in positions.T], 1) / counts[:, None]
    corners = clusters[triangles]
    return means.astype(np.float32), corners[(corners != np.roll(corners, 1, 1)).all(1)]


def generated_surface(rig: Rig, rng: Random) -> tuple[Array, Array]:
    """As a generator leaves it: one shell with blended contacts, smooth or lumpy, and perhaps decimated."""
    # The grid has about as many cells whatever the body's shape.
    bulk = np.prod(np.ptp(rig.positions, axis=0) / rig.size + 0.08)
    resolution = int(min(rng.uniform(65, 100) / bulk ** (1 / 3), 170))
    positions, triangles = fused_surface(rig, rng, resolution, pick(rng, {1: 6, 2: 3, 3: 1}))
    for length in (0.025, 0.08):
        if rng.random() < 0.4:
            positions += rng.uniform(0, 0.09) * length * rig.size * _waves(positions, rng, length * rig.size)
    if rng.random() < 0.2:
        return decimated(positions, triangles, rig.size / rng.uniform(16, 55))
    return positions, triangles


def with_surface[R: Rig](rig: R, positions: Array, triangles: Array, rng: Random) -> R:
    """The rig on another surface, with the weights of the nearest point of the old one."""
    points, weights = rig.sample(rng, 20000)
    return replace(
        rig, positions=positions, triangles=triangles, weights=weights[cKDTree(points).query(positions)[1]]
    )


def fuse[R: Rig](rig: R, rng: Random, resolution: int = 100) -> R:
    return with_surface(rig, *fused_surface(rig, rng, resolution), rng)


def damage[R: Rig](rig: R, rng: Random) -> R:
    """Adds lumps, holes and flipped faces."""
    lumps = rng.uniform(0, 0.005) * rig.size * _waves(rig.positions, rng, rng.uniform(0.06, 0.25) * rig.size)
    triangles = rig.triangles[rng.random(len(rig.triangles)) >= rng.uniform(0, 0.05)]
    flipped = rng.random((len(triangles), 1)) < rng.uniform(0, 0.5)
    positions = (rig.positions + lumps).astype(np.float32)
    return replace(rig, positions=positions, triangles=np.where(flipped, triangles[:, ::-1], triangles))
