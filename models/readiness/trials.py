"""Rigs generated bodies as the product does, plays its motions on them, and judges them by what they are."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from models.bodies.figure import Figure
from models.bodies.generator import Body, Generator
from models.bodies.labels import Kind, Label
from models.clouds.examples import Lookup
from models.common.command import MARROW
from models.common.core import Array
from models.common.glb import Glb
from models.common.pipeline import Rigged, rig_mesh
from models.common.rig import Random, Rig, interpolate, turn
from models.humanoid.evaluate import limb_errors

_SHARES = {"artist's person": 28, "person": 28, "artist's animal": 14, "animal": 30}
_MOTIONS = {"humanoid": ("run", "jump", "wave"), "legged": ("walk",), "legless": ("idle",)}
_Z_UP = Rotation.from_euler("x", 90, degrees=True).as_matrix()
_WORST_JOINT = 10  # percent of the body's size
_MOST_WEBBING = 0.03
_LEAST_HELD = 0.9  # of a prop or a base, on its one joint
_FRAMES = 10


@dataclass(frozen=True)
class Trial:
    signs: dict[str, Array]
    confidence: float  # as the product gave it
    is_right: bool  # the body, its axes, its limbs and its joints
    holds_rigid: bool  # its props and its base
    motions: tuple[str, ...]


def _draw_frame(rng: Random) -> Array:
    """For column vectors. Most files stand as glTF says."""
    yaw = rng.choice([0.0, 90.0 * int(rng.integers(4)), rng.uniform(0, 360)], p=[0.6, 0.25, 0.15])
    frame: Array = (_Z_UP if rng.random() < 0.15 else np.eye(3)) @ turn(np.array([0, yaw, 0]))
    return frame


def _has_its_limbs(body: Body, names: list[str]) -> bool:
    legs, wings = (sum(name.startswith(stem) and "_1_" in name for name in names) for stem in ("leg", "wing"))
    is_winged = (body.rig.labels == Label.WING_L).any()
    return Kind.LEGLESS + legs // 2 in body.kinds and (body.is_artists or bool(wings) == is_winged)


def _is_right(body: Body, rigged: Rigged, rig: Rig, frame: Array) -> bool:
    """`rig` stands as the body does."""
    report, stance = rigged.rig["report"], np.reshape(rigged.rig["basis"]["stance"], (3, 3))
    if np.diag(stance @ frame)[1:].min() < np.cos(np.radians(40)):
        return False
    if (report["body"] == "humanoid") != (Kind.HUMANOID in body.kinds):
        return False
    if isinstance(body.rig, Figure):
        return bool(limb_errors(rig, body.rig).max() < _WORST_JOINT)
    return report["body"] == "humanoid" or _has_its_limbs(body, rig.names)


def _holds_rigid(body: Body, rig: Rig, rng: Random) -> bool:
    corners, shares = rig.scatter(rng, 6000)
    labels = Lookup(body, rng).labels(interpolate(rig.positions, corners, shares))
    weights = interpolate(rig.weights, corners, shares)
    for label, stems in ((Label.PROP_L, "prop"), (Label.PROP_R, "prop"), (Label.BASE, "Scenery")):
        holders = [
            name.startswith(stems) or (stems == "prop" and name.endswith("Hand")) for name in rig.names
        ]
        own = weights[labels == label]
        if len(own) > 0.01 * len(labels) and (own.mean(0) * holders).max() < _LEAST_HELD:
            return False
    return True


def run_trial(generator: Generator, rng: Random, models: Path, path: Path) -> Trial:
    """Leaves the rigged file at `path`."""
    body, frame = generator.draw(rng, _SHARES), _draw_frame(rng)
    rigged = rig_mesh(body.positions @ frame.T, body.triangles, models, separate="on")
    path.write_bytes(rigged.glb)
    rig = Glb(path).rig()
    rig = rig.transformed(np.tile(np.c_[frame.T, np.zeros(3)], (len(rig.names), 1, 1)))
    report = rigged.rig["report"]
    has_legs = any(limb["kind"] == "leg" for limb in rigged.rig["limbs"])
    return Trial(
        rigged.signs,
        report["confidence"],
        _is_right(body, rigged, rig, frame),
        _holds_rigid(body, rig, rng),
        _MOTIONS["humanoid" if report["body"] == "humanoid" else "legged" if has_legs else "legless"],
    )


def animate(paths: list[Path], motions: tuple[str, ...], folder: Path) -> None:
    """A file that refuses its motion is not written."""
    flags = [flag for motion in motions for flag in ("--motion", motion)]
    subprocess.run(
        ["node", MARROW, "animate", *paths, "--out-dir", folder, *flags], capture_output=True, check=False
    )


def is_whole(path: Path) -> bool:
    """Whether faces with an edge that has tripled stay a small share of the surface in every clip."""
    if not path.exists():
        return False
    file = Glb(path)
    rig, poses = file.rig(), file.poses()

    def measure(positions: Array) -> tuple[Array, Array]:
        edges = positions[rig.triangles] - positions[np.roll(rig.triangles, 1, 1)]
        return np.linalg.norm(edges, axis=2), np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1)

    lengths, areas = measure(rig.positions)
    longest = np.maximum(3 * lengths, lengths + 0.01 * rig.size)
    posed = (measure(rig.transformed(pose).positions) for pose in poses[:: len(poses) // _FRAMES + 1])
    return all(now[(grown > longest).any(1)].sum() < _MOST_WEBBING * areas.sum() for grown, now in posed)
