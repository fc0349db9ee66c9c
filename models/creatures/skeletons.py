"""Reduces an artist's skeleton to what a sequence says: one tree, with no clutter and a tip on each leaf."""

from dataclasses import dataclass

import numpy as np

from models.common.anatomy import read_names
from models.common.core import Array
from models.common.rig import Rig

_DEFORMING = 0.05  # the weight that a joint holds somewhere
_SHORTEST_BONE = 0.016  # of the body's size, like the next
_SHORTEST_BRANCH = 0.045


@dataclass(frozen=True)
class Tree:
    sources: Array  # by joint: its index in the rig
    parents: Array
    tips: Array


def deforming_joints(rig: Rig) -> Array:
    """Those that hold weight or lie between two that do."""
    holds = rig.weights.max(0) >= _DEFORMING
    below, branches = holds.astype(int), np.zeros(len(holds), int)
    for joint in reversed(np.flatnonzero(rig.parents >= 0)):
        below[rig.parents[joint]] += below[joint]
        branches[rig.parents[joint]] += below[joint] > 0
    kept: Array = (below > 0) & (holds | (branches > 1) | (below < holds.sum()))
    return kept


def _children(rig: Rig, kept: Array) -> dict[int, list[int]]:
    """Under -1, the one root. Other roots hang from the nearest joint of its tree."""
    heirs, roots = np.full(len(kept), -1), np.full(len(kept), -1)
    children: dict[int, list[int]] = {joint: [] for joint in range(-1, len(kept))}
    for joint, parent in enumerate(rig.parents):
        above = heirs[parent] if parent >= 0 else -1
        is_apart = (
            above < 0 or np.linalg.norm(rig.joints[joint] - rig.joints[above]) > _SHORTEST_BONE * rig.size
        )
        heirs[joint] = joint if kept[joint] and is_apart else above
        if heirs[joint] == joint:
            children[above].append(joint)
            roots[joint] = roots[above] if above >= 0 else joint
    root = max(children[-1], key=lambda first: (roots == first).sum())
    main = np.flatnonzero(roots == root)
    for other in (first for first in children[-1] if first != root):
        children[main[np.linalg.norm(rig.joints[main] - rig.joints[other], axis=1).argmin()]].append(other)
    return children | {-1: [root]}


def simplify(rig: Rig) -> Tree:
    is_face = read_names(rig.names)["facial"] > 0
    deforms = deforming_joints(rig)
    children = _children(rig, deforms & ~is_face if (deforms & ~is_face).any() else deforms)

    def gap(one: int, other: int) -> float:
        return float(np.linalg.norm(rig.joints[one] - rig.joints[other]))

    def ends(joint: int) -> list[int]:
        """Where a last bone might end: anything that hangs from it."""
        below = np.flatnonzero(rig.parents == joint).tolist()
        return below + [end for child in below for end in ends(child)]

    def reach(joint: int) -> float:
        onward = [gap(joint, child) + reach(child) for child in children[joint]]
        return max(onward or [gap(joint, end) for end in ends(joint)] or [0])

    rows: list[tuple[int, int, bool]] = []

    def visit(joint: int, parent: int) -> None:
        own = len(rows)
        longest = max(children[joint], key=reach, default=None)
        kept = [
            child
            for child in children[joint]
            if child == longest or reach(child) > _SHORTEST_BRANCH * rig.size
        ]
        is_tip = parent >= 0 and not kept and reach(joint) < _SHORTEST_BONE * rig.size
        rows.append((joint, parent, is_tip))
        for child in kept:
            visit(child, own)
        if not kept and not is_tip:
            rows.append((max(ends(joint), key=lambda end: gap(joint, end), default=joint), own, True))

    visit(children[-1][0], -1)
    sources, parents, tips = map(np.array, zip(*rows, strict=True))
    # A tip beside a bone would end the chain too soon.
    spare = tips & (np.bincount(parents[1:], minlength=len(rows))[parents] > 1)
    spare &= np.bincount(parents[1:], ~tips[1:], len(rows))[parents] > 0
    slots = np.r_[np.cumsum(~spare) - 1, -1]
    return Tree(sources[~spare], slots[parents][~spare], tips[~spare])
