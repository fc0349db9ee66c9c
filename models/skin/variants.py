"""Other meshes and skeletons for which an artist's weights are still right."""

from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from models.bodies.figure import INDEX, Figure
from models.bodies.finish import damage, fuse, with_surface
from models.bodies.generator import Generator
from models.bodies.labels import Label
from models.common.anatomy import find_tips
from models.common.core import Array
from models.common.rig import Random, Rig, bend, reshape

_SHARES = {"artist's person": 25, "person": 25, "artist's animal": 15, "animal": 35}
_ANIMAL_SHARES = {"artist's animal": 25, "animal": 75}


def vary_mesh(rig: Rig, poses: Array, rng: Random) -> Rig:
    """`poses` are the rig's own, which bring limbs into contact as random bends seldom do."""
    posed = rng.random() < 0.4
    if posed and len(poses) and rng.random() < 0.7:
        rig = rig.transformed(poses[rng.integers(len(poses))])
    elif posed:
        rig = bend(rig, rng, rng.uniform(5, 25))
    if rng.random() < 0.7:
        rig = reshape(rig, rng, rng.uniform(0.05, 0.25))
    if rng.random() < 0.35:
        rig = fuse(rig, rng, int(rng.integers(70, 130)))
    return damage(rig, rng) if rng.random() < 0.05 else rig


def without_joints(rig: Rig, dropped: Array) -> Rig:
    """Their weights and children pass to the nearest ancestor that stays. No root may be dropped."""
    slots = np.cumsum(~dropped) - 1
    heirs = slots.copy()
    for joint in np.flatnonzero(dropped):
        heirs[joint] = heirs[rig.parents[joint]]
    return replace(
        rig,
        names=[name for name, gone in zip(rig.names, dropped, strict=True) if not gone],
        parents=np.where(rig.parents >= 0, heirs[rig.parents], -1)[~dropped],
        joints=rig.joints[~dropped],
        weights=rig.weights @ np.eye(slots[-1] + 1, dtype=np.float32)[heirs],
    )


def generated_rig(generator: Generator, rng: Random, only_animals: bool = False) -> Rig:
    """A dressed and posed body with the generator's weights. The product takes any base off first."""
    shares = _ANIMAL_SHARES if only_animals else _SHARES
    while ((body := generator.draw(rng, shares)).rig.labels == Label.BASE).any():
        pass
    built = body.rig
    rig = Rig(built.positions, built.triangles, built.weights, built.names, built.parents, built.joints)
    if isinstance(built, Figure):
        # Its last joints only label vertices, and an artist may have placed no fingers.
        is_spare = (np.arange(len(rig.names)) >= INDEX["Tail"]) | ~(built.known | rig.weights.any(0))
        rig = without_joints(rig, is_spare & (rig.parents >= 0))
    return with_surface(rig, body.positions, body.triangles, rng) if body.is_fused else rig


def _simplify(rig: Rig, rng: Random) -> Rig:
    """Drops some joints, and with them perhaps every small branch, such as the fingers and the face."""
    tips = find_tips(rig)
    reach = np.zeros(len(tips))
    for joint in reversed(np.flatnonzero(rig.parents >= 0)):
        parent = rig.parents[joint]
        length = np.linalg.norm(rig.joints[joint] - rig.joints[parent])
        reach[parent] = max(reach[parent], reach[joint] + length)
    minor = rig.weights.T @ np.ones(len(rig.weights)) < 0.02 * len(rig.weights)
    small = minor & (reach < rng.uniform(-0.06, 0.08) * rig.size)
    dropped = (small | (rng.random(len(tips)) < rng.uniform(0, 0.25))) & (rig.parents >= 0) & ~tips
    return without_joints(rig, dropped | (tips & (dropped[rig.parents] | (rng.random() < 0.2))))


def _jitter(rig: Rig, rng: Random) -> Rig:
    """Moves each joint by a share of its room: the distance to the surface, or to its parent."""
    room = cKDTree(rig.sample(rng, 3000)[0]).query(rig.joints)[0]
    lengths = np.linalg.norm(rig.joints - rig.joints[rig.parents], axis=1)
    spread = rng.uniform(0, 0.25) * np.minimum(room, lengths)
    return replace(rig, joints=rig.joints + spread[:, None] * rng.normal(size=rig.joints.shape))


def vary_skeleton(rig: Rig, rng: Random) -> Rig:
    if rng.random() < 0.4:
        rig = _simplify(rig, rng)
    return _jitter(rig, rng) if rng.random() < 0.6 else rig
