"""Makes and stores labelled clouds, which the three humanoid networks share."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree

from models.bodies.beasts import make_beast
from models.bodies.figure import FACING, INDEX, SIDES, Figure, finger_joints
from models.bodies.objects import make_object
from models.bodies.outfits import dress
from models.bodies.people import make_person
from models.bodies.poses import pose, read_motion, reproportion
from models.bodies.standardise import standardise
from models.common import core, training
from models.common.core import Array
from models.common.corpus import Entry, chances, read_corpus
from models.common.damage import damage, fuse
from models.common.rig import Random, Rig, bend, reshape, turn
from models.humanoid.labels import JOINTS, KINDS, PART_OF_JOINT

Examples = dict[str, Array]  # the first word of a key names its table: `any`, `body` or `hand`

PATH_STEP = 1 / 40  # paths are stored as bytes
_SHARD = 250
_EXTREMITIES = [INDEX["LeftHand"], INDEX["LeftFoot"]]
_VOXELS = 22000  # a third of the product's, for speed; limbs touch a little more often than in use


class Sources:
    """What examples are drawn from."""

    def __init__(self, entries: list[Entry], motion: Array, generated: float) -> None:
        self.motion, self.generated = motion, generated
        pairs = [
            (entry, standardise(entry.rig) if entry.kind in ("humanoid", "") else None) for entry in entries
        ]
        self.figures = [figure for _, figure in pairs if figure]
        # The more joints an artist placed, the more carefully, as a rule.
        odds = chances([entry for entry, figure in pairs if figure])
        odds *= [(0.6 + figure.known[_EXTREMITIES].mean()) ** 2 for figure in self.figures]
        self.figure_chances = odds / odds.sum()
        self.others = [entry for entry, figure in pairs if not figure]
        self.other_chances = chances(self.others)

    def draw(self, rng: Random, others_only: bool = False) -> tuple[Rig, str]:
        choice = rng.uniform(0.855, 0.98) if others_only else rng.random()
        if choice < 0.74:
            if self.figures and rng.random() >= self.generated:
                figure = self.figures[rng.choice(len(self.figures), p=self.figure_chances)]
                figure = dress(
                    reproportion(figure, rng, rng.uniform(0.03, 0.3)), rng, self.generated * rng.uniform(0, 2)
                )
            else:
                figure = dress(reproportion(make_person(rng), rng, 0.03), rng, rng.uniform(0.2, 1.5))
            return pose(figure, self.motion, rng), "humanoid"
        if choice < 0.88 and self.others:
            entry = self.others[rng.choice(len(self.others), p=self.other_chances)]
            rig = bend(reshape(entry.rig, rng, rng.uniform(0, 0.25)), rng, rng.choice([0, 5, 12]))
            return rig, "humanoid" if entry.kind == "humanoid" else "creature"
        part = make_beast(rng) if choice < 0.95 else make_object(rng)
        rig = Rig(
            part.positions, part.triangles, part.weights[:, :1], ["root"], np.array([-1]), np.zeros((1, 3))
        )
        return rig, "creature" if choice < 0.95 else "object"


def _hand_lines(figure: Figure, rng: Random) -> Array:
    """Wrists and fingertips, about as wrong as the body network leaves them."""
    ends = np.array([[figure.at(f"{side}Hand"), figure.at(f"{side}HandMiddle4")] for side in SIDES])
    knuckles = np.array([figure.at(f"{side}HandMiddle1") for side in SIDES])
    lengths = np.maximum(
        np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1), np.linalg.norm(knuckles - ends[:, 0], axis=1)
    )
    lines: Array = ends + rng.normal(0, rng.uniform(0.03, 0.14), ends.shape) * lengths[:, None, None]
    return lines


def _enter(frame: Array, points: Array) -> Array:
    inner: Array = (points - frame[0]) @ np.linalg.inv(frame[1:])
    return inner


def _label_figure(figure: Figure, clouds: Examples, rng: Random, is_fused: bool) -> list[Examples]:
    # Vertices too, since area alone would pass the fingers over.
    points, weights = figure.sample(rng, 3000)
    nearest = cKDTree(np.r_[points, figure.positions], balanced_tree=False)
    weights = np.r_[weights, figure.weights]

    def weights_at(patches: Array, frame: Array) -> Array:
        found: Array = weights[nearest.query(patches[:, 0, :3] @ frame[1:] + frame[0])[1]]
        return found

    frame, facing = clouds["frames"][0], np.einsum("jab,jb->ja", figure.turns, FACING)
    rows = [
        {
            "body_joints": _enter(frame, figure.joints[JOINTS]),
            "body_facing": facing[JOINTS] @ np.linalg.inv(frame[1:]) * np.linalg.norm(frame[1]),
            "body_known": figure.known[JOINTS],
            "body_parts": (weights_at(clouds["patches"][0], frame) @ PART_OF_JOINT).argmax(1),
            "body_size": np.array(figure.size / np.linalg.norm(frame[1])),
        }
    ]
    for hand, frame in enumerate(clouds["hand_frames"]):
        joints = [INDEX[f"{SIDES[hand]}Hand"], *finger_joints(SIDES[hand])]
        held = weights_at(clouds["hand_patches"][hand], frame)[:, joints]
        rows.append(
            {
                "hand_patches": clouds["hand_patches"][hand],
                "hand_girths": clouds["hand_girths"][hand],
                "hand_joints": _enter(frame, figure.joints[joints]),
                "hand_parts": np.c_[held, 1 - held.sum(1)].argmax(1),
                # Fusing hides fingers, but a hand that had five should get five.
                "hand_fingers": np.array(-1 if is_fused and figure.fingers not in (0, 5) else figure.fingers),
                "hand_size": np.array(figure.size / np.linalg.norm(frame[1])),
            }
        )
    return rows


def make_example(sources: Sources, rng: Random, others_only: bool) -> list[Examples]:
    """Rows for the tables. Everything is in the frame of its own cloud."""
    rig, kind = sources.draw(rng, others_only)
    is_fused = rng.random() < 0.22
    mesh = fuse(rig, rng, int(rng.integers(70, 130))) if is_fused else rig
    mesh = damage(mesh, rng) if rng.random() < 0.2 else mesh
    has_hands = isinstance(rig, Figure) and rig.fingers is not None
    hands = _hand_lines(rig, rng) if isinstance(rig, Figure) and has_hands else np.zeros((0, 3))
    askew = turn(
        rng.normal(0, 60, 3) * (rng.random() < 0.15)
    )  # so that the voxels' axes are not always the body's
    clouds = core.call(
        "clouds",
        positions=mesh.positions @ askew,
        triangles=mesh.triangles,
        hands=hands @ askew,
        voxels=_VOXELS,
    )
    for name in ("frames", "hand_frames"):
        clouds[name] = clouds[name] @ askew.T
    axes = clouds["frames"][0, 1:]
    row = {
        "any_patches": clouds["patches"][0],
        "any_girths": clouds["girths"][0],
        "any_paths": np.minimum(clouds["paths"][0] / PATH_STEP, 255).round(),
        "any_axes": axes / np.linalg.norm(axes[0]),  # rows: the cloud's axes, where Y is up and +Z front
        "any_kind": np.array(KINDS.index(kind)),
        "any_is_figure": np.array(isinstance(rig, Figure)),
    }
    return [row, *(_label_figure(rig, clouds, rng, is_fused) if isinstance(rig, Figure) else [])]


def _make_shard(sources: Sources, seed: list[int], path: Path, others_only: bool) -> None:
    columns = defaultdict(list)
    for number in range(_SHARD):
        for row in make_example(sources, np.random.default_rng([*seed, number]), others_only):
            for name, values in row.items():
                columns[name].append(values.astype(np.uint8 if name == "any_paths" else np.float16))
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial.npz")
    np.savez(partial, allow_pickle=False, **{name: np.stack(rows) for name, rows in columns.items()})
    partial.replace(path)


def arguments(description: str | None, steps: int) -> argparse.Namespace:
    parser = training.arguments(description, steps)
    parser.add_argument("--motion", type=Path, help="a folder of GLBs whose clips pose the figures")
    parser.add_argument("--shards", type=int, default=46, help=f"of {_SHARD} examples each")
    return parser.parse_args()


def load_examples(options: argparse.Namespace, other_shards: int = 0) -> tuple[Examples, Examples]:
    """For training, and from the held-out packs for validation. Shards that are missing are made first.

    `other_shards` more hold no figures, only creatures and objects.
    """
    folder = options.work / f"clouds-{options.seed}"
    paths = [folder / f"{shard}.npz" for shard in range(options.shards + 2)]
    paths += [folder / f"others-{shard}.npz" for shard in range(other_shards)]
    if not all(path.exists() for path in paths):
        entries = read_corpus(options.rigs)
        clips = sorted(options.motion.rglob("*.glb")) if options.motion else [entry.path for entry in entries]
        motion = np.concatenate([read_motion(path) for path in clips])
        held_out = Sources([entry for entry in entries if entry.held_out], motion, generated=0.15)
        kept = Sources([entry for entry in entries if not entry.held_out], motion, generated=0.5)
        for shard, path in enumerate(paths):
            if not path.exists():
                _make_shard(
                    held_out if shard < 2 else kept, [options.seed, shard], path, shard >= options.shards + 2
                )
                print(f"shard {shard + 1} of {len(paths)}", flush=True)

    def joined(chosen: list[Path]) -> Examples:
        shards = [np.load(path) for path in chosen]
        return {
            name: np.concatenate([shard[name] for shard in shards if name in shard]) for name in shards[0]
        }

    return joined(paths[2:]), joined(paths[:2])
