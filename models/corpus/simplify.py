"""Reduces an artist's file to one welded mesh and one tree of the joints that deform it."""

import re
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from models.common.core import Array
from models.common.glb import Glb
from models.common.rig import Rig, unit

Clips = dict[str, Array]  # by name: (frames, joints, 4, 4), as from `Glb.poses`

_LONGEST_SIDE = 1.8
_WELD_DECIMALS = 5
_MIN_TIP_LENGTH = 0.01
_CONTROL = re.compile(r"IK|(?<![A-Za-z])[Ii]k|ik(?![a-z])|(?i:pole|target|ctrl|control)|^(MCH|ORG)")
_HIPS = re.compile("hips|pelvis", re.IGNORECASE)


def _weld(rig: Rig) -> Rig:
    """Vertices merge only if their weights agree, so that rigid parts which touch still move apart."""
    keys = np.c_[rig.positions, rig.weights].round(_WELD_DECIMALS)
    _, first, merged = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    triangles = merged[rig.triangles]
    triangles = triangles[(triangles != np.roll(triangles, 1, 1)).all(1)]
    positions, weights = rig.positions[first], rig.weights[first]
    # Blender binds vertices with no weights to a bone of its own. They follow their nearest neighbour.
    is_loose = weights[:, np.array(rig.names) == "neutral_bone"].any(1)
    if is_loose.all():
        raise ValueError("it has no skinned mesh")
    weights[is_loose] = weights[~is_loose][KDTree(positions[~is_loose]).query(positions[is_loose])[1]]
    return replace(rig, positions=positions, triangles=triangles, weights=weights)


def _lineages(parents: Array) -> Array:
    """(joints, joints): whether the column is the row or one of its ancestors."""
    lineages = np.eye(len(parents), dtype=bool)
    for joint in np.flatnonzero(parents >= 0):
        lineages[joint] |= lineages[parents[joint]]
    return lineages


def _remove_controls(rig: Rig) -> dict[int, int]:
    """The parent of each joint that stays, or -1 where it hung from one that goes."""
    lineages, deforms = _lineages(rig.parents), rig.weights.any(0)
    is_control, is_hips = (np.array([bool(p.search(n)) for n in rig.names]) for p in (_CONTROL, _HIPS))
    # A joint with no weights is still anatomy if it links joints that have them, as a collarbone may.
    stays = deforms | (deforms @ lineages) & (lineages @ deforms | is_hips) & ~is_control
    return {int(j): int(p) if p >= 0 and stays[p] else -1 for j, p in enumerate(rig.parents) if stays[j]}


def _rejoin(rig: Rig, parents: dict[int, int]) -> dict[int, int]:
    """One tree, parents first. A limb joins the chain that shares most skin with it, or else is nearest."""
    a, b, c = rig.positions[rig.triangles].transpose(1, 0, 2)
    areas, weights = np.linalg.norm(np.cross(b - a, c - a), axis=1), rig.weights[rig.triangles].mean(1)
    shared = weights.T @ (weights * areas[:, None])
    skins = [KDTree(rig.positions[column > 0]) for column in rig.weights.T]
    gaps = np.array([skin.query(rig.joints)[0] for skin in skins])
    limbs = _lineages(np.array([parents.get(joint, -1) for joint in range(len(rig.names))])).T
    roots = [joint for joint, parent in parents.items() if parent < 0]
    root, parent = max(roots, key=lambda joint: areas @ weights @ limbs[joint]), -1
    tree: dict[int, int] = {}
    while True:
        tree |= {joint: parents[joint] for joint in parents if limbs[root, joint]} | {root: parent}
        pairs = [(joint, limb) for limb in roots if limb not in tree for joint in tree]
        if not pairs:
            return tree
        parent, root = max(pairs, key=lambda pair: (shared[pair], -gaps[pair]))
        # At that chain's nearest joint: a thigh may share more skin with the belly than with the hips.
        chain = [parent]
        while tree[chain[-1]] >= 0:
            chain.append(tree[chain[-1]])
        parent = chain[np.linalg.norm(rig.joints[chain] - rig.joints[root], axis=1).argmin()]


def _find_tip(rig: Rig, joint: int) -> Array:
    """Where a leaf's skin ends, on the line from the joint through the skin's centre."""
    weights, offsets = rig.weights[:, joint], rig.positions - rig.joints[joint]
    direction = unit(weights @ offsets)
    reach = (offsets[weights >= weights.max() / 2] @ direction).max()
    tip: Array = rig.joints[joint] + direction * max(reach, _MIN_TIP_LENGTH)
    return tip


def simplify(glb: Glb) -> tuple[Rig, Clips]:
    """The rig stands on y = 0, centred in x and z."""
    rig = glb.rig()
    if not len(rig.triangles):
        raise ValueError("it has no skinned mesh")
    low, high, scale = rig.positions.min(0), rig.positions.max(0), _LONGEST_SIDE / rig.size
    fit = np.diag([scale, scale, scale, 1])
    fit[:3, 3] = -scale * (low + (high - low) * [0.5, 0, 0.5])
    rig = _weld(rig.transformed(np.tile(fit, (len(rig.names), 1, 1))))

    tree = _rejoin(rig, _remove_controls(rig))
    kept, leaves = list(tree), [joint for joint in tree if joint not in tree.values()]
    clips = {}
    for clip in glb.json.get("animations", []):
        glb.json["animations"] = [clip]  # `poses` runs all of a file's clips together
        clips[clip["name"]] = fit @ glb.poses()[:, kept + leaves] @ np.linalg.inv(fit)
    return replace(
        rig,
        weights=np.pad(rig.weights[:, kept], ((0, 0), (0, len(leaves)))),
        names=[rig.names[joint] for joint in kept] + [f"{rig.names[leaf]}_end" for leaf in leaves],
        parents=np.array([kept.index(parent) if parent >= 0 else -1 for parent in [*tree.values(), *leaves]]),
        joints=np.array([*rig.joints[kept], *(_find_tip(rig, leaf) for leaf in leaves)]),
    ), clips
