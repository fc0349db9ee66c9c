"""A body as the networks see it, with all their targets: one record of fixed size."""

import numpy as np
from scipy.spatial import cKDTree

from models.animal import standard
from models.bodies.animals.animal import Animal
from models.bodies.figure import FACING, INDEX, SIDES, Figure, finger_joints
from models.bodies.generator import Body
from models.bodies.labels import UNLABELLED, Kind, Label
from models.bodies.sculpt import Y
from models.common import core
from models.common.core import Array
from models.common.rig import Random, interpolate, turn
from models.humanoid.labels import JOINTS, PART_OF_JOINT

PATCHES, HAND_PATCHES, POINTS = 512, 128, 8  # as in wasm/volume/cloud.h
PATH_STEP = 1 / 40  # paths are stored as bytes

# The body's cloud stands on Y and faces +Z. A hand's is in its own frame.
EXAMPLE = np.dtype([
    ("patches", "f2", (PATCHES, POINTS, 6)),
    ("girths", "f2", (PATCHES, 2)),
    ("paths", "u1", (PATCHES, PATCHES)),
    ("labels", "i1", (PATCHES, POINTS)),
    ("kinds", "?", len(Kind)),  # any of which is right
    ("is_artists", "?"),
    ("size", "f4"),  # the body's longest side, in the cloud's units
    ("is_animal", "?"),  # with the standard skeleton, without which the next three are zero
    ("animal_joints", "f4", (standard.COUNT, 3)),
    ("animal_has", "?", standard.COUNT),
    ("animal_parts", "i1", PATCHES),
    ("is_figure", "?"),  # without which the rest is zero
    ("joints", "f4", (len(JOINTS), 3)),
    ("facings", "f4", (len(JOINTS), 3)),
    ("known", "?", len(JOINTS)),
    ("parts", "i1", PATCHES),
    ("has_hands", "?"),
    ("hand_patches", "f2", (2, HAND_PATCHES, POINTS, 6)),
    ("hand_girths", "f2", (2, HAND_PATCHES, 2)),
    ("hand_sources", "i2", (2, HAND_PATCHES)),  # the nearest point of the body's cloud
    ("hand_joints", "f4", (2, 21, 3)),
    ("hand_parts", "i1", (2, HAND_PATCHES)),
    ("hand_size", "f4", 2),
    ("digits", "i1"),  # -1 where fusing may have hidden them
])  # fmt: skip


def _hand_lines(figure: Figure, rng: Random) -> Array:
    """Wrists and fingertips, about as wrong as the body network leaves them."""
    ends = np.array([[figure.at(f"{side}Hand"), figure.at(f"{side}HandMiddle4")] for side in SIDES])
    knuckles = np.array([figure.at(f"{side}HandMiddle1") for side in SIDES])
    lengths = np.maximum(
        np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1), np.linalg.norm(knuckles - ends[:, 0], axis=1)
    )
    lines: Array = ends + rng.normal(0, rng.uniform(0.03, 0.16), ends.shape) * lengths[:, None, None]
    return lines


def _enter(frame: Array, points: Array) -> Array:
    inner: Array = (points - frame[0]) @ np.linalg.inv(frame[1:])
    return inner


class Lookup:
    """Finds the rig's labels and weights under points of its finished mesh."""

    def __init__(self, body: Body, rng: Random) -> None:
        self.rig = rig = body.rig
        is_base = (rig.labels == Label.BASE)[rig.triangles[:, 0]]
        # A floor is sampled apart, or it would take all the points; and area alone would pass fingers over.
        groups = [rig.scatter(rng, 12000, among) for among in (is_base, ~is_base) if among.any()]
        vertices = np.arange(len(rig.positions)).repeat(3).reshape(-1, 3)
        groups.append((vertices, np.full(vertices.shape, 1 / 3, np.float32)))
        self.corners, self.shares = map(np.concatenate, zip(*groups, strict=True))
        self.tree = cKDTree(
            interpolate(rig.positions, self.corners, self.shares), balanced_tree=False, compact_nodes=False
        )

    def labels(self, points: Array) -> Array:
        at = self.tree.query(points)[1]
        found: Array = self.rig.labels[self.corners[at, self.shares[at].argmax(-1)]]
        return found

    def weights(self, points: Array) -> Array:
        at = self.tree.query(points)[1]
        return interpolate(self.rig.weights, self.corners[at], self.shares[at])


