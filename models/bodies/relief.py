"""Covers any body in rocks, plates, spikes, wool or tufts, so that no smooth tube gives it away."""

import numpy as np

from models.bodies.figure import FLIP
from models.bodies.labels import MIRRORED, Label, LabelledRig
from models.bodies.sculpt import BOXY, Style, Y
from models.common.core import Array
from models.common.rig import Random, interpolate, pick, swing, turn

# A shape, its radii as shares of the body's size, and how many. A spike's Y lies along the normal.
_COVERINGS = {
    "rocks": (Style(5).blob(0 * Y, 1), (0.02, 0.075), (20, 90)),
    "plates": (BOXY.blob(0 * Y, 1), (0.012, 0.065), (10, 60)),
    "boulders": (Style(5).blob(0 * Y, 1), (0.05, 0.12), (40, 110)),
    "armour": (BOXY.blob(0 * Y, 1), (0.045, 0.1), (25, 70)),
    "wool": (Style(8).blob(0 * Y, 1), (0.015, 0.04), (40, 110)),
    "spikes": (Style(4).strand(-Y, 2 * Y, 0 * Y, [0.01, 0.3, 0.01]), (0.03, 0.13), (6, 50)),
    "trinkets": (Style(6, 4).blob(0 * Y, 1), (0.006, 0.025), (15, 70)),
}
_ODDS: dict[str, float] = {"armour": 0.7, "rocks": 2, "plates": 3, "wool": 1, "spikes": 3, "trinkets": 4}
_BARE = (Label.EAR, Label.HORN, Label.FIN, Label.WING_L, Label.WING_R)


def encrust[R: LabelledRig](
    rig: R, rng: Random, spared: Array | None = None, coverings: dict[str, float] = _ODDS
) -> R:
    """Alike on both sides of x = 0, so the body is not posed yet. `spared` masks joints to leave bare."""
    covering = pick(rng, coverings)
    shape, (least, most), counts = _COVERINGS[covering]
    corners, shares = rig.scatter(rng, int(rng.integers(*counts)))
    sites = corners[np.arange(len(corners)), shares.argmax(1)]
    is_bare = np.isin(rig.labels[sites], _BARE)
    if spared is not None:
        is_bare |= rig.weights[sites][:, spared].sum(1) > 0.3
    if covering == "wool" or rng.random() < 0.25:
        is_bare |= ~np.isin(
            rig.labels[sites], [Label.TRUNK, Label.TAIL, rng.choice([Label.HEAD, Label.ARM_L])]
        )
    points = interpolate(rig.positions, corners, shares)
    a, b, c = rig.positions[corners].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    largest = rng.uniform(1.5 * least, most) * rig.size
    pieces, twins = [], []
    for point, normal in zip(points[~is_bare], normals[~is_bare], strict=True):
        radii = rng.uniform(0.4, 1, 3) * largest
        if covering == "spikes":
            matrix = swing(Y, normal / np.linalg.norm(normal) + rng.normal(0, 0.25, 3)) * radii[0]
        else:
            matrix = turn(rng.normal(0, 60 if covering in ("rocks", "boulders") else 6, 3)) * radii
        pieces.append(shape.positions @ matrix.T + point)
        twins.append(np.linalg.norm(rig.positions - point * FLIP, axis=1).argmin())
    if not pieces:
        return rig
    sites, count = sites[~is_bare], len(shape.positions)
    positions = np.concatenate([*pieces, *(piece * FLIP for piece in pieces)])
    triangles = np.concatenate([shape.triangles + count * at for at in range(2 * len(pieces))])
    weights = rig.weights[np.r_[sites, twins]].repeat(count, 0)
    return rig.extended(
        positions, triangles, weights, np.r_[rig.labels[sites], MIRRORED[rig.labels[sites]]].repeat(count)
    )
