"""Makes a clean mesh look like a scan or a generator's output."""

from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree
from skimage.measure import marching_cubes

from models.common.core import Array
from models.common.rig import Random, Rig


def _cover(rig: Rig, rng: Random, cell: float) -> Array:
    """Enough points that every cell which the surface crosses gets one."""
    a, b, c = rig.positions[rig.triangles].transpose(1, 0, 2)
    wanted = np.linalg.norm(np.cross(b - a, c - a), axis=1) * 3 / cell**2
    at = np.repeat(np.arange(len(a)), (wanted + rng.random(len(a))).astype(int))
    u, v = np.sort(rng.random((2, len(at), 1), np.float32), axis=0)
    return np.concatenate([rig.positions, u * a[at] + (v - u) * b[at] + (1 - v) * c[at]])


def fused_surface(rig: Rig, rng: Random, resolution: int) -> tuple[Array, Array]:
    """Positions and triangles of one smooth, closed shell, in which whatever touched is merged."""
    cell = rig.size / resolution
    corner = rig.positions.min(0) - 4 * cell
    cells = np.rint((_cover(rig, rng, cell) - corner) / cell).astype(int)
    walls = np.zeros(cells.max(0) + 5, bool)
    walls[tuple(cells.T)] = True
    regions, _ = ndimage.label(~ndimage.binary_dilation(walls))
    solid = ndimage.binary_erosion(regions != regions[0, 0, 0]) | walls
    positions, triangles, *_ = marching_cubes(ndimage.gaussian_filter(solid.astype(np.float32), 0.7), 0.45)
    return (positions * cell + corner).astype(np.float32), triangles


def fuse[R: Rig](rig: R, rng: Random, resolution: int = 100) -> R:
    """The rig on its fused surface, with the weights of the nearest point of the old one."""
    positions, triangles = fused_surface(rig, rng, resolution)
    points, weights = rig.sample(rng, 20000)
    return replace(
        rig, positions=positions, triangles=triangles, weights=weights[cKDTree(points).query(positions)[1]]
    )


def damage[R: Rig](rig: R, rng: Random) -> R:
    """Adds lumps, holes and flipped faces."""
    waves = rng.normal(0, rng.uniform(15, 60) / rig.size, (3, 3))
    lumps = rng.uniform(0, 0.006) * rig.size * np.sin(rig.positions @ waves + rng.uniform(0, 6, 3))
    triangles = rig.triangles[rng.random(len(rig.triangles)) >= rng.uniform(0, 0.05)]
    flipped = rng.random((len(triangles), 1)) < rng.uniform(0, 0.5)
    positions = (rig.positions + lumps).astype(np.float32)
    return replace(rig, positions=positions, triangles=np.where(flipped, triangles[:, ::-1], triangles))