def _add_hands(
    example: Array, figure: Figure, clouds: dict[str, Array], points: Array, lookup: Lookup
) -> None:
    sources = cKDTree(points.reshape(-1, 3))
    for name in ("hand_patches", "hand_girths"):
        example[name] = clouds[name]
    for hand, frame in enumerate(clouds["hand_frames"]):
        joints = [INDEX[f"{SIDES[hand]}Hand"], *finger_joints(SIDES[hand])]
        centres = clouds["hand_patches"][hand, :, 0, :3] @ frame[1:] + frame[0]
        held = lookup.weights(centres)[:, joints]
        example["hand_sources"][hand] = sources.query(centres)[1]
        example["hand_joints"][hand] = _enter(frame, figure.joints[joints])
        example["hand_parts"][hand] = np.c_[held, 1 - held.sum(1)].argmax(1)
        example["hand_size"][hand] = figure.size / np.linalg.norm(frame[1])


def make_example(body: Body, rng: Random) -> Array:
    if not np.isfinite(np.r_[body.positions, body.rig.joints]).all():
        raise ValueError("The body has no finite shape.")
    figure = body.rig if isinstance(body.rig, Figure) else None
    hands = _hand_lines(figure, rng) if figure and figure.fingers is not None else np.zeros((0, 3))
    # So that the voxels' axes are not always the body's.
    askew = turn(rng.normal(0, 60, 3) * [0 * Y, Y, np.ones(3)][rng.choice(3, p=[0.8, 0.15, 0.05])])
    clouds = core.call(
        "clouds", positions=body.positions @ askew, triangles=body.triangles, hands=hands @ askew
    )
    for name in ("frames", "hand_frames"):
        clouds[name] = clouds[name] @ askew.T
    origin, axes = clouds["frames"][0, 0], clouds["frames"][0, 1:]
    unit = np.linalg.norm(axes[0])
    patches = (clouds["patches"][0].reshape(-1, 3) @ axes / unit).reshape(PATCHES, POINTS, 6)
    points, lookup = origin + unit * patches[..., :3], Lookup(body, rng)

    example = np.zeros((), EXAMPLE)
    example["patches"], example["girths"] = patches, clouds["girths"][0]
    example["paths"] = np.minimum(clouds["paths"][0] / PATH_STEP, 255).round()
    example["labels"] = lookup.labels(points)
    example["kinds"][list(body.kinds)] = True
    example["is_artists"] = body.is_artists
    example["size"] = np.ptp(body.rig.positions[body.rig.labels != Label.BASE], axis=0).max() / unit
    weights = lookup.weights(points[:, 0])
    if body.slots is not None and isinstance(body.rig, Animal):
        joints, parts = standard.place(body.rig, body.slots, points[:, 0], example["labels"][:, 0], weights)
        example["is_animal"], example["animal_has"] = True, body.slots.any(1)
        example["animal_joints"], example["animal_parts"] = (joints - origin) / unit, parts
    if figure is None:
        return example
    example["is_figure"], example["known"] = True, figure.known[JOINTS]
    example["joints"] = (figure.joints[JOINTS] - origin) / unit
    example["facings"] = np.einsum("jab,jb->ja", figure.turns, FACING)[JOINTS]
    parts = (weights @ PART_OF_JOINT).argmax(1)
    example["parts"] = np.where(example["labels"][:, 0] == Label.BASE, UNLABELLED, parts)
    if len(hands):
        _add_hands(example, figure, clouds, points, lookup)
        # Fusing hides fingers, but a hand that had five should get five.
        is_hidden = body.is_fused and figure.fingers not in (0, 5)
        example["has_hands"], example["digits"] = True, -1 if is_hidden else figure.fingers
    return example
