"""Moves artists' heads and limbs from one body to another, for shapes that code does not invent."""

from dataclasses import replace

import numpy as np

from models.bodies.figure import INDEX, SIDES, Figure, below
from models.bodies.labels import OF_HEAD, Label, LabelledRig
from models.common.core import Array
from models.common.rig import Random, vary

_LEAST_VERTICES = 30


def _touching(rig: LabelledRig, vertices: Array) -> Array:
    return np.asarray(vertices[rig.triangles].any(1))


def _skull(rig: LabelledRig, neck: Array) -> Array:
    """The head's vertices, less those that the joints of the mask `neck` hold."""
    mask: Array = np.isin(rig.labels, OF_HEAD) & (rig.weights[:, neck].sum(1) < 0.5)
    return mask


def swap_head[R: LabelledRig](body: R, neck: Array, donor: LabelledRig, donor_neck: Array, rng: Random) -> R:
    """The donor's head, about as large as the body's own. Both face +Z, and either may be an animal."""
    own, given = _skull(body, neck), _skull(donor, donor_neck)
    skulls = [rig.positions[mask & (rig.labels == Label.HEAD)] for rig, mask in ((body, own), (donor, given))]
    if min(map(len, skulls)) < _LEAST_VERTICES:
        return body
    (low, high), (donor_low, donor_high) = (np.quantile(points, [0.02, 0.98], axis=0) for points in skulls)
    scale = vary(rng, 0.1) * np.prod((high - low) / np.maximum(donor_high - donor_low, 1e-3)) ** (1 / 3)
    head = donor.only(_touching(donor, given))
    # The two meet where the neck enters: low, and towards the back.
    joint, donor_joint = (a + (b - a) * [0.5, 0.25, 0.35] for a, b in ((low, high), (donor_low, donor_high)))
    weights = np.eye(1, len(body.names), body.weights[own & (body.labels == Label.HEAD)].sum(0).argmax())
    labels = np.where(np.isin(head.labels, OF_HEAD), head.labels, Label.HEAD)
    headless = body.only(_touching(body, ~own))
    return headless.extended((head.positions - donor_joint) * scale + joint, head.triangles, weights, labels)


def swap_limbs(figure: Figure, donor: Figure, rng: Random) -> Figure:
    """The donor's arms or legs, with their joints, and about as long as the figure's own."""
    root, end = [("Arm", "Hand"), ("UpLeg", "Foot")][rng.integers(2)]
    own, given = (np.linalg.norm(each.at(f"Left{end}") - each.at(f"Left{root}")) for each in (figure, donor))
    scale = vary(rng, 0.15) * (own / given * figure.size / donor.size) ** 0.5
    for side in SIDES:
        limb = below(side + root)
        shift = figure.at(side + root) - scale * donor.at(side + root)
        piece = donor.only(_touching(donor, donor.weights[:, limb].sum(1) > 0.5))
        rest = figure.only(_touching(figure, figure.weights[:, limb].sum(1) <= 0.5))
        # The stump that is left must not follow the new limb's joints.
        weights = np.where(limb, 0, rest.weights)
        weights[:, INDEX[side + root]] = 1 - weights.sum(1)
        figure = replace(
            rest,
            weights=weights,
            joints=np.where(limb[:, None], scale * donor.joints + shift, figure.joints),
            turns=np.where(limb[:, None, None], donor.turns, figure.turns),
            known=np.where(limb, donor.known, figure.known),
        ).extended(scale * piece.positions + shift, piece.triangles, piece.weights, piece.labels)
    return replace(figure, fingers=donor.fingers) if root == "Arm" else figure
