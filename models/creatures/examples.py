"""Makes and stores bodies with their candidates and rigs."""

import argparse
import pickle
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from models.bodies.animals.animal import label_animal
from models.bodies.animals.plans import LEGLESS_PLANS, PLANS, make_creature
from models.bodies.animals.postures import posture
from models.bodies.finish import generated_surface, warp
from models.bodies.relief import encrust
from models.bodies.sources import retried
from models.common.core import SHIPPED, Array, call
from models.common.corpus import Entry, chances, read_corpus
from models.common.glb import Glb
from models.common.rig import Random, Rig, bend, reshape
from models.common.runtime import run_model
from models.common.training import workers
from models.creatures.native import Arrays, open_body
from models.creatures.organs import UNKNOWN, find_organs
from models.creatures.skeletons import Tree, simplify
from models.skin.native import prepare

SHARD = 100
_GENERATED = 0.52  # of the examples, like the next
_HUMANOID = 0.05
# Bodies with legs get the standard skeleton by default, so those without count for more.
_PLANS = {plan: odds * (2.5 if plan in LEGLESS_PLANS else 1) for plan, odds in PLANS.items()}


@dataclass
class SourceRig:
    """A rig that stands on Y and faces +Z, with what is worked out once for all its variants."""

    rig: Rig
    kind: str
    path: Path | None = None
    models: Path = SHIPPED  # holds the surface network and the skin encoder

    @cached_property
    def tree(self) -> Tree:
        return simplify(self.rig)

    @cached_property
    def organs(self) -> Array:
        return find_organs(self.rig, self.kind)

    @cached_property
    def poses(self) -> Array:
        """The artist's own, less the translation and rotation of the body as a whole."""
        if self.path is None:
            return np.zeros(0)
        poses = Glb(self.path).poses()
        still: Array = np.linalg.pinv(poses[:, self.tree.sources[:1]]) @ poses
        return still

    @cached_property
    def skin(self) -> Array:
        """Each joint's first skin token. A generator's weights would teach only its formula."""
        tokens = np.full(len(self.rig.names), UNKNOWN)
        if self.kind not in ("generated", "humanoid"):
            tensors = prepare(self.rig, self.models)
            latents = run_model(self.models / "skin-encoder.onnx", tensors)["latents"]
            found = call("skin_tokenise", latents=latents, per_bone=[1])["tokens"]
            tokens[tensors["bone_joints"].astype(int)] = found[:, 0]
        return tokens

    def varied(self, rng: Random) -> Rig:
        """Its weights may be of another mesh."""
        rig = self.rig
        if rng.random() < 0.3:
            has_poses = len(self.poses) > 0 and rng.random() < 0.7
            rig = rig.transformed(rng.choice(self.poses)) if has_poses else bend(rig, rng, rng.uniform(4, 14))
        if self.kind != "generated":
            rig = reshape(rig, rng, rng.uniform(0.03, 0.28))
        if rng.random() < 0.3:
            rig = warp(rig, rng)
        if rng.random() < (0.6 if self.kind == "generated" else 0.4):
            positions, triangles = generated_surface(rig, rng)
            rig = replace(rig, positions=positions, triangles=triangles)
        return rig

    def body(self, rig: Rig) -> Arrays:
        """Opens the rig itself, or one of its variants."""
        return open_body(rig, rig.joints[self.tree.sources], self.models)

    def example(self, rig: Rig) -> Arrays:
        sources = self.tree.sources
        labels = {"parents": self.tree.parents, "tips": self.tree.tips, "organs": self.organs[sources]}
        labels["organs"] = np.where(labels["tips"], labels["organs"][labels["parents"]], labels["organs"])
        return self.body(rig) | labels | {"skin": self.skin[sources]}


def source_rig_of(entry: Entry, models: Path) -> SourceRig:
    return SourceRig(entry.rig, entry.kind, entry.path, models)


class Sources:
    """What examples are drawn from: the authors that are not held out, and the generator."""

    def __init__(self, entries: list[Entry], models: Path) -> None:
        self.groups, self.models = [], models
        for is_humanoid in (True, False):
            own = [each for each in entries if not each.held_out and (each.kind == "humanoid") == is_humanoid]
            # A blob with three joints teaches little.
            odds = chances(own) * np.sqrt([min(len(entry.rig.names), 30) for entry in own])
            self.groups.append(([source_rig_of(entry, models) for entry in own], odds / odds.sum()))

    def draw(self, rng: Random) -> SourceRig:
        choice = rng.random()
        creatures, odds = self.groups[choice > _GENERATED + _HUMANOID]
        if choice < _GENERATED or not creatures:
            animal = label_animal(make_creature(rng, _PLANS), "generated")
            animal = encrust(animal, rng) if rng.random() < 0.25 else animal
            return SourceRig(posture(animal, rng), "generated", models=self.models)
        creature: SourceRig = creatures[rng.choice(len(creatures), p=odds)]
        return creature

    def example(self, rng: Random) -> Arrays:
        creature = self.draw(rng)
        return creature.example(creature.varied(rng))


def held_out(entries: list[Entry], models: Path = SHIPPED) -> list[SourceRig]:
    """A small folder may hold no creature out. Generated ones then stand in."""
    creatures = [
        source_rig_of(entry, models) for entry in entries if entry.held_out and entry.kind != "humanoid"
    ]
    return creatures or [
        SourceRig(make_creature(np.random.default_rng(seed)), "generated") for seed in range(4)
    ]


_sources: list[Sources] = []  # forked workers inherit it


def _store(examples: list[Arrays], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".partial").write_bytes(pickle.dumps(examples))
    path.with_suffix(".partial").replace(path)


def _skin_of(creature: SourceRig) -> Array:
    return creature.skin


def _store_shard(path: Path, seed: int, shard: int) -> None:
    rng = np.random.default_rng([seed, shard])
    _store([retried(lambda: _sources[0].example(rng)) for _ in range(SHARD)], path)


def load_examples(options: argparse.Namespace) -> tuple[list[Arrays], list[Arrays]]:
    """For training, and the held-out creatures as they are. Shards that are missing are made first."""
    folder = options.work / f"creatures-{options.seed}"
    paths = [folder / f"{shard}.pickle" for shard in ("held-out", *range(options.shards))]
    if not all(path.exists() for path in paths):
        entries = read_corpus(options.rigs)
        if not paths[0].exists():
            _store([creature.example(creature.rig) for creature in held_out(entries, options.out)], paths[0])
        _sources[:] = [Sources(entries, options.out)]
        creatures = _sources[0].groups[1][0]
        with workers() as pool:  # once, and not again by every worker
            for creature, skin in zip(creatures, pool.map(_skin_of, creatures, chunksize=1), strict=True):
                creature.skin = skin
        with workers() as pool:
            missing = [
                (path, options.seed, shard) for shard, path in enumerate(paths[1:]) if not path.exists()
            ]
            pool.starmap(_store_shard, missing, chunksize=1)
    checks, *shards = (pickle.loads(path.read_bytes()) for path in paths)
    return [example for shard in shards for example in shard], checks
